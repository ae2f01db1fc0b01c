//! NEAT's two kinds of reproduction, from settings.

use neatwork_evolve::{Generational, SteadyState};
use neatwork_genome::{GenePool, Genome};

use super::BuiltIn;
use crate::{
    Error, Settings,
    settings::{is_for_crossover, is_for_mutation},
};

fn is_for_neat(section: &str, key: &str) -> bool {
    matches!(section, "compatibility" | "breeding")
        || is_for_mutation(section, key)
        || is_for_crossover(section, key)
}

impl BuiltIn for Generational<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(Self::new(pool, settings.population(), settings.breeding.clone())?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.configure(settings.population(), settings.breeding.clone())?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, section: &str, key: &str) -> bool {
        is_for_neat(section, key) && key != "births"
    }
}

impl BuiltIn for SteadyState<Genome> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(Self::new(pool, settings.population(), settings.breeding.clone())?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.configure(settings.population(), settings.breeding.clone())?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(_: &Settings, section: &str, key: &str) -> bool {
        is_for_neat(section, key)
            && !matches!(key, "elite_species_size" | "stagnation" | "population_stagnation")
    }
}
