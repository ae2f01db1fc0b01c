//! The strategies that fill a map of elites, from settings.

use neatwork_evolve::{Emitters, MapElites};
use neatwork_genome::{GenePool, Genome};
use neatwork_novelty::{Annealing, Elites};

use super::BuiltIn;
use crate::{DiversitySettings, Error, Settings, settings::is_for_mutation};

fn empty_map(diversity: &DiversitySettings) -> Result<Elites<Genome>, Error> {
    Ok(match &diversity.bounds[..] {
        [] => Elites::learning_bounds(diversity.resolution())?,
        bounds => Elites::within(bounds.into(), diversity.resolution())?,
    })
}

fn is_for_map(diversity: &DiversitySettings, section: &str, key: &str) -> bool {
    match (section, key) {
        ("diversity", "cells") => diversity.centroids.is_none() && diversity.axis_cells.is_empty(),
        ("diversity", "axis_cells") => diversity.centroids.is_none(),
        ("diversity", "centroids" | "frontier" | "floor") => true,
        _ => false,
    }
}

impl BuiltIn for MapElites<Genome, Elites<Genome>> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let diversity = &settings.diversity;
        Ok(Self::new(pool, settings.population(), diversity.frontier, empty_map(diversity)?)?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.configure(settings.population(), settings.diversity.frontier)?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(settings: &Settings, section: &str, key: &str) -> bool {
        is_for_map(&settings.diversity, section, key) || is_for_mutation(section, key)
    }
}

impl BuiltIn for Emitters<Genome, Elites<Genome>> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let Settings { diversity, emitters, run, goal, .. } = settings;
        let mut elites = empty_map(diversity)?;
        let floor = diversity.floor.map(|floor| goal.objective.orient(floor));
        elites.anneal(Annealing { learning_rate: diversity.learning_rate, floor })?;
        Ok(Self::new(pool, run.population, diversity.frontier, emitters.clone(), elites)?)
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        let Settings { diversity, emitters, run, genome, .. } = settings;
        // An elite's body stays among its weights, all of which a Gaussian emitter moves.
        if self.pool().settings().evolve_body && !genome.evolve_body && emitters.gaussians > 0 {
            let allowed = "true once it has been, unless emitters.gaussians is 0";
            return Err(Error::setting("genome.evolve_body", false, allowed));
        }
        self.configure(run.population, diversity.frontier, emitters.clone())?;
        *self.context_mut() = pool;
        Ok(())
    }

    fn pool(&self) -> &GenePool {
        self.context()
    }

    fn reads(Settings { diversity, emitters, .. }: &Settings, section: &str, key: &str) -> bool {
        match (section, key) {
            ("emitters", "mutants" | "gaussians") => true,
            ("emitters", "newcomers") => emitters.mutants > 0,
            ("emitters", _) | ("diversity", "learning_rate") => emitters.gaussians > 0,
            _ if is_for_mutation(section, key) => emitters.mutants > 0,
            _ => is_for_map(diversity, section, key),
        }
    }

    fn largest_generation(settings: &Settings) -> usize {
        settings.run.population.unwrap_or(settings.emitters.largest_generation())
    }
}
