//! Several objectives at once, after NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002).
//!
//! A point has one value for each objective, and more is better in all. It dominates another if it
//! is nowhere worse and somewhere better.

mod crowding;
mod front;
mod hypervolume;
mod nsga2;
mod ranker;
mod sorting;

pub use crowding::crowding_distances;
pub use front::Front;
pub use hypervolume::hypervolume;
use neatwork_core::{Evaluation, Genome, settings};
pub use nsga2::Nsga2;
pub use ranker::ParetoRanker;
pub use sorting::pareto_ranks;

/// The most objectives in an evaluation.
pub const MAX_OBJECTIVES: usize = 32;

settings! {
    /// How objectives are traded off.
    pub struct ParetoSettings in "pareto" {
        /// The most members of the front. Beyond that, the most crowded are dropped.
        front_size: usize = 100, from 2, to 10_000;
        /// The share of NSGA-II's children that have two parents.
        mating: f64 = 0.9, from 0, to 1;
    }
}

/// An evaluation's objectives or, if it has only a fitness, that and the fewest connections.
pub(crate) fn point_of(genome: &impl Genome, evaluation: &Evaluation) -> Vec<f64> {
    match evaluation.objectives() {
        _ if evaluation.fitness.is_nan() => vec![f64::NAN],
        [] => vec![evaluation.fitness, 0.0 - genome.pruned_size().connections as f64],
        objectives => objectives.into(),
    }
}

/// The indices of the points that none dominates. Of equal ones there is only one.
pub(crate) fn undominated(points: &[Vec<f64>]) -> Vec<usize> {
    sorting::fronts(points, sorting::Ties::Queued).into_iter().next().unwrap_or_default()
}
