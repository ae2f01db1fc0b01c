//! What a league's champion is worth, and whether it reaches a target against a fixed opponent.

use neatwork_core::{Evaluation, Judge, Seed, Standing};
use neatwork_evolve::GoalSettings;
use neatwork_genome::Genome;

use super::{
    League, Side,
    meeting::{Meeting, Player},
    schedule::Phase,
    tally::Tally,
};
use crate::Error;

/// Each entry meets a fixed opponent this often, in at most one of the second number of a generation's meetings.
const FIRST_MEETINGS: u64 = 16;
const MEASURING: usize = 24;
/// One that meets the target goes on in one of this many, up to the second number times [`GoalSettings::confirmations`].
const TESTING: usize = 4;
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

    /// An entry's results, with those of this generation: against a fixed opponent if there is one, or
    /// else in the last check, or else against each rival.
    pub(super) fn figures(&self, own: usize, told: &[Evaluation]) -> Tally {
        let archive = &self.archive;
        let mut results = match self.phase {
            _ if self.opponent.is_some() => archive.entries[own].against_fixed,
            Phase::LastCheck => self.last_check,
            _ => {
                archive.rivals(own).filter_map(|rival| archive.results(own, rival).mean()).collect()
            }
        };
        for (meeting, result, _) in
            self.played(told).take_while(|(meeting, ..)| !meeting.has_candidate())
        {
            let seat = meeting.players.iter().position(|&player| player == Player::Entry(own));
            if let Some(seat) =
                seat.filter(|_| self.opponent.is_some() == (meeting.players[1] == Player::Fixed))
            {
                results.add([result, 0.0 - result][seat]);
            }
        }
        results
    }

    /// Each entry that is tested makes the test stricter, so that none passes by luck.
    fn passes(&self, own: usize, results: Tally, target: f64) -> bool {
        let errors = (2.0 * libm::log(8.0 * self.archive.entries[own].number as f64)).sqrt();
        let bound =
            results.mean().zip(results.standard_error()).map(|(mean, error)| mean - errors * error);
        results.count >= self.confirmations + self.confirmations / 2 && bound >= Some(target)
    }

    /// The champion if it reaches the target, or else the newest entry that does.
    pub(super) fn solver(&self, told: &[Evaluation], target: f64) -> Option<usize> {
        // A run may be told in parts of any size, which must not decide where it stops.
        let told = if told.len() == self.games { told } else { &[] };
        let mut entries = self.finalists[0]
            .first()
            .copied()
            .into_iter()
            .chain(self.archive.of(Side::First).rev());
        self.opponent.as_ref()?;
        entries.find(|&own| self.passes(own, self.figures(own, told), target))
    }

    /// The place of the first side's champion.
    pub(super) fn champion(&self, told: &[Evaluation], target: Option<f64>) -> usize {
        target.and_then(|target| self.solver(told, target)).unwrap_or(self.finalists[0][0])
    }

    /// The meetings with a fixed opponent, in a generation of `count`.
    pub(super) fn for_fixed_opponent(
        &self,
        count: usize,
        target: Option<f64>,
        seed: Seed,
    ) -> Vec<Meeting> {
        let (champion, results) =
            (self.finalists[0][0], |own: usize| self.archive.entries[own].against_fixed);
        let mut turns = Vec::new();
        if self.phase == Phase::LastCheck {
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
        entries.filter(|_| self.opponent.is_some()).zip(0..).map(meeting).collect()
    }
}

impl Judge<Genome> for League {
    fn standing(&self, told: &[Evaluation], target: Option<f64>) -> Option<Standing<Genome>> {
        let solver = target.and_then(|target| self.solver(told, target));
        let own = self.champion(told, target);
        let (entry, results) = (&self.archive.entries[own], self.figures(own, told));
        let is_fresh = self.opponent.is_some() || self.phase == Phase::LastCheck;
        let games = |meetings: u64| if is_fresh { meetings * self.stride() as u64 } else { 0 };
        // One game is all that a run may have.
        let first = self
            .meetings
            .first()
            .filter(|first| first.players[0] == Player::Entry(own) && self.checks == 0);
        let first =
            first.and(told.first()).map(|game| game.fitness).filter(|result| !result.is_nan());
        Some(Standing {
            genome: entry.genome.clone(),
            generation: entry.generation,
            score: results.mean().or(first)?,
            standard_error: results.standard_error().filter(|_| is_fresh),
            samples: games(results.count),
            failures: games(results.failures),
            is_solver: solver.is_some(),
        })
    }

    fn confirmations(&self, told: &[Evaluation]) -> u64 {
        let checks = self.meetings.partition_point(|meeting| !meeting.has_candidate());
        self.checks + told.len().min(checks * self.stride()) as u64
    }

    fn scores(&self, told: &[Evaluation]) -> Vec<f64> {
        match self.phase {
            Phase::Learning => {
                self.evaluations(Side::First, told).iter().map(|one| one.fitness).collect()
            }
            _ => self.played(told).map(|(_, result, _)| result).collect(),
        }
    }
}
