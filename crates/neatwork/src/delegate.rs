//! Having a run's batches scored somewhere else.

use neatwork_core::Evaluation;
use neatwork_evolve::{Batch, Evaluator, Failure, Pause};
use neatwork_genome::Genome;

use crate::TaskSettings;

/// Scores batches in place of a run's own threads, as `neatwork-mpi` does on other machines.
pub trait Delegate {
    /// [`Evaluator::evaluate`] for a run on `task`. For the run to repeat, the results must be those
    /// that its own fitness function or arena would give.
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        task: &TaskSettings,
        pause: &Pause,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure>;
}

/// Batches go to the delegate, and a task's longer tests stay here.
pub(crate) struct Delegated<'a> {
    pub delegate: &'a mut dyn Delegate,
    pub own: &'a mut dyn Evaluator<Genome>,
    pub task: TaskSettings,
    pub pause: Pause,
}

impl Evaluator<Genome> for Delegated<'_> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.delegate.evaluate(batch, &self.task, &self.pause, results)
    }

    fn passes_test(&mut self, genome: &Genome) -> bool {
        self.own.passes_test(genome)
    }

    fn is_deterministic(&self) -> bool {
        self.own.is_deterministic()
    }
}
