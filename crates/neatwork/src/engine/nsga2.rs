//! NSGA-II, from settings.

use neatwork_evolve::Nsga2;
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{
    Error, Settings,
    settings::{is_for_crossover, is_for_mutation},
};

impl BuiltIn for Nsga2<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(Self::new(pool, settings.population(), settings.pareto.clone())?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.configure(settings.population(), settings.pareto.clone())?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, section: &str, key: &str) -> bool {
        section == "pareto" || is_for_mutation(section, key) || is_for_crossover(section, key)
    }
}
