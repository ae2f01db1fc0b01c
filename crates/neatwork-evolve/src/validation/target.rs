//! Whether a genome's held-out samples show that it reaches the goal.
//!
//! A crash that is rare enough can pass. One in 10 worlds gets through 48 of them once in 160
//! tries, one in 20 once in 12, and one in 100 more often than not. Where each generation is one
//! world and the margin is wide, a crash in one world of 10 stays hidden for the 29 generations in
//! one run of 21.

use neatwork_core::Verdict;

use super::samples::{Estimate, Luck, Sample};
use crate::GoalSettings;

/// The fewest worlds that can judge a champion by a new target.
const LEAST_WORLDS: usize = 8;
/// A genome that meets the target in this many is on its way to a test.
const PROMISING_WORLDS: usize = 4;
/// A genome that is short of the target passes early once in this many tries, at most.
const EARLY_ODDS: f64 = 50.0;
/// The shares of its wealth that the early test stakes on each world.
const STAKES: [f64; 2] = [0.4, 0.85];

/// How many standard errors a mean must be above a target, if it is the last of `tests` to be tested.
/// Each test is stricter than the one before, so that none passes by luck.
pub fn errors_to_pass(tests: f64) -> f64 {
    (2.0 * libm::log(8.0 * tests)).sqrt()
}

/// The worlds in which scores must never fall short. They say nothing of how far the next may fall, so
/// more are needed than usual.
pub(super) fn worlds_without_a_miss(goal: &GoalSettings) -> usize {
    goal.confirmations + goal.confirmations / 2
}

/// The generations that a run must have, if each is one world, before it can be said to have met the usual
/// crashes. With a wide margin, fewer will do.
pub(super) fn generations_needed(goal: &GoalSettings, has_wide_margin: bool) -> u64 {
    let full = goal.confirmations as u64;
    if has_wide_margin { full - full / 10 } else { full + full / 4 }
}

#[derive(Clone, Copy)]
pub(super) struct TargetTest<'a> {
    pub goal: &'a GoalSettings,
    pub luck: Luck,
    /// The tests before this one. Each makes it stricter, so that repeating it does not pass by luck.
    pub earlier: u32,
    /// The genomes that were [upset](TargetTest::is_upset). One will dodge a rare crash in the end, unless
    /// each has to for longer.
    pub upsets: u32,
    /// The least score that the run has seen.
    pub lowest: Option<f64>,
}

impl TargetTest<'_> {
    /// The worlds that a verdict needs, if the samples so far meet the goal. `worst` is their worst verdict.
    pub fn worlds_needed(self, samples: &[Sample], worst: Verdict) -> Option<usize> {
        let mean = Estimate::of(samples)?.mean;
        let has_missed = match self.goal.target_score() {
            Some(target) if mean >= target => samples.iter().any(|one| one.score < target),
            None if worst > Verdict::Unsolved => false,
            _ => return None,
        };
        let first =
            if has_missed { self.goal.confirmations } else { worlds_without_a_miss(self.goal) };
        let tries = self.count() + if has_missed { 0.0 } else { f64::from(self.upsets) };
        Some((first as f64 * (1.0 + libm::log(tries) / 2.0)) as usize)
    }

    /// Whether the first samples all met the target, and the mean does not.
    pub fn is_upset(self, samples: &[Sample]) -> bool {
        self.goal.target_score().zip(samples.get(..PROMISING_WORLDS)).is_some_and(
            |(target, first)| {
                first.iter().all(|one| one.score >= target)
                    && Estimate::of(samples).is_some_and(|all| all.mean < target)
            },
        )
    }

    /// The verdict on samples from that many worlds.
    pub fn verdict(self, samples: &[Sample], worst: Verdict) -> Verdict {
        match self.goal.target {
            Some(_) if self.is_bound_above_target(samples) => Verdict::Solved,
            Some(_) => Verdict::Unsolved,
            None => worst,
        }
    }

    /// Whether the samples pass, early or in full.
    pub fn is_passed(self, samples: &[Sample], worst: Verdict) -> bool {
        let worlds = Estimate::of(samples).map_or(0, |estimate| estimate.worlds(self.luck));
        let has_enough = self.worlds_needed(samples, worst).is_some_and(|needed| worlds >= needed);
        has_enough && self.verdict(samples, worst) == Verdict::Solved
            || self.is_passed_early(samples)
    }

    /// Whether a few worlds are enough, since they beat the target by more than any score has missed it.
    ///
    /// This is a test by betting (Waudby-Smith and Ramdas, 2024), which holds whenever it is stopped. It
    /// needs a floor for the scores: the lowest so far, or a loss of the whole target if that is lower. That
    /// floor may be wrong, so it is only for runs that get one world in a generation, and have had many.
    pub fn is_passed_early(self, samples: &[Sample]) -> bool {
        let generation = samples.last().map_or(0, |last| last.generation);
        generation >= generations_needed(self.goal, true) && self.has_won_bet(samples)
    }

    /// The same, but for the generations that it must wait.
    pub fn has_won_bet(self, samples: &[Sample]) -> bool {
        let Some(target) = self.goal.target_score().filter(|_| self.luck != Luck::Own) else {
            return false;
        };
        let Some(lowest) = self.lowest.filter(|&lowest| lowest < target) else { return false };
        let worlds = samples.chunk_by(|a, b| a.generation == b.generation).filter_map(Estimate::of);
        let leads = Vec::from_iter(worlds.map(|world| world.mean - target));
        let risk =
            leads.iter().fold((target - lowest).max(target.abs()), |risk, lead| risk.max(-lead));
        let wealth =
            |stake: f64| leads.iter().map(|lead| 1.0 + stake * lead / risk).product::<f64>();
        leads.len() >= self.goal.confirmations.div_ceil(4)
            && STAKES.map(wealth).iter().sum::<f64>()
                >= EARLY_ODDS * self.count() * STAKES.len() as f64
    }

    /// Whether the samples pass when no more can be had. A few will do only if they show how much they vary.
    pub fn is_passed_without_more(self, samples: &[Sample]) -> bool {
        let is_enough = |estimate: Estimate| {
            let needed = if estimate.deviation > 0.0 { LEAST_WORLDS } else { usize::MAX };
            estimate.worlds(self.luck) >= needed.min(self.goal.confirmations)
        };
        Estimate::of(samples).is_some_and(is_enough) && self.is_bound_above_target(samples)
    }

    fn is_bound_above_target(self, samples: &[Sample]) -> bool {
        let errors = errors_to_pass(self.count());
        let estimate = Estimate::of(samples).filter(|one| one.count > 1);
        estimate.zip(self.goal.target_score()).is_some_and(|(estimate, target)| {
            estimate.mean == f64::INFINITY
                || estimate.mean - errors * estimate.standard_error >= target
        })
    }

    fn count(self) -> f64 {
        f64::from(self.earlier) + 1.0
    }
}
