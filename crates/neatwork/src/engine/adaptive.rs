//! The default search, from settings.

use neatwork_evolve::Adaptive;
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{Error, Settings, settings::is_for_mutation};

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

    fn reads(Settings { run, .. }: &Settings, section: &str, key: &str) -> bool {
        // Mutants of the starting genomes fill a first generation of a set size.
        let mutates = run.population.is_some() && !run.start_from.is_empty();
        section == "adaptation" || mutates && is_for_mutation(section, key)
    }
}
