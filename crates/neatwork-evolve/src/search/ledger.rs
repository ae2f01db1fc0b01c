//! The tickets that are out, and when to give up on one.
//!
//! A search has no clock that is the same on every machine, so it measures time in asks. A ticket's
//! number is the time at which it was given out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use neatwork_core::{COUNTER_LIMIT, Evaluation};
use serde::{Deserialize, Serialize};

use crate::{Trial, validation::Check};

/// A ticket is overdue once it has been out for this many times the longest recent wait.
const PATIENCE: u64 = 4;
/// As long as there is other work to give out, it gets this many asks more.
pub(super) const GRACE: u64 = 1024;
/// With each result, the longest wait fades by one part in this many.
const FADING: u64 = 256;
/// At least this many tickets that were given up on can still be told.
const REMEMBERED: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ledger<G> {
    /// Tells this run's tickets from another's. It is fixed by the first.
    pub run: Option<u32>,
    /// The asks so far, refused ones included.
    pub time: u64,
    longest_wait: Option<u64>,
    pub out: BTreeMap<u64, Entry>,
    /// Validation takes its checks in the order of asking. The quickest episodes are no fair sample.
    pub checks: VecDeque<AskedCheck<G>>,
    /// Tickets that were given up on, and have not come back since.
    lost: BTreeSet<u64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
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
        let (out, checks, lost) = Default::default();
        Self { run: None, time: 0, longest_wait: None, out, checks, lost }
    }
}

impl<G> Ledger<G> {
    /// The indices of the candidates that are out. Earlier tickets have lower ones.
    pub fn candidates_out(&self) -> impl Iterator<Item = usize> {
        self.out.values().filter_map(|entry| entry.candidate)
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
        self.out.contains_key(&number) || self.lost.contains(&number)
    }

    /// Notes that an open ticket has come back, and gives its entry unless it was given up on.
    pub fn close(&mut self, number: u64) -> Option<Entry> {
        let faded = self.longest_wait.map_or(0, |longest| longest - longest.div_ceil(FADING));
        self.longest_wait = Some(faded.max(self.time.saturating_sub(number)));
        self.lost.remove(&number);
        self.out.remove(&number)
    }

    /// Gives up on the tickets that are overdue by more than `grace`, and says whether there were any.
    /// Until a first has come back, nothing says how long one takes.
    pub fn give_up_overdue(&mut self, grace: u64) -> bool {
        let Some(longest) = self.longest_wait else { return false };
        let patience = longest.saturating_mul(PATIENCE).saturating_add(grace);
        self.give_up_before(self.time.saturating_sub(patience))
    }

    pub fn give_up_before(&mut self, time: u64) -> bool {
        if self.out.first_key_value().is_none_or(|(&oldest, _)| oldest >= time) {
            return false;
        }
        let most = REMEMBERED.max(self.out.len());
        let kept = self.out.split_off(&time);
        self.lost.extend(std::mem::replace(&mut self.out, kept).into_keys());
        while self.lost.len() > most {
            self.lost.pop_first();
        }
        true
    }

    /// Whether a deserialised ledger fits a search that has given out so many of its candidates, and has
    /// so many tickets that were never told.
    pub fn is_sound(&self, given_out: usize, untold: u64) -> bool {
        let has_member = |(&number, entry): (&u64, &Entry)| match entry.candidate {
            Some(index) => index < given_out,
            None => self.check_at(number).is_some(),
        };
        self.time < COUNTER_LIMIT
            && (self.out.len() + self.lost.len()) as u64 <= untold
            && self.out.keys().chain(&self.lost).all(|&number| number <= self.time)
            && self.checks.iter().is_sorted_by(|a, b| a.number < b.number)
            && self.checks.back().is_none_or(|last| last.number <= self.time)
            && self.candidates_out().is_sorted_by(|a, b| a < b)
            && self.out.iter().all(has_member)
    }
}
