//! The coefficients of the compatibility distance.

use neatwork_core::settings;
use serde::{Deserialize, Serialize};

/// What the counts of excess and disjoint genes are divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Normaliser {
    /// The larger genome's gene count: the plain formula.
    Larger,
    /// The same, but 1 while both have fewer than 20 genes: the paper's rule.
    OneWhenSmall,
    /// Always 1, as in Stanley's C++.
    One,
}

settings! {
    /// The coefficients of `excess × E/N + disjoint × D/N + weight × W`.
    pub struct CompatibilitySettings in "compatibility" {
        /// The distance for each excess gene (the paper's c1).
        excess: f64 = 1.0, from 0, to 1e6;
        /// The distance for each disjoint gene (c2).
        disjoint: f64 = 1.0, from 0, to 1e6;
        /// The distance for each unit of mean weight gap between matching genes (c3).
        weight: f64 = 0.4, from 0, to 1e6;
        /// What gene counts are divided by: "larger" (the larger genome's count),
        /// "one_when_small" (the same, but 1 under 20 genes) or "one".
        normaliser: Normaliser = Normaliser::Larger;
    }
}

impl CompatibilitySettings {
    #[inline]
    pub(crate) fn divisor(&self, larger: usize) -> f64 {
        match self.normaliser {
            Normaliser::One => 1.0,
            Normaliser::OneWhenSmall if larger < 20 => 1.0,
            Normaliser::Larger | Normaliser::OneWhenSmall => larger.max(1) as f64,
        }
    }
}
