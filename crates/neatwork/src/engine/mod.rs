//! The strategy that settings ask for: a breeder, and what it is told to reward.

mod breeder;
mod map;
mod pool;
mod standardised;
mod units;

pub(crate) use breeder::{Breeding, population};
use neatwork_core::{Archived, Evaluation, Genome as _, NonDominated, Ranker, Tessellation};
use neatwork_evolve::{
    Emitters, MapElites, Next, Nsga2, ParetoRanker, RandomRanker, Ranked, SpeciesId, SpeciesSize,
    Strategy,
};
use neatwork_genome::{GenePool, Genome};
use neatwork_novelty::{Archive, Elites, Mix, NoveltyRanker};
pub(crate) use pool::gene_pool;
use serde::{Deserialize, Serialize};
use standardised::Standardised;

use crate::{Error, Reward, Settings};

/// Whichever built-in strategy a run's [`Settings`] ask for.
#[derive(Debug, Serialize, Deserialize)]
pub struct Engine(pub(crate) Selection);

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub(crate) enum Selection {
    Fitness(Breeding),
    Random(Ranked<Breeding, RandomRanker>),
    Novelty(Ranked<Breeding, NoveltyRanker<Genome>>),
    Elites(MapElites<Genome, Elites<Genome>>),
    Emitters(Emitters<Genome, Elites<Genome>>),
    Pareto(Ranked<Breeding, ParetoRanker<Genome>>),
    Nsga2(Nsga2<Genome>),
    Standardised(Box<Standardised>),
}

/// How fitness counts beside novelty.
pub(crate) fn mix(settings: &Settings) -> Mix {
    match settings.run.search {
        Reward::Blend => Mix::Blend(settings.diversity.blend),
        Reward::Local => Mix::LocalCompetition,
        _ => Mix::NoveltyOnly,
    }
}

impl Selection {
    fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let diversity = &settings.diversity;
        Ok(match settings.run.search {
            Reward::Objective => Selection::Fitness(Breeding::new(pool, settings)?),
            Reward::Pareto if settings.uses_nsga2() => {
                Selection::Nsga2(Nsga2::new(pool, population(settings), settings.pareto.clone())?)
            }
            Reward::Pareto => {
                let ranker = ParetoRanker::new(settings.pareto.clone())?;
                Selection::Pareto(Ranked { strategy: Breeding::new(pool, settings)?, ranker })
            }
            Reward::Random => {
                let strategy = Breeding::new(pool, settings)?;
                Selection::Random(Ranked { strategy, ranker: RandomRanker })
            }
            Reward::Novelty | Reward::Blend | Reward::Local => {
                let archive = Archive::new(settings.novelty.clone(), diversity.metric)?;
                let ranker = NoveltyRanker { archive, mix: mix(settings) };
                Selection::Novelty(Ranked { strategy: Breeding::new(pool, settings)?, ranker })
            }
            Reward::Elites => map::selection(pool, settings)?,
        })
    }
}

impl Engine {
    pub(crate) fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let engine = Self(Selection::new(pool, settings)?);
        // The default search sees to its own units.
        if settings.learns_units() && engine.mutates() {
            return Ok(Self(Selection::Standardised(Standardised::new(engine, settings).into())));
        }
        Ok(engine)
    }

    /// What its genomes share.
    pub fn pool(&self) -> &GenePool {
        match &self.0 {
            Selection::Fitness(strategy)
            | Selection::Random(Ranked { strategy, .. })
            | Selection::Pareto(Ranked { strategy, .. })
            | Selection::Novelty(Ranked { strategy, .. }) => strategy.pool(),
            Selection::Nsga2(strategy) => strategy.context(),
            Selection::Elites(strategy) => strategy.context(),
            Selection::Emitters(strategy) => strategy.context(),
            Selection::Standardised(strategy) => strategy.engine.pool(),
        }
    }

    /// A genome that was converted to raw units may have ids that the pool never gave out.
    fn knows(&self, genome: &Genome) -> bool {
        match &self.0 {
            Selection::Standardised(strategy) if strategy.units.is_some() => {
                (genome.inputs(), genome.outputs()) == self.pool().shape()
            }
            _ => genome.belongs(self.pool()),
        }
    }

    /// The pool as it would be under `settings`, which are checked against it.
    pub(crate) fn reconfigured_pool(&self, settings: &Settings) -> Result<GenePool, Error> {
        match &self.0 {
            Selection::Standardised(strategy) => {
                return strategy.engine.reconfigured_pool(settings);
            }
            Selection::Emitters(_) => map::check_change(self.pool(), settings)?,
            _ => {}
        }
        let mut pool = self.pool().clone();
        pool.configure(settings.evolved_genome()?, settings.compatibility.clone())?;
        pool::check_room(&pool, settings)?;
        Ok(pool)
    }

    pub(crate) fn configure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        match &mut self.0 {
            Selection::Fitness(strategy) | Selection::Random(Ranked { strategy, .. }) => {
                strategy.configure(pool, settings)
            }
            Selection::Pareto(Ranked { strategy, ranker }) => {
                ranker.configure(settings.pareto.clone())?;
                strategy.configure(pool, settings)
            }
            Selection::Nsga2(strategy) => {
                strategy.configure(population(settings), settings.pareto.clone())?;
                *strategy.context_mut() = pool;
                Ok(())
            }
            Selection::Novelty(Ranked { strategy, ranker }) => {
                ranker.archive.configure(settings.novelty.clone())?;
                ranker.mix = mix(settings);
                strategy.configure(pool, settings)
            }
            Selection::Elites(strategy) => {
                strategy.configure(population(settings), settings.diversity.frontier)?;
                *strategy.context_mut() = pool;
                Ok(())
            }
            Selection::Emitters(strategy) => map::configure(strategy, pool, settings),
            Selection::Standardised(strategy) => strategy.configure(pool, settings),
        }
    }

    /// Whether its children come from mutation, as those of the default search do not.
    pub(crate) fn mutates(&self) -> bool {
        !matches!(self.0, Selection::Fitness(Breeding::Adaptive(_)))
    }

    fn inner(&self) -> &dyn Strategy<Genome = Genome> {
        match &self.0 {
            Selection::Fitness(strategy) => strategy.inner(),
            Selection::Pareto(strategy) => strategy,
            Selection::Nsga2(strategy) => strategy,
            Selection::Random(strategy) => strategy,
            Selection::Novelty(strategy) => strategy,
            Selection::Elites(strategy) => strategy,
            Selection::Emitters(strategy) => strategy,
            Selection::Standardised(strategy) => &**strategy,
        }
    }

    fn inner_mut(&mut self) -> &mut dyn Strategy<Genome = Genome> {
        match &mut self.0 {
            Selection::Fitness(strategy) => strategy,
            Selection::Pareto(strategy) => strategy,
            Selection::Nsga2(strategy) => strategy,
            Selection::Random(strategy) => strategy,
            Selection::Novelty(strategy) => strategy,
            Selection::Elites(strategy) => strategy,
            Selection::Emitters(strategy) => strategy,
            Selection::Standardised(strategy) => &mut **strategy,
        }
    }
}

/// Implements [`Strategy`] for a choice of strategies, by way of its `inner`, `inner_mut` and `knows`.
macro_rules! forward_strategy {
    ($($choice:ty),+) => {$(
        impl Strategy for $choice {
            type Genome = Genome;

            fn start(&mut self, next: Next<'_>) {
                self.inner_mut().start(next);
            }
            fn candidates(&self) -> &[Genome] {
                self.inner().candidates()
            }
            fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
                self.inner_mut().advance(evaluations, next);
            }
            fn advance_by(
                &mut self,
                ranker: &mut dyn Ranker<Genome>,
                evaluations: &[Evaluation],
                next: Next<'_>,
            ) {
                self.inner_mut().advance_by(ranker, evaluations, next);
            }
            fn forget_scores(&mut self) {
                self.inner_mut().forget_scores();
            }
            fn population(&self) -> Option<usize> {
                self.inner().population()
            }
            fn favourite(&self) -> Option<Genome> {
                self.inner().favourite()
            }
            fn watched(&self) -> usize {
                self.inner().watched()
            }
            fn episode(&self, index: usize) -> u32 {
                self.inner().episode(index)
            }
            fn behaviour_axes(&self) -> Option<usize> {
                self.inner().behaviour_axes()
            }
            fn archive(&self, told: &[Evaluation], most: usize) -> Vec<Archived<Genome>> {
                self.inner().archive(told, most)
            }
            fn tessellation(&self, told: &[Evaluation]) -> Option<Tessellation> {
                self.inner().tessellation(told)
            }
            fn needs_objectives(&self) -> bool {
                self.inner().needs_objectives()
            }
            fn front(&self, told: &[Evaluation]) -> Vec<NonDominated<Genome>> {
                self.inner().front(told)
            }
            fn fits(&self, genome: &Genome) -> bool {
                self.knows(genome)
            }
            fn species_of(&self, index: usize) -> SpeciesId {
                self.inner().species_of(index)
            }
            fn species(&self) -> Vec<SpeciesSize> {
                self.inner().species()
            }
        }
    )+};
}
forward_strategy!(Engine, Breeding);
