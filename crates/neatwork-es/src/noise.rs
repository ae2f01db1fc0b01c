//! Measuring how much noise matters.

use serde::{Deserialize, Serialize};

/// The share follows about this many measurements.
const MEMORY: f64 = 16.0;

/// From 0 where noise is too small to change a ranking, to 1 where no single score can be believed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Noise(pub f64);

impl Noise {
    /// The value that suits it, given those for its two ends.
    pub fn between(self, exact: f64, noisy: f64) -> f64 {
        (1.0 - self.0) * exact + self.0 * noisy
    }

    /// Whether averages say more than records do.
    pub fn prevails(self) -> bool {
        self.0 > 0.5
    }
}

/// How far two scores of one network differ, as a share of that and how far different samples do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NoiseShare {
    share: f64,
    count: f64,
}

impl NoiseShare {
    /// Equal scores say nothing, since they may sit at a cap or have met the same luck.
    pub fn note(&mut self, repeat_gap: f64, sample_gap: f64) {
        if repeat_gap > 0.0 {
            self.count = (self.count + 1.0).min(MEMORY);
            self.share += (repeat_gap / (repeat_gap + sample_gap) - self.share) / self.count;
        }
    }

    /// It is full at a share of `full`, and until it has been measured.
    pub fn level(&self, full: f64) -> Noise {
        Noise(if self.count > 0.0 && self.share < full { self.share.max(0.0) / full } else { 1.0 })
    }
}
