//! What a league's champion is worth, and whether it reaches a target against a fixed opponent.

use neatwork_core::{Evaluation, Judge, Judged, Seed};
use neatwork_evolve::{GoalSettings, errors_to_pass};
use neatwork_genome::Genome;

use super::{
    League, Side,
    meeting::{Meeting, Player},
    schedule::Phase,
    tally::{Tally, bounded},
};
use crate::Error;

/// Each entry meets a fixed opponent this often.
const FIRST_MEETINGS: u64 = 16;
/// That takes one in this many of a generation's meetings.
const MEASURING: usize = 24;
/// One that meets the target so far goes on, in one in this many.
const TESTING: usize = 4;
/// It is given up on after this many times [`GoalSettings::confirmations`].
const LONGEST_TEST: u64 = 32;

impl League {
    /// Refuses a goal that would take results against changing opponents for progress.
    pub(crate) fn check_goal(&self, goal: &GoalSettings) -> Result<(), Error> {
        if let Some(target) = goal.target.filter(|_| self.opponent.is_none()) {
            let allowed = "left out of self-play, whose opponents keep changing, unless a fixed `opponent` is given to measure against";
            return Err(Error::setting("goal.target", target, allowed));
        }
        match goal.next_stage_at {
            Some(bar) => Err(Error::setting(
                "goal.next_stage_at",
                bar,
                "left out of self-play, which is its own curriculum",
            )),
            None => Ok(()),
        }
    }

    /// An entry's mean result against each rival that it has met.
    fn against_rivals(&self, own: usize) -> Tally {
        self.archive
            .rivals(own)
            .filter_map(|rival| self.archive.results(own, rival).mean())
            .collect()
    }

    /// Whether its [figures](League::figures) are from games that had no part in its rank.
    fn is_held_out(&self, own: usize) -> bool {
        self.opponent.is_some()
            || self.schedule.phase == Phase::LastCheck && own == self.finalists[0][0]
    }

    /// An entry's results, with those of this generation: against a fixed opponent if there is one, or
    /// else in the last check, or else against each rival.
    pub(super) fn figures(&self, own: usize, told: &[Evaluation]) -> Tally {
        let mut results = match self.opponent {
            Some(_) => self.archive.entries[own].against_fixed,
            None if self.is_held_out(own) => self.last_check,
            None => self.against_rivals(own),
        };
        for (meeting, result, _) in self.played(told).take_while(|(one, ..)| !one.has_candidate()) {
            let counts = self.opponent.is_some() == (meeting.players[1] == Player::Fixed);
            let seat = meeting.players.iter().position(|&player| player == Player::Entry(own));
            if let Some(seat) = seat.filter(|_| counts) {
                results.add([result, 0.0 - result][seat]);
            }
        }
        results
    }

    fn passes(&self, own: usize, results: Tally, target: f64) -> bool {
        let errors = errors_to_pass(self.archive.entries[own].number as f64);
        let bound =
            results.mean().zip(results.standard_error()).map(|(mean, error)| mean - errors * error);
        results.count >= self.confirmations + self.confirmations / 2 && bound >= Some(target)
    }

    /// The champion if it reaches the target, or else the newest entry that does.
    pub(super) fn solver(&self, told: &[Evaluation], target: Option<f64>) -> Option<usize> {
        let target = self.opponent.as_ref().and(target)?;
        // A run may be told in parts of any size, which must not decide where it stops.
        let told = if told.len() == self.games { told } else { &[] };
        let mut entries =
            self.finalists[0].iter().copied().take(1).chain(self.archive.of(Side::First).rev());
        entries.find(|&own| self.passes(own, self.figures(own, told), target))
    }

    /// The first side's champion, unless another is a solver. Until the last check, one that has no figure
    /// yet gives way to one that has.
    pub(super) fn leader(&self, told: &[Evaluation]) -> usize {
        let finalists = &self.finalists[0];
        let is_known = |&own: &usize| {
            self.schedule.phase == Phase::LastCheck || self.figures(own, told).count > 0
        };
        let mut entries = finalists.iter().copied().chain(self.archive.of(Side::First).rev());
        entries.find(is_known).unwrap_or(finalists[0])
    }

    /// The meetings with a fixed opponent, in a generation of `count`.
    pub(super) fn for_fixed_opponent(
        &self,
        count: usize,
        target: Option<f64>,
        seed: Seed,
    ) -> Vec<Meeting> {
        if self.opponent.is_none() {
            return Vec::new();
        }
        let (champion, results) =
            (self.finalists[0][0], |own: usize| self.archive.entries[own].against_fixed);
        let mut turns = Vec::new();
        if self.schedule.phase == Phase::LastCheck {
            turns.push((champion, count));
        } else {
            let mut entries =
                [champion].into_iter().chain(self.archive.of(Side::First).next_back());
            turns.extend(
                entries
                    .find(|&own| results(own).played() < FIRST_MEETINGS)
                    .map(|own| (own, count.div_ceil(MEASURING))),
            );
            let is_promising = |&own: &usize| {
                target.is_some_and(|target| {
                    results(own).mean() >= Some(target) && !self.passes(own, results(own), target)
                }) && results(own).played() < LONGEST_TEST * self.confirmations
            };
            let mean = |own: &usize| results(*own).mean().unwrap_or(f64::MIN);
            let best = self
                .archive
                .of(Side::First)
                .filter(is_promising)
                .max_by(|a, b| mean(a).total_cmp(&mean(b)));
            turns.extend(best.map(|own| (own, count.div_ceil(TESTING))));
        }
        let entries = turns.into_iter().flat_map(|(own, count)| std::iter::repeat_n(own, count));
        let meeting = |(own, at)| {
            Meeting::of(Side::First, Player::Entry(own), Player::Fixed, seed.derive(at))
        };
        entries.zip(0..).map(meeting).collect()
    }
}

impl Judge<Genome> for League {
    fn champion(&self, told: &[Evaluation], target: Option<f64>) -> Judged<Genome> {
        let solver = self.solver(told, target);
        let own = solver.unwrap_or_else(|| self.leader(told));
        let (entry, results) = (&self.archive.entries[own], self.figures(own, told));
        let held_out = if self.is_held_out(own) { results } else { Tally::default() };
        // The last check may have only begun, or the whole run.
        let earlier = || self.against_rivals(own).mean().filter(|_| self.opponent.is_none());
        let only = told.first().filter(|_| self.checks == 0 && told.len() == 1);
        Judged {
            genome: entry.genome.clone(),
            generation: entry.generation,
            score: results
                .mean()
                .or_else(earlier)
                .or(only.map(|game| bounded(game.fitness)))
                .unwrap_or(f64::NAN),
            standard_error: held_out.standard_error(),
            samples: held_out.count * self.stride() as u64,
            failures: held_out.failures,
            is_solver: solver.is_some(),
        }
    }

    fn confirmations(&self, told: &[Evaluation]) -> u64 {
        let checks = self.meetings.partition_point(|meeting| !meeting.has_candidate());
        self.checks + told.len().min(checks * self.stride()) as u64
    }

    fn scores(&self, told: &[Evaluation]) -> Vec<f64> {
        match self.schedule.phase {
            Phase::Learning => {
                self.evaluations(Side::First, told).iter().map(|one| one.fitness).collect()
            }
            _ => self.played(told).map(|(_, result, _)| result).collect(),
        }
    }
}
