//! The default search, from settings.

use neatwork_evolve::Adaptive;
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{Error, Settings};

impl BuiltIn for Adaptive<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let ancestors = pool.ancestors().to_vec();
        let strategy = Self::new(pool, settings.run.population, settings.adaptation.clone())?;
        Ok(strategy.start_from(ancestors))
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.configure(settings.run.population, settings.adaptation.clone())?;
        if self.context().settings().evolve_body != pool.settings().evolve_body {
            self.renew();
        }
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, section: &str, _: &str) -> bool {
        section == "adaptation"
    }
}
