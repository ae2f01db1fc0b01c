//! The strategies that breed NEAT genomes from scores.

use neatwork_core::Genome as _;
use neatwork_evolve::{Adaptive, Generational, MuPlusLambda, SteadyState, Strategy};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use crate::{Breeder, Error, Preset, Reward, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Breeding {
    Adaptive(Adaptive<Genome>),
    Generational(Generational<Genome>),
    Plus(MuPlusLambda<Genome>),
    Steady(SteadyState<Genome>),
}

pub(crate) fn population(settings: &Settings) -> usize {
    settings.run.population.unwrap_or(Preset::CLASSIC_POPULATION)
}

fn halves(settings: &Settings) -> (usize, usize) {
    (population(settings) / 2, population(settings).div_ceil(2))
}

impl Breeding {
    pub fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(match (settings.run.preset, settings.run.search, settings.run.strategy) {
            (.., Breeder::Plus) => {
                let (mu, lambda) = halves(settings);
                Self::Plus(MuPlusLambda::new(pool, mu, lambda)?.rescoring())
            }
            (.., Breeder::Steady) => Self::Steady(SteadyState::new(
                pool,
                population(settings),
                settings.breeding.clone(),
            )?),
            (Preset::Default, Reward::Objective, Breeder::Auto) => {
                let ancestors = pool.ancestors().to_vec();
                let strategy =
                    Adaptive::new(pool, settings.run.population, settings.adaptation.clone())?;
                Self::Adaptive(strategy.start_from(ancestors))
            }
            // Novelty scores change every generation, so a covariance cannot converge. Use species.
            _ => Self::Generational(Generational::new(
                pool,
                population(settings),
                settings.breeding.clone(),
            )?),
        })
    }

    pub fn pool(&self) -> &GenePool {
        match self {
            Self::Adaptive(strategy) => strategy.context(),
            Self::Generational(strategy) => strategy.context(),
            Self::Plus(strategy) => strategy.context(),
            Self::Steady(strategy) => strategy.context(),
        }
    }

    pub fn configure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        match self {
            Self::Adaptive(strategy) => {
                strategy.configure(settings.run.population, settings.adaptation.clone())?;
                if strategy.context().settings().evolve_body != pool.settings().evolve_body {
                    strategy.renew();
                }
                *strategy.context_mut() = pool;
            }
            Self::Generational(strategy) => {
                strategy.configure(population(settings), settings.breeding.clone())?;
                *strategy.context_mut() = pool;
            }
            Self::Steady(strategy) => {
                strategy.configure(population(settings), settings.breeding.clone())?;
                *strategy.context_mut() = pool;
            }
            Self::Plus(strategy) => {
                let (mu, lambda) = halves(settings);
                strategy.configure(mu, lambda)?;
                *strategy.context_mut() = pool;
            }
        }
        Ok(())
    }

    pub(super) fn knows(&self, genome: &Genome) -> bool {
        genome.belongs(self.pool())
    }

    pub(super) fn inner(&self) -> &dyn Strategy<Genome = Genome> {
        match self {
            Self::Adaptive(strategy) => strategy,
            Self::Generational(strategy) => strategy,
            Self::Plus(strategy) => strategy,
            Self::Steady(strategy) => strategy,
        }
    }

    pub(super) fn inner_mut(&mut self) -> &mut dyn Strategy<Genome = Genome> {
        match self {
            Self::Adaptive(strategy) => strategy,
            Self::Generational(strategy) => strategy,
            Self::Plus(strategy) => strategy,
            Self::Steady(strategy) => strategy,
        }
    }
}
