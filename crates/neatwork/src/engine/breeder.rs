//! The strategies that breed NEAT genomes, and the pool that they breed from.

use neatwork_evolve::{Adaptive, Generational, MuPlusLambda, Strategy};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use super::illumination::Illumination;
use crate::{Breeder, Error, MAX_GENES, Preset, Reward, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Method {
    Adaptive(Adaptive<Genome>),
    Generational(Generational<Genome>),
    Plus(MuPlusLambda<Genome>),
    Illumination(Illumination),
}

/// Runs the same code on whichever strategy a breeder is.
macro_rules! whichever {
    ($breeder:expr, $strategy:ident => $body:expr) => {
        match $breeder {
            Method::Adaptive($strategy) => $body,
            Method::Generational($strategy) => $body,
            Method::Plus($strategy) => $body,
            Method::Illumination($strategy) => $body,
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

fn halves(settings: &Settings) -> (usize, usize) {
    (population(settings) / 2, population(settings).div_ceil(2))
}

pub(super) fn check_room(pool: &GenePool, settings: &Settings) -> Result<(), Error> {
    let links = pool.starting_links().max(1);
    if population(settings) <= MAX_GENES / links {
        return Ok(());
    }
    let allowed =
        format!("at most {} for genomes of {links} links, {MAX_GENES} in all", MAX_GENES / links);
    Err(Error::setting("run.population", population(settings), allowed))
}

impl Method {
    pub fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(match (settings.run.preset, settings.run.search, settings.run.strategy) {
            (_, Reward::Elites, _) => {
                Self::Illumination(Illumination::new(pool, population(settings)))
            }
            (.., Breeder::Plus) => {
                let (mu, lambda) = halves(settings);
                Self::Plus(MuPlusLambda::new(pool, mu, lambda)?.rescoring())
            }
            (Preset::Default, Reward::Objective, Breeder::Auto) => {
                let ancestors = pool.ancestors().to_vec();
                let strategy =
                    Adaptive::new(pool, settings.run.population, settings.adaptation.clone())?;
                Self::Adaptive(strategy.start_from(ancestors))
            }
            // A score that moves under it gives a distribution nothing to converge on.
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
            Self::Illumination(strategy) => &strategy.pool,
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
            Self::Plus(strategy) => {
                let (mu, lambda) = halves(settings);
                strategy.configure(mu, lambda)?;
                *strategy.context_mut() = pool;
            }
            Self::Illumination(strategy) => {
                (strategy.pool, strategy.population) = (pool, population(settings))
            }
        }
        Ok(())
    }

    #[inline]
    pub fn candidates(&self) -> &[Genome] {
        whichever!(self, strategy => strategy.candidates())
    }

    pub fn strategy(&self) -> &dyn Strategy<Genome = Genome> {
        whichever!(self, strategy => strategy)
    }

    pub fn strategy_mut(&mut self) -> &mut dyn Strategy<Genome = Genome> {
        whichever!(self, strategy => strategy)
    }
}
