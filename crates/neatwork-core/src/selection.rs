//! Ways to select on more than fitness. In all of them more fitness is better, and NaN is worst.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Evaluation, Rng};

/// A genome that an archive kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Archived<G> {
    /// The genome.
    pub genome: G,
    /// Its fitness.
    pub fitness: f64,
    /// Its behaviour.
    pub behaviour: Vec<f32>,
}

/// A genome that no other of its run beats in every objective.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NonDominated<G> {
    /// The genome.
    pub genome: G,
    /// Its objectives.
    pub objectives: Vec<f64>,
    /// Whether it solves the task.
    pub is_solver: bool,
}

/// Turns a generation's evaluations into the scores that a strategy selects on.
pub trait Ranker<G> {
    /// A score for each genome. All randomness must come from `rng`.
    fn rank(&mut self, genomes: &[G], evaluations: &[Evaluation], rng: &mut Rng) -> Vec<f64>;

    /// A score for each member of a population that lives on. The first are those that it has
    /// ranked before, and `_known` has their latest scores. By default all are ranked afresh.
    fn rank_newcomers(
        &mut self,
        genomes: &[G],
        evaluations: &[Evaluation],
        _known: &[f64],
        rng: &mut Rng,
    ) -> Vec<f64> {
        self.rank(genomes, evaluations, rng)
    }

    /// Whether every evaluation that is not NaN must have a behaviour.
    fn needs_behaviour(&self) -> bool {
        false
    }

    /// The newest `most` genomes that it has kept, oldest first.
    fn archive(&self, _most: usize) -> Vec<Archived<G>> {
        Vec::new()
    }

    /// If it trades objectives off, its front. `evaluations` are those of the first `genomes`, which
    /// it has not ranked yet.
    fn front(&self, _genomes: &[G], _evaluations: &[Evaluation]) -> Vec<NonDominated<G>> {
        Vec::new()
    }

    /// Whether it trades [objectives](Evaluation::objectives) off.
    fn needs_objectives(&self) -> bool {
        false
    }

    /// Drops whatever it knows of earlier fitness, because the task has changed.
    fn forget_scores(&mut self) {}
}

/// How an [`EliteArchive`] divides behaviours into cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Tessellation {
    /// The least and greatest value along each axis.
    pub bounds: Vec<[f32; 2]>,
    /// The cells along each axis of a grid, or 1 if there are centroids.
    pub sides: Vec<usize>,
    /// The centre of each cell, unless they are a grid's.
    pub centroids: Vec<Vec<f32>>,
    /// How many behaviours fell outside the bounds, and were put in the nearest cell.
    pub outside: u64,
    /// The fitness from which the QD score is measured, of which more is better. It stays fixed.
    pub qd_floor: f64,
}

/// Keeps the best genome of each kind of behaviour, and offers them as parents.
pub trait EliteArchive<G>: Clone {
    /// A behaviour's length must be a multiple of this.
    fn axes(&self) -> usize;

    /// Keeps each genome that is the best of its kind. Returns how far each evaluation improved on
    /// what the archive asked of its kind before the batch, or NaN if it has no place.
    fn add(&mut self, genomes: &[G], evaluations: &[Evaluation]) -> Vec<f64>;

    /// The most promising parent of `among` that are drawn at random, unless it is empty.
    fn parent(&mut self, among: usize, rng: &mut Rng) -> Option<&G>;

    /// Up to `count` members whose fitness is most in doubt under noise. When one is next
    /// [added](EliteArchive::add), its fresh scores replace the one that won its place. By default none are.
    fn doubted(&mut self, _count: usize, _rng: &mut Rng) -> Vec<G> {
        Vec::new()
    }

    /// Every genome that it holds, in the order that their kinds were found.
    fn members(&self) -> Vec<Archived<G>>;

    /// Its cells, if it has any yet.
    fn tessellation(&self) -> Option<Tessellation> {
        None
    }

    /// Empties it.
    fn clear(&mut self);
}
