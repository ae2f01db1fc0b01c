//! What a run aims for, and when it stops.

use std::fmt;

use neatwork_core::{Evaluation, Noise, settings};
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

settings! {
    /// What a run aims for, and when it stops.
    pub struct GoalSettings in "goal" {
        /// "maximize" or "minimize" the fitness.
        objective: Objective = Objective::Maximize;
        /// A fitness this good counts as a solution, in place of any that the task has.
        target: Option<f64> = None, from f64::MIN, to f64::MAX;
        /// Call the fitness at most this often, validation included. With no budget set, a run has
        /// 1,000,000.
        max_evaluations: Option<u64> = None, from 1, to 1e18;
        /// Stop after this many generations.
        max_generations: Option<u64> = None, from 1, to 1e18;
        /// Stop once the evaluations have simulated this many actions.
        max_total_steps: Option<u64> = None, from 1, to 1e18;
        /// Whether to spend the whole budget, past a solution.
        keep_going: bool = false;
        /// If set, the task is learnt in stages: once a generation's best fitness is this good, the
        /// next stage is added, and the generation is scored afresh.
        next_stage_at: Option<f64> = None, from f64::MIN, to f64::MAX;
        /// How many stages there are. A task that has some sets this.
        stages: usize = 1, from 1, to 1_000_000;
        /// Whether one network can get different scores: "detect", "present" or "absent".
        noise: Noise = Noise::Detect;
        /// Under noise, the fresh evaluations that measure the last champion, and the fewest that
        /// can show that a target is reached.
        confirmations: usize = 32, from 2, to 100_000;
        /// Whether a run ends by removing the links and nodes that its champion does as well without.
        prune: bool = true;
    }
}

impl GoalSettings {
    /// The evaluations that a run may spend.
    pub fn evaluation_budget(&self) -> Option<u64> {
        self.max_evaluations.or((!self.has_budget()).then_some(1_000_000))
    }

    /// Whether any budget is set.
    pub fn has_budget(&self) -> bool {
        self.budgets() != [None; 3]
    }

    /// Unsets every budget.
    pub fn clear_budgets(&mut self) {
        (self.max_evaluations, self.max_generations, self.max_total_steps) = (None, None, None);
    }

    pub(crate) fn budgets(&self) -> [Option<u64>; 3] {
        [self.max_evaluations, self.max_generations, self.max_total_steps]
    }

    /// Whether an evaluation reaches the target or, if there is none, says that the task is solved.
    #[inline]
    pub(crate) fn is_met_by(&self, evaluation: &Evaluation) -> bool {
        let score = self.objective.orient(evaluation.fitness);
        match self.target_score() {
            Some(target) => score >= target,
            None => evaluation.is_solved() && !score.is_nan(),
        }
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
    /// The steps ran out.
    Steps,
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
            Self::Steps => "out of steps",
            Self::Requested => "stopped on request",
            Self::Failed => "stopped by an error",
        })
    }
}
