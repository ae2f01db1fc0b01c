//! Telling when a start has stopped getting anywhere.

use serde::{Deserialize, Serialize};

use crate::ranking::{FAILED, finite};

/// A start's life in periods, each of which is compared with the one before.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The first level that was no failure, from which all gain is measured.
    origin: Option<f64>,
    former: Option<Period>,
    current: Period,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Period {
    batches: f64,
    /// The mean of its batches' levels.
    level: f64,
    /// The best score up to its end, if that can be believed.
    best: Option<f64>,
}

impl Progress {
    /// A new life, whose gain is measured from the same origin.
    pub fn continued(&self) -> Self {
        Self { origin: self.origin, ..Self::default() }
    }

    /// Takes in a batch. If that ends a period of `length` batches, says whether neither the best nor
    /// the level has gained `share` of all that it has gained. The level jitters, so it must gain twice that.
    pub fn has_stalled(&mut self, best: Option<f64>, level: f64, length: f64, share: f64) -> bool {
        self.origin = self.origin.or((level > FAILED).then_some(level));
        let (origin, now) = (self.origin.unwrap_or(level), &mut self.current);
        now.batches += 1.0;
        (now.level, now.best) = (finite(now.level + (level - now.level) / now.batches), best);
        if now.batches < length {
            return false;
        }
        let now = std::mem::take(now);
        let is_slow =
            |before: f64, now: f64, share: f64| now - before <= share * (now - origin).abs();
        self.former.replace(now).is_some_and(|former| {
            share > 0.0
                && is_slow(former.level, now.level, 2.0 * share)
                && former.best.zip(now.best).is_none_or(|(before, now)| is_slow(before, now, share))
        })
    }
}
