//! What a task tells a search.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::InputStats;

/// Whether a candidate solved its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// It did not.
    Unsolved,
    /// It might have: the task has a longer test that decides.
    Promising,
    /// It did.
    Solved,
}

/// The result of the longer test that decides on a [promising](Verdict::Promising) candidate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TestResult {
    /// Whether the candidate solves the task.
    pub passed: bool,
    /// The episodes that the test played.
    pub episodes: u64,
}

/// The result of scoring one candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The objective. NaN ranks below every number.
    pub fitness: f64,
    /// Whether the task is solved.
    pub verdict: Verdict,
    /// What the candidate did, as a point that can be compared with others'.
    pub behaviour: Option<Vec<f32>>,
    /// Actions simulated.
    pub steps: u64,
    /// The inputs that its network saw, if the search asked for them.
    #[serde(default)]
    pub inputs: Option<Box<InputStats>>,
}

impl Evaluation {
    /// A fitness and nothing else.
    #[inline]
    pub fn new(fitness: f64) -> Self {
        Self { fitness, verdict: Verdict::Unsolved, behaviour: None, steps: 0, inputs: None }
    }

    /// Marks it solved if `solved` holds.
    #[inline]
    #[must_use]
    pub fn solved_if(self, solved: bool) -> Self {
        Self { verdict: if solved { Verdict::Solved } else { self.verdict }, ..self }
    }

    /// Marks it as worth the task's longer test if `promising` holds.
    #[inline]
    #[must_use]
    pub fn promising_if(self, promising: bool) -> Self {
        Self { verdict: if promising { Verdict::Promising } else { self.verdict }, ..self }
    }

    /// Adds a behaviour.
    #[must_use]
    pub fn with_behaviour(self, behaviour: impl Into<Vec<f32>>) -> Self {
        Self { behaviour: Some(behaviour.into()), ..self }
    }

    /// Adds the number of actions simulated, which a budget in steps needs.
    #[inline]
    #[must_use]
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Whether the verdict is [`Verdict::Solved`].
    #[inline]
    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Solved
    }

    /// Several episodes as one: the mean fitness, the worst verdict, all the steps and the first
    /// behaviour. The fitness of no episodes is NaN.
    pub fn mean(episodes: impl IntoIterator<Item = Self>) -> Self {
        let mut episodes = episodes.into_iter();
        let Some(mut total) = episodes.next() else { return Self::new(f64::NAN) };
        let mut count = 1.0;
        for episode in episodes {
            total.fitness += episode.fitness;
            total.verdict = total.verdict.min(episode.verdict);
            total.steps += episode.steps;
            count += 1.0;
        }
        total.fitness /= count;
        total
    }
}

impl From<f64> for Evaluation {
    #[inline]
    fn from(fitness: f64) -> Self {
        Self::new(fitness)
    }
}

impl From<f32> for Evaluation {
    #[inline]
    fn from(fitness: f32) -> Self {
        Self::new(fitness.into())
    }
}

/// A fitness and a behaviour.
impl<F: Into<f64>, B: Into<Vec<f32>>> From<(F, B)> for Evaluation {
    fn from((fitness, behaviour): (F, B)) -> Self {
        Self::new(fitness.into()).with_behaviour(behaviour)
    }
}
