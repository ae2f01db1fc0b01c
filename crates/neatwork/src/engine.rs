//! The strategy that settings ask for, over NEAT genomes.

use neatwork_core::Seed;
use neatwork_evolve::{Adaptive, Generational, SpeciesSize, Strategy, Workers};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_GENES, Preset, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Engine {
    Adaptive(Adaptive<Genome>),
    Classic(Generational<Genome>),
}

/// Runs the same code on whichever strategy an engine is.
macro_rules! either {
    ($engine:expr, $strategy:ident => $body:expr) => {
        match $engine {
            Engine::Adaptive($strategy) => $body,
            Engine::Classic($strategy) => $body,
        }
    };
}

/// The pool of a run, with its starting genomes.
pub(crate) fn gene_pool(
    shape: (usize, usize),
    settings: &Settings,
    mut ancestors: Vec<Genome>,
) -> Result<GenePool, Error> {
    settings.check()?;
    if shape.0 == 0 {
        return Err(Error::setting("inputs", 0, "at least 1"));
    }
    let mut pool = GenePool::new(shape.0, shape.1, settings.genome.clone())?;
    pool.configure(settings.genome.clone(), settings.compatibility.clone())?;
    for path in &settings.run.start_from {
        ancestors.extend(load_ancestors(path)?);
    }
    pool.start_from(ancestors)?;
    check_room(&pool, settings)?;
    Ok(pool)
}

#[cfg(feature = "files")]
fn load_ancestors(path: &str) -> Result<Vec<Genome>, Error> {
    crate::load_genomes(path)
}

#[cfg(not(feature = "files"))]
fn load_ancestors(path: &str) -> Result<Vec<Genome>, Error> {
    Err(Error::setting("run.start_from", path, "empty without the `files` feature"))
}

pub(crate) fn population(settings: &Settings) -> usize {
    settings.run.population.unwrap_or(Preset::CLASSIC_POPULATION)
}

fn check_room(pool: &GenePool, settings: &Settings) -> Result<(), Error> {
    let links = pool.starting_links().max(1);
    if population(settings) <= MAX_GENES / links {
        return Ok(());
    }
    let allowed =
        format!("at most {} for genomes of {links} links, {MAX_GENES} in all", MAX_GENES / links);
    Err(Error::setting("run.population", population(settings), allowed))
}

impl Engine {
    pub fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(match settings.run.preset {
            Preset::Default => {
                let ancestors = pool.ancestors().to_vec();
                let strategy =
                    Adaptive::new(pool, settings.run.population, settings.adaptation.clone())?;
                Self::Adaptive(strategy.starting_from(ancestors))
            }
            Preset::Classic => Self::Classic(Generational::new(
                pool,
                population(settings),
                settings.breeding.clone(),
            )?),
        })
    }

    pub fn pool(&self) -> &GenePool {
        either!(self, strategy => strategy.context())
    }

    /// The pool as it would be under `settings`, which are checked against it.
    pub fn reconfigured_pool(&self, settings: &Settings) -> Result<GenePool, Error> {
        let mut pool = self.pool().clone();
        pool.configure(settings.genome.clone(), settings.compatibility.clone())?;
        check_room(&pool, settings)?;
        Ok(pool)
    }

    pub fn configure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        match self {
            Self::Adaptive(strategy) => {
                strategy.configure(settings.run.population, settings.adaptation.clone())?
            }
            Self::Classic(strategy) => {
                strategy.configure(population(settings), settings.breeding.clone())?
            }
        }
        either!(self, strategy => *strategy.context_mut() = pool);
        Ok(())
    }
}

impl Strategy for Engine {
    type Genome = Genome;

    fn start(&mut self, seed: Seed, workers: &Workers) {
        either!(self, strategy => strategy.start(seed, workers));
    }

    #[inline]
    fn candidates(&self) -> &[Genome] {
        either!(self, strategy => strategy.candidates())
    }

    fn advance(&mut self, scores: &[f64], seed: Seed, workers: &Workers) {
        either!(self, strategy => strategy.advance(scores, seed, workers));
    }

    fn species(&self) -> Vec<SpeciesSize> {
        either!(self, strategy => strategy.species())
    }

    fn nan_patience(&self) -> u64 {
        either!(self, strategy => strategy.nan_patience())
    }
}
