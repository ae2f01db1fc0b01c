//! The default search for one side of a game, from settings.

use neatwork_es::Ascent;
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{Error, Settings};

impl BuiltIn for Ascent<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let ancestors = pool.ancestors().to_vec();
        Ok(Self::new(pool, settings.run.population, ancestors)?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        Ok(self.configure(pool, settings.run.population)?)
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, _: &str, _: &str) -> bool {
        false
    }
}
