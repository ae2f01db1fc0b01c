//! What a run has spent, and what it has left.

use neatwork_core::{COUNTER_LIMIT, Evaluation, Outlook};
use serde::{Deserialize, Serialize};

use crate::{GoalSettings, Purpose, StopReason};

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
    /// The steps of the longest recent call. A champion's episodes may be far longer than its rivals'.
    #[serde(default)]
    pub longest: u64,
}

/// With each call, [`Counts::longest`] fades by one part in this many.
const FADING: u64 = 256;

impl Counts {
    /// Counts a call.
    #[inline]
    pub fn add(&mut self, result: &Evaluation) {
        self.evaluations += 1;
        self.steps = self.steps.saturating_add(result.steps);
        self.generation_steps = self.generation_steps.saturating_add(result.steps);
        self.longest = (self.longest - self.longest / FADING).max(result.steps);
        self.generation_calls = self.generation_calls.saturating_add(1);
        self.failures += u64::from(result.fitness.is_nan());
    }

    /// Counts a check.
    pub fn add_check(&mut self, purpose: Purpose, result: &Evaluation) {
        self.add(result);
        self.confirmations += u64::from(purpose == Purpose::Validation);
    }

    /// What is spent of a budget of calls.
    pub fn calls(&self) -> u64 {
        self.evaluations + self.untold
    }

    /// Where the run stands as `generation` begins.
    pub fn outlook(&self, goal: &GoalSettings, generation: u64) -> Outlook {
        let calls_left = self.room(goal, 0, goal.max_total_steps);
        Outlook {
            generation,
            calls_made: self.calls(),
            calls_left: (calls_left < u64::MAX).then_some(calls_left),
            generations_left: goal
                .max_generations
                .map(|last| (last + 1).saturating_sub(generation)),
            target: goal.target_score(),
        }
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

    /// The steps that a check may take.
    pub fn check_steps(&self) -> f64 {
        self.steps_per_call.max(self.longest as f64)
    }

    /// The checks that the budgets allow in all, and those that they still leave room for. For a budget in
    /// steps these are estimates.
    pub fn checks_allowed(&self, goal: &GoalSettings) -> Option<[u64; 2]> {
        let calls = goal.evaluation_budget().map(|all| [all, all.saturating_sub(self.calls())]);
        let steps = goal.max_total_steps.filter(|_| self.steps_per_call > 0.0).map(|all| {
            [all, all.saturating_sub(self.steps)].map(|steps| calls_in(steps, self.check_steps()))
        });
        calls.into_iter().chain(steps).min_by_key(|&[_, left]| left)
    }

    /// The count of steps at which a generation must stop, to leave room for `kept_back` checks.
    pub fn step_limit(&self, goal: &GoalSettings, kept_back: u64) -> Option<u64> {
        Some(goal.max_total_steps?.saturating_sub((kept_back as f64 * self.check_steps()) as u64))
    }

    /// The calls that the budgets have room for, besides `kept_back` calls and below a limit on steps.
    pub fn room(&self, goal: &GoalSettings, kept_back: u64, step_limit: Option<u64>) -> u64 {
        let calls =
            goal.evaluation_budget().map(|all| all.saturating_sub(self.calls() + kept_back));
        let steps = step_limit.filter(|_| self.steps_per_call > 0.0);
        let steps =
            steps.map(|most| calls_in(most.saturating_sub(self.steps), self.steps_per_call));
        calls.into_iter().chain(steps).min().unwrap_or(u64::MAX)
    }

    pub fn are_in_range(&self) -> bool {
        [self.evaluations, self.untold, self.confirmations, self.failures]
            .iter()
            .all(|&count| count < COUNTER_LIMIT)
    }
}

fn calls_in(steps: u64, steps_per_call: f64) -> u64 {
    libm::ceil(steps as f64 / steps_per_call) as u64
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
    /// About how many calls the whole run makes, and how many it has left, if all were checks.
    pub total_calls: u64,
    pub calls_left: Option<u64>,
    /// What a candidate costs, as a share of what a check does.
    pub candidate_cost: f64,
    /// Whether tickets of earlier generations are still out.
    pub has_late: bool,
    /// Whether the champion may be pruned.
    pub may_prune: bool,
    /// Whether the strategy selects on behaviours or objectives.
    pub seeks_diversity: bool,
    /// This one included.
    pub generations_left: Option<u64>,
}

impl Horizon {
    /// The members of an ordinary generation.
    pub fn size(&self) -> usize {
        self.population.unwrap_or(self.candidates)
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
