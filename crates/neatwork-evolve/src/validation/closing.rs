//! The end of a noisy run: choosing the champion, pruning it, and measuring all that the run returns.

use serde::{Deserialize, Serialize};

use super::samples::Luck;
use crate::{GoalSettings, budget::Horizon};

/// Each phase takes one call in so many, up to the multiple of [`GoalSettings::confirmations`] and one
/// call in [`LONG_RUN`].
const SELECTION: (u64, u64) = (12, 2);
const PRUNING: (u64, u64) = (24, 4);
const LONG_RUN: u64 = 100;
/// The last check takes one call in this many, up to [`GoalSettings::confirmations`].
const LAST_CHECK: u64 = 16;
/// A survey takes one call in the first many. To reach each member once, it takes up to one in the second.
const SURVEY: [u64; 2] = [24, 4];
/// Pruning is not tried on fewer calls. After a solution it must be worth a second test of the target.
const LEAST_PRUNING: u64 = 12;
const LEAST_PRUNING_OF_SOLVER: u64 = 80;
/// A run with fewer generations spends none on choosing, and one with fewer than twice that none on pruning.
const LEAST_GENERATIONS: u64 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Search,
    Selection,
    Pruning,
    Survey,
    LastCheck,
}

/// What a run has to close.
#[derive(Clone, Copy)]
pub(super) struct ClosingWork {
    pub luck: Luck,
    pub is_prunable: bool,
    /// The members of its front or its archive.
    pub members: u64,
    /// Whether it stops because it has a solver.
    pub has_solver: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Part {
    calls: u64,
    /// How many generations those fill, if generations have a set size or a set number.
    generations: u64,
    /// What they take from the budget, with the candidates beside them.
    cost: u64,
}

/// The calls that are kept for each phase after the search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closing([(Phase, Part); 4]);

/// What a phase may spend.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// In the coming generation, if the generations are few or have a set size.
    pub at_once: Option<usize>,
    /// From now on, and in all.
    pub left: usize,
    pub total: usize,
}

impl Closing {
    pub fn of(horizon: &Horizon, goal: &GoalSettings, work: ClosingWork) -> Self {
        let (total, full) = (horizon.total_calls, goal.confirmations as u64);
        let length = match (horizon.population, horizon.generations_left) {
            (Some(population), _) => total / population as u64,
            (None, left) => {
                left.map_or(u64::MAX, |left| left.saturating_add(horizon.generation - 1))
            }
        };
        // With one world in a generation, a few generations cannot tell networks apart.
        let can_compare = horizon.population.is_none() || work.luck == Luck::Own;
        let share = |(divisor, multiple): (u64, u64), least_length: u64| {
            let calls = (total / divisor).min(multiple * full + total / LONG_RUN);
            // The champion is only one of the results of a run that has a survey.
            let calls = if work.members > 0 { calls / 2 } else { calls };
            if can_compare && length >= least_length { calls } else { 0 }
        };
        let selection = if work.has_solver { 0 } else { share(SELECTION, LEAST_GENERATIONS) };
        let least = if work.has_solver { LEAST_PRUNING_OF_SOLVER } else { LEAST_PRUNING };
        let pruning = Some(share(PRUNING, 2 * LEAST_GENERATIONS));
        let pruning = pruning
            .filter(|&calls| horizon.may_prune && work.is_prunable && calls >= least)
            .unwrap_or(0);
        // The collection has grown since it was counted.
        let once_each = match work.members {
            0 => 0,
            members if work.has_solver => members + members / 16 + horizon.size() as u64,
            members => (members + members / 16).min(total.max(horizon.calls_made) / SURVEY[1]),
        };
        let survey = (total / SURVEY[0]).min(work.members.saturating_mul(4 * full));
        let survey = survey.max(once_each);
        // A champion that was chosen or pruned just now needs this many to pass a second test of the target.
        let retest = full * 9 / 4;
        let most_checked = if goal.target.is_some() && can_compare { retest } else { full };
        let last_check = match work.has_solver {
            true if pruning == 0 => 0,
            true => retest,
            false if horizon.population.is_none() && length < LEAST_GENERATIONS => 0,
            false => (total / LAST_CHECK).max(2).min(total / 4).min(most_checked),
        };
        // In several generations, the last check meets several worlds even if each has only one.
        let spread =
            if horizon.population.is_some() && length >= LEAST_GENERATIONS { 2 } else { 1 };
        Self([
            (Phase::Selection, Part::of(selection, 1, horizon)),
            (Phase::Pruning, Part::of(pruning, 1, horizon)),
            (
                Phase::Survey,
                Part::of(if length > 2 || work.has_solver { survey } else { 0 }, 1, horizon),
            ),
            (Phase::LastCheck, Part::of(last_check, spread, horizon)),
        ])
    }

    /// The checks of a phase and those after it.
    pub fn calls_from(&self, phase: Phase) -> u64 {
        self.from(phase).calls
    }

    /// What it takes from the budget.
    pub fn cost(&self) -> u64 {
        self.from(Phase::Search).cost
    }

    pub fn has(&self, phase: Phase) -> bool {
        self.part(phase).calls > 0
    }

    pub fn phase(&self, horizon: &Horizon) -> Phase {
        // A last generation that the budget leaves only a few places is not worth counting on.
        let slack = horizon.population.map_or(0, |_| self.part(Phase::LastCheck).calls / 4);
        let has_begun = |&phase: &Phase| {
            let rest = self.from(phase);
            horizon.calls_left.is_some_and(|left| left <= rest.cost.saturating_add(slack))
                || horizon.generations_left.is_some_and(|left| left <= rest.generations)
        };
        let phases = self.0.iter().rev().map(|&(phase, _)| phase);
        phases.filter(|&phase| self.has(phase)).find(has_begun).unwrap_or(Phase::Search)
    }

    /// A phase that begins early, because those before it have nothing to do, gets their calls.
    pub fn allowance(&self, phase: Phase, horizon: &Horizon) -> Allowance {
        let (own, rest) = (self.part(phase), self.from(phase));
        let at_once = own.calls.div_ceil(own.generations.max(1));
        let by_calls = horizon.calls_left.map(|left| left.saturating_sub(rest.cost - own.cost));
        let generations = horizon
            .generations_left
            .map(|left| left.saturating_sub(rest.generations - own.generations));
        let (at_once, left) = match horizon.population {
            Some(_) => {
                let by_calls =
                    by_calls.map(|left| left.div_ceil((own.cost / own.generations.max(1)).max(1)));
                let generations = by_calls.into_iter().chain(generations).min().unwrap_or(1);
                (Some(at_once), generations.min(own.generations).max(1) * at_once)
            }
            None if generations.is_some_and(|left| left <= self.0.len() as u64) => {
                (Some(at_once), by_calls.unwrap_or(at_once).min(at_once))
            }
            None => (None, by_calls.unwrap_or(own.calls)),
        };
        let size = |calls: u64| calls.min(u32::MAX.into()) as usize;
        Allowance { at_once: at_once.map(size), left: size(left), total: size(own.calls) }
    }

    fn part(&self, phase: Phase) -> Part {
        self.0.iter().find(|(own, _)| *own == phase).map_or_else(Part::default, |&(_, part)| part)
    }

    /// The sum of a phase and those after it.
    fn from(&self, phase: Phase) -> Part {
        let parts = self.0.iter().filter(|(own, _)| *own >= phase);
        parts.fold(Part::default(), |sum, (_, part)| Part {
            calls: sum.calls + part.calls,
            generations: sum.generations + part.generations,
            cost: sum.cost + part.cost,
        })
    }
}

impl Part {
    /// Checks take up to half of a set population, or else all of it. A strategy would not survive a
    /// generation of one or two candidates.
    fn of(calls: u64, least_generations: u64, horizon: &Horizon) -> Self {
        let Some(size) = horizon.population.map(|size| size as u64).filter(|_| calls > 0) else {
            return Self { calls, generations: calls.min(1), cost: calls };
        };
        let generations = ((calls + size / 2) / size).max(least_generations);
        let checks =
            Some(calls.div_ceil(generations)).filter(|&checks| checks <= size / 2).unwrap_or(size);
        let candidates = ((size - checks) as f64 * horizon.candidate_cost) as u64;
        Self { calls: generations * checks, generations, cost: generations * (checks + candidates) }
    }
}
