//! The results of some meetings, in sum.

use neatwork_core::COUNTER_LIMIT;
use serde::{Deserialize, Serialize};

/// Results are held within this, so that their squares can be summed.
const LIMIT: f64 = 1e140;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Those that gave a number, and those that gave NaN.
    pub count: u64,
    pub failures: u64,
    mean: f64,
    /// The sum of their squared distances from the mean.
    pub squares: f64,
}

/// A result that sums can hold. NaN stays.
pub(super) fn bounded(result: f64) -> f64 {
    result.clamp(-LIMIT, LIMIT)
}

impl Tally {
    pub fn add(&mut self, result: f64) {
        if result.is_nan() {
            self.failures += 1;
            return;
        }
        let gap = result - self.mean;
        self.count += 1;
        self.mean += gap / self.count as f64;
        self.squares += gap * (result - self.mean);
    }

    pub fn played(&self) -> u64 {
        self.count + self.failures
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    pub fn standard_error(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1).then(|| (self.squares / (count - 1.0) / count).sqrt())
    }

    /// As the other player sees it.
    pub fn negated(self) -> Self {
        Self { mean: 0.0 - self.mean, ..self }
    }

    pub fn is_sound(&self) -> bool {
        self.count.max(self.failures) < COUNTER_LIMIT
            && self.mean.abs() <= 2.0 * LIMIT
            && (0.0..f64::INFINITY).contains(&self.squares)
    }
}

impl FromIterator<f64> for Tally {
    fn from_iter<I: IntoIterator<Item = f64>>(results: I) -> Self {
        let mut tally = Self::default();
        results.into_iter().for_each(|result| tally.add(result));
        tally
    }
}
