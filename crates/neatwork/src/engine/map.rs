//! The strategies that fill a map of elites.

use neatwork_evolve::{Emitters, MapElites};
use neatwork_genome::{GenePool, Genome};
use neatwork_novelty::{Annealing, Elites};

use super::{Selection, population};
use crate::{Error, Preset, Settings};

pub(super) fn selection(pool: GenePool, settings: &Settings) -> Result<Selection, Error> {
    let Settings { diversity, emitters, run, .. } = settings;
    let resolution = diversity.resolution();
    let mut elites: Elites<Genome> = match &diversity.bounds[..] {
        [] => Elites::learning_bounds(resolution)?,
        bounds => Elites::within(bounds.into(), resolution)?,
    };
    // A mutation of the user's is for every child, and a Gaussian's samples would escape it.
    if run.preset == Preset::Classic || pool.has_mutation() {
        let strategy = MapElites::new(pool, population(settings), diversity.frontier, elites)?;
        return Ok(Selection::Elites(strategy));
    }
    let floor = diversity.floor.map(|floor| settings.goal.objective.orient(floor));
    elites.anneal(Annealing { learning_rate: diversity.learning_rate, floor })?;
    let strategy =
        Emitters::new(pool, run.population, diversity.frontier, emitters.clone(), elites)?;
    Ok(Selection::Emitters(strategy))
}

pub(super) fn configure(
    strategy: &mut Emitters<Genome, Elites<Genome>>,
    pool: GenePool,
    settings: &Settings,
) -> Result<(), Error> {
    let Settings { diversity, emitters, run, .. } = settings;
    strategy.configure(run.population, diversity.frontier, emitters.clone())?;
    *strategy.context_mut() = pool;
    Ok(())
}

/// Refuses changes that a run with emitters could not follow.
pub(super) fn check_change(old: &GenePool, new: &Settings) -> Result<(), Error> {
    new.emitters.check_members()?;
    // An elite's body stays among its weights, all of which a Gaussian emitter moves.
    if old.settings().evolve_body && !new.genome.evolve_body && new.emitters.gaussians > 0 {
        let allowed = "true once it has been, unless emitters.gaussians is 0";
        return Err(Error::setting("genome.evolve_body", false, allowed));
    }
    Ok(())
}
