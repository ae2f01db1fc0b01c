//! A structure in standard units, and the way from its weights to genomes that take raw inputs.

use neatwork_core::{Conversion, Grow, Unit, Units};
use serde::{Deserialize, Serialize};

use crate::expresser::Expresser;

/// An unbounded output gets a unit of its own once its weights are this large, or its bias twice it.
const LARGE_OUTPUT: f64 = 4.0;

/// A genome that works in standard units, with the way to its like that takes raw inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model<G> {
    pub(crate) genome: G,
    pub(crate) units: Units,
    /// `None` if those are the raw ones.
    conversion: Option<Conversion<G>>,
}

impl<G: Grow> Model<G> {
    fn raw(genome: G) -> Self {
        Self { genome, units: Units::default(), conversion: None }
    }

    /// Takes `genome` as working in these units. One without room for biases is only scaled.
    pub fn new(genome: G, units: Units, context: &mut G::Context) -> Self {
        if units.inputs.iter().chain(&units.outputs).all(|&unit| unit == Unit::RAW)
            && units.whitening.is_empty()
        {
            return Self::raw(genome);
        }
        let uncentred = units.map(|unit| Unit { centre: 0.0, ..unit });
        for units in [units, uncentred] {
            if let conversion @ Some(_) = genome.conversion(&units, context) {
                return Self { genome, units, conversion };
            }
        }
        Self::raw(genome)
    }

    /// A model that does what a genome of raw inputs does.
    pub fn of_raw(genome: &G, inputs: Vec<Unit>, context: &mut G::Context) -> Self {
        let units = Units { inputs, outputs: Vec::new(), whitening: Vec::new() };
        let inverse = Self::new(genome.clone(), units.map(Unit::inverse), context);
        let model = Self::new(inverse.current(), inverse.units.map(Unit::inverse), context);
        model.with_output_units(context).unwrap_or(model)
    }

    /// The same behaviour with weights of ordinary size, if those of its outputs have grown large.
    pub(crate) fn with_output_units(&self, context: &mut G::Context) -> Option<Self> {
        let mut changes = self.genome.output_units();
        changes.iter().find(|unit| unit.scale.max(unit.centre.abs() / 2.0) > LARGE_OUTPUT)?;
        changes.iter_mut().for_each(|unit| unit.scale = unit.scale.max(1.0));
        let inverse = Units { inputs: Vec::new(), outputs: changes, whitening: Vec::new() }
            .map(Unit::inverse);
        let inverse = Self::new(self.genome.clone(), inverse, context);
        let combined = inverse.units.outputs.iter().enumerate().map(|(output, change)| {
            let (old, change) =
                (self.units.outputs.get(output).unwrap_or(&Unit::RAW), change.inverse());
            Unit { centre: old.centre + old.scale * change.centre, scale: old.scale * change.scale }
        });
        let units = Units {
            inputs: self.units.inputs.clone(),
            outputs: combined.collect(),
            whitening: self.units.whitening.clone(),
        };
        Some(Self::new(inverse.current(), units, context))
    }

    /// Takes up the inputs' units of `units`. Its standard weights stay, and so its raw ones follow.
    /// Says whether anything changed.
    pub(crate) fn follow(&mut self, mut units: Units, context: &mut G::Context) -> bool {
        units.outputs.clone_from(&self.units.outputs);
        let has_changed = units != self.units;
        if has_changed {
            *self = Self::new(self.genome.clone(), units, context);
        }
        has_changed
    }

    pub(crate) fn size(&self) -> usize {
        self.genome.weights().len()
    }

    pub(crate) fn expresser(&self) -> Expresser<'_, G> {
        Expresser::new(&self.genome, self.conversion.as_ref())
    }

    /// The genome for raw inputs that has these standard weights, if they are as many as its own.
    pub fn expressed(&self, weights: &[f32]) -> Option<G> {
        let fits = weights.len() == self.size() && weights.iter().all(|weight| weight.is_finite());
        fits.then(|| self.expresser().express(weights))
    }

    /// Its own genome, for raw inputs.
    pub fn current(&self) -> G {
        self.expresser().express(self.genome.weights())
    }

    /// Whether a deserialised one fits its context, and can be used.
    pub fn is_sound(&self, context: &G::Context) -> bool {
        let is_unit = |unit: &Unit| unit.scale > 0.0 && (unit.scale + unit.centre).is_finite();
        self.genome.belongs(context)
            && self.units.whitening.iter().all(|entry| entry.is_finite())
            && self.units.inputs.iter().chain(&self.units.outputs).all(is_unit)
            && self.conversion.as_ref().is_none_or(|conversion| {
                conversion.base.belongs(context) && conversion.fits(self.size())
            })
    }
}
