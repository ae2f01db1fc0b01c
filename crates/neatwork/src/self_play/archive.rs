//! The champions that a run keeps as opponents, and their results against each other.

use std::sync::{Arc, OnceLock};

use neatwork_core::{COUNTER_LIMIT, Rng};
use neatwork_genome::Genome;
use neatwork_net::Wiring;
use serde::{Deserialize, Serialize};

use super::{Side, tally::Tally};

/// An entry's form follows about this many results against candidates.
const MEMORY: f64 = 24.0;
/// Those of one generation share their seeds, and count as no more than this many.
const MOST_AT_ONCE: f64 = 4.0;
/// The weight of an entry that no longer wins. Candidates' games with each other weigh 1.
const LEAST_WEIGHT: f64 = 0.4;
/// One that always wins has this much more.
const WINNING_WEIGHT: f64 = 16.0;
/// In a full archive, an entry is worth the span between its neighbours in this power of their games, since
/// early champions differ more from each other.
const AGE_POWER: f64 = 0.5;
/// That is multiplied by this power of its weight.
const KEEPING_POWER: f64 = 0.3;

/// A champion of its time.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub genome: Genome,
    pub side: Side,
    /// Counted from 1 among all that there have been.
    pub number: u64,
    pub generation: u64,
    /// The run's games before it.
    pub games: u64,
    /// Its results against each earlier entry.
    results: Vec<Tally>,
    pub against_fixed: Tally,
    form: Form,
    #[serde(skip)]
    pub wiring: OnceLock<Arc<Wiring>>,
}

/// Fading means of an entry's results against candidates, and of their squares.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Form {
    count: f64,
    mean: f64,
    square: f64,
}

impl Entry {
    /// Takes in its results against a generation.
    pub fn note(&mut self, results: Tally) {
        let (Some(mean), form) = (results.mean(), &mut self.form) else { return };
        let (count, square) =
            (results.count as f64, mean * mean + results.squares / results.count as f64);
        form.count = (form.count + count.min(MOST_AT_ONCE)).min(MEMORY);
        let rate = count.min(MOST_AT_ONCE) / form.count;
        form.mean += rate * (mean - form.mean);
        form.square += rate * (square - form.square);
    }

    /// It depends on how surely it still wins, whatever the scale of results.
    fn weight(&self) -> f64 {
        let Form { mean, square, .. } = self.form;
        LEAST_WEIGHT
            + if mean > 0.0 { WINNING_WEIGHT * (mean * mean / square).min(1.0) } else { 0.0 }
    }
}

/// Entries are named by their places, which change only when one is admitted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Archive {
    /// Oldest first.
    pub entries: Vec<Entry>,
    admitted: u64,
}

impl Archive {
    /// The places of a side's entries.
    pub fn of(&self, side: Side) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.entries.len()).filter(move |&at| self.entries[at].side == side)
    }

    /// The entries that this one can meet: those of the other side or, if there is none, all others.
    pub fn rivals(&self, of: usize) -> impl Iterator<Item = usize> + Clone {
        let has_sides = self.of(Side::Second).next().is_some();
        let side = if has_sides { self.entries[of].side.other() } else { Side::First };
        self.of(side).filter(move |&at| at != of)
    }

    /// The results of one entry against another.
    pub fn results(&self, own: usize, rival: usize) -> Tally {
        match self.entries[own].results.get(rival) {
            Some(&results) => results,
            None => self.entries[rival].results.get(own).copied().unwrap_or_default().negated(),
        }
    }

    pub fn add_result(&mut self, own: usize, rival: usize, result: f64) {
        let sign = if own > rival { 1.0 } else { -1.0 };
        self.entries[own.max(rival)].results[own.min(rival)].add(sign * result);
    }

    /// Adds an entry, and keeps no more than `capacity` of its side. The first, the newest and any that
    /// are `spared` stay. Among the rest, all ages are kept, and those that still win.
    pub fn admit(
        &mut self,
        genome: Genome,
        side: Side,
        [generation, games]: [u64; 2],
        capacity: usize,
        spared: impl Fn(&Entry) -> bool,
    ) {
        self.admitted += 1;
        self.entries.push(Entry {
            genome,
            side,
            number: self.admitted,
            generation,
            games,
            results: vec![Tally::default(); self.entries.len()],
            against_fixed: Tally::default(),
            form: Form::default(),
            wiring: OnceLock::new(),
        });
        while self.of(side).count() > capacity {
            let places = Vec::from_iter(self.of(side));
            let worth = |three: &&[usize]| {
                let [before, own, after] = [0, 1, 2].map(|at| &self.entries[three[at]]);
                let age = |entry: &Entry| libm::pow(entry.games as f64, AGE_POWER);
                let span = age(after) - age(before);
                if spared(own) { f64::MAX } else { span * libm::pow(own.weight(), KEEPING_POWER) }
            };
            let Some(&[_, least, _]) =
                places.windows(3).min_by(|a, b| worth(a).total_cmp(&worth(b)))
            else {
                return;
            };
            self.entries.remove(least);
            self.entries[least..].iter_mut().for_each(|later| _ = later.results.remove(least));
        }
    }

    /// The mean weight of a side's entries.
    pub fn weight(&self, side: Side) -> f64 {
        let weights = self.of(side).map(|at| self.entries[at].weight());
        weights.clone().sum::<f64>() / weights.count() as f64
    }

    /// One of a side's entries, by their weights.
    pub fn draw(&self, side: Side, rng: &mut Rng) -> usize {
        let mut left = rng.unit() * self.weight(side) * self.of(side).count() as f64;
        let mut places = self.of(side);
        let newest = places.next_back().unwrap_or(0);
        let is_drawn = |&at: &usize| {
            left -= self.entries[at].weight();
            left < 0.0
        };
        places.find(is_drawn).unwrap_or(newest)
    }

    pub fn is_sound(&self) -> bool {
        let is_sound = |(at, entry): (usize, &Entry)| {
            let Form { count, mean, square } = entry.form;
            entry.results.len() == at
                && entry.results.iter().chain([&entry.against_fixed]).all(Tally::is_sound)
                && count >= 0.0
                && square >= 0.0
                && (count + mean + square).is_finite()
        };
        self.admitted < COUNTER_LIMIT && self.entries.iter().enumerate().all(is_sound)
    }
}
