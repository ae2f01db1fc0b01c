//! Ways to evaluate a batch.

use neatwork_core::{Evaluation, TestResult};

use crate::{Batch, Dispatcher, Failure, Workers};

/// Scores batches. A [`Dispatcher`] does the work of sharing one among threads.
pub trait Evaluator<G> {
    /// Pushes the members' results onto the empty `results`, in order. It may stop after any one
    /// of them, and is then asked for the rest if they are still wanted. Results that come before
    /// a failure are kept. It should stop where [`Batch::end_test`] says, or a budget in steps may be passed.
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure>;

    /// The task's longer test of a [promising](neatwork_core::Verdict::Promising) candidate.
    fn test(&mut self, _genome: &G) -> TestResult {
        TestResult::default()
    }

    /// Whether it is known to give a candidate the same result under any seed.
    fn is_deterministic(&self) -> bool {
        false
    }

    /// Whether it can read a member's [`Trial`](crate::Trial). A solver is then tried in many worlds,
    /// even if its scores have not varied so far.
    fn takes_seeds(&self) -> bool {
        true
    }

    /// Whether it takes each genome for a pattern, and scores what that makes on a substrate.
    fn is_indirect(&self) -> bool {
        false
    }
}

/// What a fitness function may return: `f32`, `f64`, either with a behaviour as a pair, an array or
/// `Vec` of objectives, an [`Evaluation`], or a `Result` of one.
pub trait IntoEvaluation {
    /// The evaluation, or the error that ends the run.
    fn into_evaluation(self) -> Result<Evaluation, Failure>;
}

macro_rules! infallible {
    ($($fitness:ty),*) => {$(
        impl IntoEvaluation for $fitness {
            #[inline]
            fn into_evaluation(self) -> Result<Evaluation, Failure> {
                Ok(self.into())
            }
        }
    )*};
}
infallible!(f32, f64, Evaluation);

impl<F: Into<f64>, B: Into<Vec<f32>>> IntoEvaluation for (F, B) {
    fn into_evaluation(self) -> Result<Evaluation, Failure> {
        Ok(self.into())
    }
}

impl<F: Into<f64>, const N: usize> IntoEvaluation for [F; N] {
    fn into_evaluation(self) -> Result<Evaluation, Failure> {
        Ok(self.into())
    }
}

impl<F: Into<f64>> IntoEvaluation for Vec<F> {
    fn into_evaluation(self) -> Result<Evaluation, Failure> {
        Ok(self.into())
    }
}

impl<T: Into<Evaluation>, E: Into<Failure>> IntoEvaluation for Result<T, E> {
    fn into_evaluation(self) -> Result<Evaluation, Failure> {
        self.map(T::into).map_err(E::into)
    }
}

/// A function of a genome, run on threads.
#[derive(Debug)]
pub struct Fitness<F> {
    function: F,
    dispatcher: Dispatcher,
}

impl<F> Fitness<F> {
    /// Runs `function` on `workers`.
    pub fn new(function: F, workers: &Workers) -> Self {
        Self { function, dispatcher: Dispatcher::with_workers(workers.clone()) }
    }
}

impl<G: Sync, R: IntoEvaluation, F: Fn(&G) -> R + Sync> Evaluator<G> for Fitness<F> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.dispatcher.share(batch, results, |(), jobs| {
            while let Some(index) = jobs.claim() {
                jobs.finish(index, (self.function)(&batch.genomes()[index]).into_evaluation());
            }
        })
    }

    fn takes_seeds(&self) -> bool {
        false
    }
}
