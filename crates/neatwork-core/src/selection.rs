//! Ways to select on more than fitness. In all of them more fitness is better, and NaN is worst.

use alloc::vec::Vec;

use crate::{Evaluation, Rng};

/// A genome that an archive kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Archived<G> {
    /// The genome.
    pub genome: G,
    /// Its fitness, as it was scored once.
    pub fitness: f64,
    /// Its behaviour.
    pub behaviour: Vec<f32>,
}

/// Turns a generation's evaluations into the scores that a strategy selects on.
pub trait Ranker<G> {
    /// A score for each genome. All randomness must come from `rng`.
    fn rank(&mut self, genomes: &[G], evaluations: &[Evaluation], rng: &mut Rng) -> Vec<f64>;

    /// Whether every evaluation that is not NaN must have a behaviour.
    fn needs_behaviour(&self) -> bool {
        false
    }

    /// The newest `most` genomes that it has kept, oldest first.
    fn archive(&self, _most: usize) -> Vec<Archived<G>> {
        Vec::new()
    }

    /// Drops whatever it knows of earlier fitness, because the task has changed.
    fn forget_scores(&mut self) {}
}

/// Keeps the best genome of each kind of behaviour, and offers them as parents.
pub trait EliteArchive<G>: Clone {
    /// A behaviour's length must be a multiple of this.
    fn axes(&self) -> usize;

    /// Keeps a genome if it is the best of its kind.
    fn add(&mut self, genome: &G, evaluation: &Evaluation);

    /// The most promising parent of `among` that are drawn at random, unless it is empty.
    fn parent(&mut self, among: usize, rng: &mut Rng) -> Option<&G>;

    /// Every genome that it holds, in the order that their kinds were found.
    fn members(&self) -> Vec<Archived<G>>;

    /// Empties it.
    fn clear(&mut self);
}
