//! The strategy that settings ask for: a breeder, and what it is told to reward.

mod breeder;
mod explorer;
mod illumination;

use breeder::Method;
pub(crate) use breeder::{gene_pool, population};
use explorer::Explorer;
use neatwork_core::{Evaluation, Genome as _, Seed};
use neatwork_evolve::{Failure, SpeciesSize, Strategy, Workers};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use crate::{Error, Findings, Settings};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Engine {
    breeder: Method,
    explorer: Explorer,
}

impl Engine {
    pub fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(Self { explorer: Explorer::new(settings)?, breeder: Method::new(pool, settings)? })
    }

    pub fn pool(&self) -> &GenePool {
        self.breeder.pool()
    }

    /// The pool as it would be under `settings`, which are checked against it.
    pub fn reconfigured_pool(&self, settings: &Settings) -> Result<GenePool, Error> {
        let mut pool = self.pool().clone();
        pool.configure(settings.genome.clone(), settings.compatibility.clone())?;
        breeder::check_room(&pool, settings)?;
        Ok(pool)
    }

    pub fn configure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.explorer.configure(settings)?;
        self.breeder.configure(pool, settings)
    }

    /// What has been found besides the champion, but for the records, which the search keeps.
    pub fn findings(&self, settings: &Settings) -> Findings {
        self.explorer.findings(settings.goal.objective)
    }

    /// Whether a loaded engine agrees with itself, and with the `told` results of its generation.
    pub fn is_sound(&self, told: usize) -> bool {
        self.explorer.is_sound(told)
            && self.explorer.genomes().all(|genome| genome.belongs(self.pool()))
    }
}

impl Strategy for Engine {
    type Genome = Genome;

    fn start(&mut self, seed: Seed, workers: &Workers) {
        self.breeder.strategy_mut().start(seed, workers);
    }

    #[inline]
    fn candidates(&self) -> &[Genome] {
        self.breeder.candidates()
    }

    fn vet(&self, results: &[Evaluation]) -> Result<(), (usize, Failure)> {
        self.explorer.vet(results).map_err(|(index, error)| (index, error.into()))
    }

    #[inline]
    fn note(&mut self, index: usize, behaviour: Option<&[f32]>, score: f64) {
        if behaviour.is_some() || self.explorer.notes_all() {
            self.explorer.note(&self.breeder.candidates()[index], behaviour, score);
        }
    }

    fn advance(&mut self, scores: &[f64], seed: Seed, workers: &Workers) {
        let mut rng = seed.derive(u64::MAX - 1).rng();
        if let Method::Illumination(illumination) = &mut self.breeder {
            return illumination.breed(|rng| self.explorer.parent(rng), seed);
        }
        let rewards = self.explorer.rewards(self.breeder.candidates(), scores, &mut rng);
        self.breeder.strategy_mut().advance(rewards.as_deref().unwrap_or(scores), seed, workers);
    }

    fn forget_scores(&mut self) {
        self.explorer.forget_scores();
        self.breeder.strategy_mut().forget_scores();
    }

    fn species(&self) -> Vec<SpeciesSize> {
        self.breeder.strategy().species()
    }

    fn nan_patience(&self) -> u64 {
        self.breeder.strategy().nan_patience()
    }
}
