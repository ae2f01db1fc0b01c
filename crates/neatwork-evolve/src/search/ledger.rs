//! The tickets that are out, and when to give up on one.
//!
//! A search has no clock that is the same on every machine. So it measures a ticket's wait in the other
//! results that come meanwhile, and in the asks that it has to refuse.

use std::collections::{BTreeMap, VecDeque};

use neatwork_core::{COUNTER_LIMIT, Evaluation};
use serde::{Deserialize, Serialize};

use crate::{Trial, validation::Check};

/// A ticket is overdue after this many times the results of the longest recent wait, or of a full turn
/// of the tickets that are out.
const PATIENCE: u64 = 4;
/// As long as there is other work to give out, it gets this many results more.
const GRACE: u64 = 1024;
/// A search that can get no more results has only refusals to go by: this many, and so many times those
/// of the longest recent wait.
const REFUSALS: u64 = 1000;
const REFUSAL_PATIENCE: u64 = 8;
/// With each result, the longest wait fades by one part in this many.
const FADING: u64 = 256;
/// At least this many tickets that were given up on can still be told.
const REMEMBERED: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ledger<G> {
    /// Tells this run's tickets from another's. It is fixed by the first.
    pub run: Option<u32>,
    /// The number of the latest ticket.
    pub latest: u64,
    pub now: Time,
    longest_wait: Time,
    pub out: BTreeMap<u64, Entry>,
    /// Validation takes its checks in the order of asking. The quickest episodes are no fair sample.
    pub checks: VecDeque<AskedCheck<G>>,
    /// Tickets that were given up on and have not come back since, with when they were given out.
    lost: BTreeMap<u64, Time>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Time {
    results: u64,
    pub refusals: u64,
}

impl Time {
    fn since(self, earlier: Self) -> Self {
        Self {
            results: self.results.saturating_sub(earlier.results),
            refusals: self.refusals.saturating_sub(earlier.refusals),
        }
    }
}

/// Whether a search has anything to give out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Flowing,
    /// It waits, as it does at the end of every generation, which is no reason for haste.
    Paused,
    Blocked,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub given_at: Time,
    pub trial: Trial,
    /// Its index among the strategy's candidates, unless it is a check.
    pub candidate: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct AskedCheck<G> {
    pub number: u64,
    pub check: Check<G>,
    pub trial: Trial,
    pub generation: u64,
    /// Its place among that generation's checks, and whether it is the last.
    pub place: usize,
    pub is_last: bool,
    pub result: Option<Evaluation>,
}

impl<G> Default for Ledger<G> {
    fn default() -> Self {
        let (now, longest_wait, out, checks, lost) = Default::default();
        Self { run: None, latest: 0, now, longest_wait, out, checks, lost }
    }
}

impl<G> Ledger<G> {
    /// The indices of the candidates that are out. Earlier tickets have lower ones.
    pub fn candidates_out(&self) -> impl Iterator<Item = usize> {
        self.out.values().filter_map(|entry| entry.candidate)
    }

    pub fn checks_out(&self) -> usize {
        self.checks.iter().filter(|asked| self.out.contains_key(&asked.number)).count()
    }

    /// Follows the candidates that are out to the front of the next generation.
    pub fn move_to_front(&mut self) {
        let candidates = self.out.values_mut().filter_map(|entry| entry.candidate.as_mut());
        candidates.zip(0..).for_each(|(candidate, index)| *candidate = index);
    }

    pub fn check_at(&self, number: u64) -> Option<usize> {
        self.checks.binary_search_by_key(&number, |asked| asked.number).ok()
    }

    /// The oldest check, unless it is still out.
    pub fn next_check(&mut self) -> Option<AskedCheck<G>> {
        let is_back = !self.out.contains_key(&self.checks.front()?.number);
        is_back.then(|| self.checks.pop_front()).flatten()
    }

    pub fn is_open(&self, number: u64) -> bool {
        self.out.contains_key(&number) || self.lost.contains_key(&number)
    }

    /// Notes that an open ticket has come back, and gives its entry unless it was given up on.
    pub fn close(&mut self, number: u64) -> Option<Entry> {
        let entry = self.out.remove(&number);
        let given_at = entry.map(|entry| entry.given_at).or_else(|| self.lost.remove(&number))?;
        let (wait, longest) = (self.now.since(given_at), &mut self.longest_wait);
        longest.results = wait.results.max(longest.results - longest.results / FADING);
        longest.refusals = wait.refusals.max(longest.refusals - longest.refusals.div_ceil(FADING));
        self.now.results += 1;
        entry
    }

    /// Gives up on the tickets that are overdue. Until a first has come back, nothing says how long one takes.
    pub fn give_up_overdue(&mut self, supply: Supply) {
        let (now, longest, before) = (self.now, self.longest_wait, self.out.len());
        let grace = if supply == Supply::Blocked { 0 } else { GRACE };
        let refusals = longest.refusals.saturating_mul(REFUSAL_PATIENCE).saturating_add(REFUSALS);
        let mut heard = None;
        while let Some((_, oldest)) = self.out.first_key_value().filter(|_| now.results > 0) {
            let (wait, turn) =
                (now.since(oldest.given_at), longest.results.max(self.out.len() as u64));
            let is_overtaken = wait.results > turn.saturating_mul(PATIENCE).saturating_add(grace);
            if !(is_overtaken || supply != Supply::Flowing && wait.refusals > refusals) {
                break;
            }
            heard.get_or_insert(wait.results);
            self.give_up_oldest(before);
        }
        // Far more given up on than heard from is a sign of a caller who asks in a tight loop.
        if heard.is_some_and(|heard| (before - self.out.len()) as u64 > PATIENCE * (heard + 1)) {
            self.longest_wait.refusals = refusals;
        }
    }

    pub fn give_up_all(&mut self) {
        let all = self.out.len();
        (0..all).for_each(|_| self.give_up_oldest(all));
        self.checks.clear();
    }

    /// It is one of up to `together`, all of which are remembered.
    fn give_up_oldest(&mut self, together: usize) {
        self.lost.extend(self.out.pop_first().map(|(number, entry)| (number, entry.given_at)));
        if self.lost.len() > REMEMBERED.max(together) {
            self.lost.pop_first();
        }
    }

    /// Whether a deserialised ledger fits a search that has given out so many of its candidates, and has
    /// so many tickets that were never told.
    pub fn is_sound(&self, given_out: usize, untold: u64) -> bool {
        let has_member = |(&number, entry): (&u64, &Entry)| match entry.candidate {
            Some(index) => index < given_out,
            None => self.check_at(number).is_some(),
        };
        self.latest.max(self.now.results).max(self.now.refusals) < COUNTER_LIMIT
            && (self.out.len() + self.lost.len()) as u64 <= untold
            && self.out.keys().chain(self.lost.keys()).all(|&number| number <= self.latest)
            && self.checks.iter().is_sorted_by(|a, b| a.number < b.number)
            && self.checks.back().is_none_or(|last| last.number <= self.latest)
            && (self.run.is_some() || self.latest == 0 && self.out.is_empty())
            && self.candidates_out().is_sorted_by(|a, b| a < b)
            && self.out.iter().all(has_member)
    }
}
