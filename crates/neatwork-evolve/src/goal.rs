//! What a run aims for, and when it stops.

use std::fmt;

use neatwork_core::{Evaluation, settings};
use serde::{Deserialize, Serialize};

/// Whether more fitness is better, or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// More is better.
    Maximize,
    /// Less is better.
    Minimize,
}

impl Objective {
    /// A fitness as a score, of which more is always better; and a score as a fitness.
    #[inline]
    pub fn orient(self, value: f64) -> f64 {
        match self {
            Self::Maximize => value + 0.0,
            Self::Minimize => 0.0 - value,
        }
    }
}

/// Whether one candidate can get different fitness values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    /// Find out, by watching whether a champion that is scored again scores the same.
    Detect,
    /// It can, so champions are confirmed on fresh evaluations.
    Present,
    /// It cannot, so nothing is evaluated to find out.
    Absent,
}

settings! {
    /// What a run aims for, and when it stops.
    pub struct GoalSettings in "goal" {
        /// "maximize" or "minimize" the fitness.
        objective: Objective = Objective::Maximize;
        /// A fitness this good counts as a solution.
        target: Option<f64> = None, from f64::MIN, to f64::MAX;
        /// Stop after this many evaluations. With neither budget set, a run has 1,000,000.
        max_evaluations: Option<u64> = None, from 1, to 1e18;
        /// Stop after this many generations.
        max_generations: Option<u64> = None, from 1, to 1e18;
        /// Whether to spend the whole budget, past a solution.
        keep_going: bool = false;
        /// If set, the task is learnt in stages: once a generation's best fitness is this good, the
        /// next stage is added, and the generation is scored afresh.
        next_stage_at: Option<f64> = None, from f64::MIN, to f64::MAX;
        /// How many stages there are. A task that has some sets this.
        stages: usize = 1, from 1, to 1_000_000;
        /// Whether one network can get different scores: "detect", "present" or "absent".
        noise: Noise = Noise::Detect;
        /// Under noise, the number of fresh evaluations that confirm a champion.
        confirmations: usize = 32, from 2, to 100_000;
    }
}

impl GoalSettings {
    /// The evaluations that a run may spend.
    pub fn evaluation_budget(&self) -> Option<u64> {
        self.max_evaluations.or(self.max_generations.is_none().then_some(1_000_000))
    }

    /// Whether an evaluation says that the task is solved, or reaches the target.
    #[inline]
    pub(crate) fn is_met_by(&self, evaluation: &Evaluation) -> bool {
        let score = self.objective.orient(evaluation.fitness);
        evaluation.is_solved() && !score.is_nan()
            || self.target_score().is_some_and(|target| score >= target)
    }

    #[inline]
    pub(crate) fn target_score(&self) -> Option<f64> {
        self.target.map(|target| self.objective.orient(target))
    }
}

/// Why a run ended. Each comes with the best so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The task was solved or the target reached.
    Solved,
    /// The evaluations ran out.
    Evaluations,
    /// The generations ran out.
    Generations,
    /// An observer or an interrupt asked it to.
    Requested,
    /// An error ended it.
    Failed,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Solved => "solved",
            Self::Evaluations => "out of evaluations",
            Self::Generations => "out of generations",
            Self::Requested => "stopped on request",
            Self::Failed => "stopped by an error",
        })
    }
}
