//! One set of units for a whole run, and the way between its genomes and raw ones.

use std::ops::RangeInclusive;

use neatwork_core::{InputStats, Unit, Units};
use neatwork_es::{Model, Scaling, Standardiser};
use neatwork_genome::{GenePool, Genome, GenomeSettings, MAX_LINKS};
use serde::{Deserialize, Serialize};

/// A unit is this many standard deviations, so that inputs lie within about ±1, as mutations expect.
const DEVIATIONS: f64 = 1.0 / 0.7;
/// Inputs are ordinary if the largest is within these sizes, none is below the least, and none lies
/// further from 0 than both a distance and so many times its spread.
const LARGEST_SIZES: RangeInclusive<f64> = 0.1..=20.0;
const LEAST_SIZE: f64 = 1e-4;
const FAR_DISTANCE: f64 = 12.0;
const FAR_SPREADS: f64 = 4.0;
/// An input of this size is never converted. Early networks may see only a sliver of its range, as
/// of the cosine of a pole that hangs, and that would be magnified.
const ABOUT_ONE: RangeInclusive<f64> = 0.5..=2.0;
/// Units are alike if their scales are within this factor, and their centres within one scale.
const ALIKE: f64 = 2.0;
/// No unit of single-precision inputs is beyond this, and within it no conversion overflows.
const LIMIT: f64 = 1e60;

/// The units of a run's inputs.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Unit>")]
pub(crate) struct InputUnits(Vec<Unit>);

impl InputUnits {
    /// `None` if there are no readings.
    pub fn of<'a>(readings: impl Iterator<Item = &'a InputStats>) -> Option<Self> {
        let mut standardiser = Standardiser::default();
        readings.for_each(|stats| standardiser.note(stats));
        let units = standardiser.units(Scaling::Separate).inputs;
        let units = units.into_iter().map(|unit| Unit { scale: DEVIATIONS * unit.scale, ..unit });
        let needed = |unit: Unit| if ABOUT_ONE.contains(&size(&unit)) { Unit::RAW } else { unit };
        let units = Vec::from_iter(units.map(needed));
        units.try_into().ok().filter(|_| !standardiser.is_empty())
    }

    /// Whether a search does about as well without them.
    pub fn are_ordinary(&self) -> bool {
        let is_ordinary = |unit: &Unit| {
            size(unit) >= LEAST_SIZE
                && unit.centre.abs() <= FAR_DISTANCE.max(FAR_SPREADS * unit.scale)
        };
        LARGEST_SIZES.contains(&self.0.iter().map(size).fold(0.0, f64::max))
            && self.0.iter().all(is_ordinary)
    }

    /// Whether a search does about as well in the others.
    pub fn are_like(&self, others: &Self) -> bool {
        self.0.iter().zip(&others.0).all(|(own, other)| {
            (1.0 / ALIKE..=ALIKE).contains(&(own.scale / other.scale))
                && (own.centre - other.centre).abs() <= own.scale
        })
    }

    /// The genome that does with raw inputs what this one does with standard ones.
    pub fn raw(&self, genome: &Genome) -> Genome {
        folded(genome, self.0.clone())
    }

    /// The other way round.
    pub fn standard(&self, genome: &Genome) -> Genome {
        folded(genome, self.0.iter().map(|unit| unit.inverse()).collect())
    }
}

impl TryFrom<Vec<Unit>> for InputUnits {
    type Error = &'static str;

    fn try_from(units: Vec<Unit>) -> Result<Self, Self::Error> {
        let is_sound =
            |unit: &Unit| (1.0 / LIMIT..LIMIT).contains(&unit.scale) && unit.centre.abs() < LIMIT;
        if units.iter().all(is_sound) { Ok(Self(units)) } else { Err("a unit is out of range") }
    }
}

fn size(unit: &Unit) -> f64 {
    unit.centre.abs() + unit.scale
}

fn folded(genome: &Genome, inputs: Vec<Unit>) -> Genome {
    // A disabled bias could not carry an input's centre.
    let is_disabled = genome.links().any(|link| !link.enabled && link.from == genome.bias());
    let genome = if is_disabled { genome.pruned() } else { genome.clone() };
    let Ok(mut pool) = own_pool(&genome) else { return genome };
    Model::new(genome, Units { inputs, ..Units::default() }, &mut pool).current()
}

/// A pool that knows only this genome and has no caps, so that a conversion gives the same bits
/// whenever it is made, and whatever the run's settings have become.
fn own_pool(genome: &Genome) -> Result<GenePool, neatwork_genome::Error> {
    let settings = GenomeSettings {
        recurrent: true,
        max_links: MAX_LINKS,
        max_hidden_nodes: 1_000_000,
        ..GenomeSettings::default()
    };
    let mut pool = GenePool::new(genome.inputs(), genome.outputs(), settings)?;
    pool.start_from(vec![genome.clone()])?;
    Ok(pool)
}
