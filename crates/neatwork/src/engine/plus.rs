//! The (μ + λ) strategy, from settings.

use neatwork_evolve::MuPlusLambda;
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{Error, Settings, settings::is_for_mutation};

impl BuiltIn for MuPlusLambda<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let all = settings.population();
        Ok(Self::new(pool, all / 2, all.div_ceil(2))?.rescoring())
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        let all = settings.population();
        self.configure(all / 2, all.div_ceil(2))?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, section: &str, key: &str) -> bool {
        is_for_mutation(section, key)
    }
}
