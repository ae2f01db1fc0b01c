//! What a run has spent, and what it has left.

use neatwork_core::{COUNTER_LIMIT, Evaluation};
use serde::{Deserialize, Serialize};

use crate::{GoalSettings, StopReason};

/// What a run has spent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// Every call of the fitness.
    pub evaluations: u64,
    /// Tickets that were given out and have not been told. They are spent from the budget too.
    #[serde(default)]
    pub untold: u64,
    /// The calls that validation asked for.
    pub confirmations: u64,
    /// Those that gave NaN.
    pub failures: u64,
    /// Whether any was watched, and whether any of those came back with inputs.
    #[serde(default)]
    pub has_watched: bool,
    #[serde(default)]
    pub has_inputs: bool,
    pub steps: u64,
    /// The steps and calls that have come back during the current generation.
    pub generation_steps: u64,
    #[serde(default)]
    pub generation_calls: u64,
    /// The mean steps of a call in the latest generation that reported any.
    pub steps_per_call: f64,
}

impl Counts {
    /// Counts a call.
    #[inline]
    pub fn add(&mut self, result: &Evaluation) {
        self.evaluations += 1;
        self.steps = self.steps.saturating_add(result.steps);
        self.generation_steps = self.generation_steps.saturating_add(result.steps);
        self.generation_calls = self.generation_calls.saturating_add(1);
        self.failures += u64::from(result.fitness.is_nan());
    }

    /// What is spent of a budget of calls.
    pub fn calls(&self) -> u64 {
        self.evaluations + self.untold
    }

    /// The budget of calls or steps that is spent, if one is.
    pub fn exhausted(&self, goal: &GoalSettings) -> Option<StopReason> {
        if goal.evaluation_budget().is_some_and(|budget| self.calls() >= budget) {
            Some(StopReason::Evaluations)
        } else if goal.max_total_steps.is_some_and(|budget| self.steps >= budget) {
            Some(StopReason::Steps)
        } else {
            None
        }
    }

    /// The calls that the budgets leave room for. That of steps is an estimate.
    pub fn calls_left(&self, goal: &GoalSettings) -> Option<u64> {
        let calls = goal.evaluation_budget().map(|budget| budget.saturating_sub(self.calls()));
        let steps = goal.max_total_steps.filter(|_| self.steps_per_call > 0.0).map(|budget| {
            libm::ceil(budget.saturating_sub(self.steps) as f64 / self.steps_per_call) as u64
        });
        calls.into_iter().chain(steps).min()
    }

    pub fn are_in_range(&self) -> bool {
        [self.evaluations, self.untold, self.confirmations, self.failures]
            .iter()
            .all(|&count| count < COUNTER_LIMIT)
    }
}

/// Where a generation that is about to be planned stands in its run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Horizon {
    pub generation: u64,
    /// The size that it must have, if any.
    pub population: Option<usize>,
    /// The strategy's latest number of candidates.
    pub candidates: usize,
    pub calls_made: u64,
    pub calls_left: Option<u64>,
    /// This one included.
    pub generations_left: Option<u64>,
}

impl Horizon {
    /// About how many calls the whole run makes.
    pub fn total_calls(&self) -> u64 {
        let size = self.population.unwrap_or(self.candidates) as u64;
        let by_generations = self.generations_left.map(|left| left.saturating_mul(size));
        let left = self.calls_left.into_iter().chain(by_generations).min();
        left.map_or(u64::MAX, |left| left.saturating_add(self.calls_made))
    }

    /// Whether this is one of the last `count` generations, of a run that has at least `least`.
    pub fn is_among_last(&self, count: u64, least: u64) -> bool {
        self.generations_left.is_some_and(|left| left <= count && self.generation + left > least)
    }

    /// The places that validation may take in a generation that also has candidates.
    pub fn places(&self) -> usize {
        self.population.map_or(usize::MAX, |population| (population / 4).max(2))
    }
}
