//! The gene pool of a new run, and the limits on its size.

use neatwork_genome::{GenePool, Genome, MAX_LINKS};

use super::{BuiltIn, Selection};
use crate::{Error, MAX_GENES, Settings};

/// The pool of a run, with its starting genomes. A cap on links that nobody set makes room for them.
pub(crate) fn gene_pool(
    (inputs, outputs): (usize, usize),
    settings: &mut Settings,
    mut ancestors: Vec<Genome>,
) -> Result<GenePool, Error> {
    settings.check()?;
    if inputs == 0 {
        return Err(Error::setting("inputs", 0, "at least 1"));
    }
    let (inputs, outputs) = match settings.hyperneat_substrate()? {
        Some(substrate) if substrate.shape() == (inputs, outputs) => substrate.pattern_shape(),
        Some(substrate) => {
            let (first, last) = substrate.shape();
            let allowed = format!(
                "layers that start with the run's {inputs} inputs and end with its {outputs} outputs"
            );
            return Err(Error::setting(
                "substrate.layers",
                format!("(from {first} nodes to {last})"),
                allowed,
            ));
        }
        None => (inputs, outputs),
    };
    for path in &settings.run.start_from {
        ancestors.extend(load_ancestors(path)?);
    }
    let links = starting_links((inputs, outputs), settings, &ancestors)?;
    if links > MAX_LINKS {
        return Err(Error::TooManyLinks { inputs, outputs, links });
    }
    if let Some(room) = room_for_links((inputs, outputs), settings, &ancestors) {
        settings.genome.max_links = room;
    }
    let mut pool = GenePool::new(inputs, outputs, settings.evolved_genome()?)?;
    pool.configure(settings.evolved_genome()?, settings.compatibility.clone())?;
    pool.start_from(ancestors)?;
    check_room(&pool, settings)?;
    check_budget(settings)?;
    Ok(pool)
}

fn starting_links(
    (inputs, outputs): (usize, usize),
    settings: &Settings,
    ancestors: &[Genome],
) -> Result<usize, Error> {
    let inherited = ancestors.iter().map(|genome| genome.links().len());
    Ok(inherited.fold(GenePool::links_at_start(inputs, outputs, &settings.genome)?, usize::max))
}

/// The cap on links, unless somebody chose one.
pub(crate) fn room_for_links(
    shape: (usize, usize),
    settings: &Settings,
    ancestors: &[Genome],
) -> Option<usize> {
    let links =
        starting_links(shape, settings, ancestors).ok().filter(|_| !settings.caps_links())?;
    Some(settings.genome.max_links.max(links.saturating_mul(2)).min(MAX_LINKS))
}

#[cfg(feature = "files")]
fn load_ancestors(path: &str) -> Result<Vec<Genome>, Error> {
    crate::load_genomes(path)
}

#[cfg(not(feature = "files"))]
fn load_ancestors(path: &str) -> Result<Vec<Genome>, Error> {
    Err(Error::setting("run.start_from", path, "empty without the `files` feature"))
}

pub(super) fn check_room(pool: &GenePool, settings: &Settings) -> Result<(), Error> {
    // Ask and tell hold a whole generation's networks at once.
    let expressed = settings.hyperneat_substrate()?.map_or(1, |substrate| substrate.most_links());
    let links = pool.starting_links().max(expressed);
    let members = Selection::largest_generation(settings);
    if members <= MAX_GENES / links { Ok(()) } else { Err(Error::TooManyGenes { members, links }) }
}

/// A first generation is made whole, so one far beyond the budget would only fill the memory.
pub(crate) fn check_budget(settings: &Settings) -> Result<(), Error> {
    const MOST_UNSCORED: u64 = 100_000;
    let Some(members) = settings.run.population else { return Ok(()) };
    let goal = &settings.goal;
    for (budget, unit, key) in [
        (goal.evaluation_budget(), "evaluations", "max_evaluations"),
        (goal.max_total_steps, "steps", "max_total_steps"),
    ] {
        if let Some(budget) = budget
            && (members as u64).saturating_sub(budget) > MOST_UNSCORED
        {
            let allowed = format!(
                "at most {MOST_UNSCORED} more than the budget of {budget} {unit}; lower it, or raise goal.{key}"
            );
            return Err(Error::setting("run.population", members, allowed));
        }
    }
    Ok(())
}
