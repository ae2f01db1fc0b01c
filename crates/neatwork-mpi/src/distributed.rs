//! Rank 0 of a job that scores genomes of any kind.

use neatwork::{
    core::{Evaluation, TestResult},
    evolve::{Batch, Evaluator, Failure},
};
use serde::Serialize;

use crate::{
    message::{Terms, append},
    scheduler::Scheduler,
};

/// An evaluator that has the other ranks do its work, each with an `E` for each of its threads.
/// Dropping it ends them.
pub struct Distributed<E> {
    pub(crate) scheduler: Scheduler,
    /// For a task's longer tests, and for everything if rank 0 is alone.
    pub(crate) local: E,
}

impl<E> std::fmt::Debug for Distributed<E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Distributed").finish_non_exhaustive()
    }
}

impl<E> Distributed<E> {
    /// For each rank, how many evaluations it has made. Rank 0 makes none unless it is alone.
    pub fn rank_evaluations(&self) -> &[u64] {
        &self.scheduler.evaluations
    }
}

impl<G: Serialize, E: Evaluator<G>> Evaluator<G> for Distributed<E> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        if self.scheduler.is_alone() {
            let ended = self.local.evaluate(batch, results);
            self.scheduler.evaluations[0] += results.len() as u64;
            return ended;
        }
        self.scheduler.evaluate(batch, &Terms::default(), append, results)
    }

    fn test(&mut self, genome: &G) -> TestResult {
        self.local.test(genome)
    }

    fn is_deterministic(&self) -> bool {
        self.local.is_deterministic()
    }

    fn is_indirect(&self) -> bool {
        self.local.is_indirect()
    }
}
