//! The queue for a task's own longer test, whose episodes are not evaluations.

use neatwork_core::TestResult;
use serde::{Deserialize, Serialize};

use crate::Champion;

/// Tests come at most once a generation and once in this many evaluations, as in the published
/// counts.
const EVALUATIONS_PER_TEST: u64 = 50;
/// How many tested candidates are remembered, so that an elite is not tested again.
const REMEMBERED: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TaskTests<G> {
    /// Next in line.
    pub waiting: Option<Champion<G>>,
    /// The fitness of the candidates tested last.
    pub tested: Vec<f64>,
    /// The run's evaluations at the last test.
    pub tested_at: u64,
    pub count: u64,
    pub episodes: u64,
}

impl<G> TaskTests<G> {
    pub const NONE: Self =
        Self { waiting: None, tested: Vec::new(), tested_at: 0, count: 0, episodes: 0 };

    pub fn due(&self, evaluations: u64) -> Option<&Champion<G>> {
        let since = evaluations.saturating_sub(self.tested_at);
        self.waiting.as_ref().filter(|_| since >= EVALUATIONS_PER_TEST)
    }

    /// Counts the test of the candidate that was waiting, and returns it if it passed.
    pub fn finish(&mut self, result: TestResult, evaluations: u64) -> Option<Champion<G>> {
        let candidate = self.waiting.take()?;
        self.tested.truncate(REMEMBERED - 1);
        self.tested.insert(0, candidate.evaluation.fitness);
        self.tested_at = evaluations;
        self.count = self.count.saturating_add(1);
        self.episodes = self.episodes.saturating_add(result.episodes);
        result.passed.then_some(candidate)
    }
}
