//! Any strategy, breeding in standard units for networks that take raw inputs.

use std::{borrow::Cow, sync::OnceLock};

use neatwork_core::{Archived, Evaluation, Genome as _, NonDominated, Tessellation};
use neatwork_evolve::{Kept, Needs, Next, Scoring, SpeciesId, SpeciesSize, Strategy};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Engine, units::InputUnits};
use crate::{Error, Settings};

/// The members of a generation whose inputs are recorded.
const WATCHED: usize = 16;

/// Watches the first generation. If its inputs are not of ordinary size, the strategy starts again,
/// and its genomes are converted as they leave.
///
/// That generation met one episode, with saturated networks. So the next is watched too, on many
/// episodes, and starts again if they call for other units. After that the units never change, since
/// every score that the strategy keeps would go stale.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Standardised {
    engine: Engine,
    units: Option<InputUnits>,
    /// `None` once the units are fixed.
    origin: Option<Origin>,
    /// The candidates in raw units, once they have been asked for.
    #[serde(skip)]
    raw: OnceLock<Vec<Genome>>,
}

/// What a strategy starts again from.
#[derive(Debug, Serialize, Deserialize)]
struct Origin {
    settings: Settings,
    /// In raw units.
    ancestors: Vec<Genome>,
}

impl Standardised {
    pub fn new(engine: Engine, settings: &Settings) -> Self {
        let ancestors = engine.pool().ancestors().to_vec();
        let origin = Some(Origin { settings: settings.clone(), ancestors });
        Self { engine, units: None, origin, raw: OnceLock::new() }
    }

    pub fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.engine.0.reconfigure(pool, settings)?;
        if let Some(origin) = &mut self.origin {
            origin.settings = settings.clone();
        }
        Ok(())
    }

    pub fn pool(&self) -> &GenePool {
        self.engine.pool()
    }

    /// A mutation of the user's may hold weights to a rule, which a conversion would break.
    fn watched(&self) -> usize {
        if self.origin.is_some() && !self.pool().has_mutation() { WATCHED } else { 0 }
    }

    /// A strategy that has not started, if the watched inputs call for other units.
    fn successor(&self, evaluations: &[Evaluation]) -> Option<(Engine, InputUnits)> {
        let Origin { settings, ancestors } = self.origin.as_ref()?;
        let watched = evaluations.iter().take(self.watched());
        let units = InputUnits::of(watched.filter_map(|one| one.inputs.as_deref()))?;
        if self.units.as_ref().map_or(units.are_ordinary(), |old| old.are_like(&units)) {
            return None;
        }
        let mut pool = self.engine.pool().clone();
        pool.start_from(ancestors.iter().map(|genome| units.standard(genome)).collect()).ok()?;
        Some((Engine::in_raw_units(pool, settings).ok()?, units))
    }

    fn in_raw_units(&self, genome: &mut Genome) {
        if let Some(units) = &self.units {
            *genome = units.raw(genome);
        }
    }

    /// A lone fitness is traded against the connections that the user gets, and a raw genome may
    /// have more biases than the strategy's own.
    fn with_raw_sizes<'a>(&self, evaluations: &'a [Evaluation]) -> Cow<'a, [Evaluation]> {
        if self.units.is_none() || !self.needs().objectives {
            return evaluations.into();
        }
        let sized = |(evaluation, genome): (&Evaluation, &Genome)| {
            if !evaluation.objectives().is_empty() {
                return evaluation.clone();
            }
            let connections = genome.pruned_size().connections as f64;
            let mut sized = Evaluation::of_objectives([evaluation.fitness, 0.0 - connections]);
            sized.verdict = evaluation.verdict;
            sized
        };
        evaluations.iter().zip(self.candidates()).map(sized).collect()
    }
}

impl Strategy for Standardised {
    type Genome = Genome;

    fn start(&mut self, next: Next<'_>) {
        self.raw.take();
        self.engine.start(next);
    }

    fn candidates(&self) -> &[Genome] {
        let own = self.engine.candidates();
        let Some(units) = &self.units else { return own };
        self.raw.get_or_init(|| own.iter().map(|genome| units.raw(genome)).collect())
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        if let Some((engine, units)) = self.successor(evaluations) {
            if self.units.replace(units).is_some() {
                self.origin = None;
            }
            self.engine = engine;
            return self.start(next);
        }
        self.origin = None;
        let evaluations = self.with_raw_sizes(evaluations);
        self.raw.take();
        self.engine.advance(&evaluations, next);
    }

    fn forget_scores(&mut self) {
        self.raw.take();
        self.engine.forget_scores();
    }

    /// Nothing may be late while the strategy may yet start again.
    fn needs(&self) -> Needs {
        let own = self.engine.needs();
        if self.watched() > 0 { Needs { most_late: 0, ..own } } else { own }
    }

    fn scoring(&self) -> Vec<Scoring> {
        let episode = |index| if self.units.is_some() { index } else { 0 };
        let watched = |index| Scoring { episode: episode(index), is_watched: true };
        (0..self.watched() as u32).map(watched).collect()
    }

    fn kept(&self) -> Option<&dyn Kept<Genome>> {
        Some(self)
    }
}

impl Kept<Genome> for Standardised {
    fn archive(
        &self,
        told: &[Evaluation],
        most: usize,
    ) -> (Vec<Archived<Genome>>, Option<Tessellation>) {
        let (mut archive, cells) =
            self.engine.kept().map(|kept| kept.archive(told, most)).unwrap_or_default();
        archive.iter_mut().for_each(|entry| self.in_raw_units(&mut entry.genome));
        (archive, cells)
    }

    fn front(&self, told: &[Evaluation]) -> Vec<NonDominated<Genome>> {
        let told = self.with_raw_sizes(told);
        let mut front = self.engine.kept().map_or_else(Vec::new, |kept| kept.front(&told));
        front.iter_mut().for_each(|member| self.in_raw_units(&mut member.genome));
        front
    }

    fn species(&self) -> Vec<SpeciesSize> {
        self.engine.kept().map_or_else(Vec::new, Kept::species)
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        self.engine.kept().map_or(SpeciesId::NONE, |kept| kept.species_of(index))
    }
}
