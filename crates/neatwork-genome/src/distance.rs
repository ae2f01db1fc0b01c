//! Compatibility distance.

use neatwork_core::{Distance, settings};
use serde::{Deserialize, Serialize};

use crate::{GenePool, Genome, alignment::for_each_match};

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

/// The terms of the distance between two genomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// E: genes later than all of the other genome's.
    pub excess: usize,
    /// D: the other genes that only one has.
    pub disjoint: usize,
    /// W: the mean weight gap of matching genes, or 0 if there are none.
    pub weight_gap: f64,
    /// The larger genome's gene count.
    pub larger: usize,
}

impl Genome {
    /// The compatibility distance, with the pool's [coefficients](GenePool::compatibility).
    #[inline]
    pub fn distance(&self, other: &Self, pool: &GenePool) -> f64 {
        pool.compatibility().distance(self, other)
    }

    /// How it differs from `other`.
    #[inline]
    pub fn difference(&self, other: &Self) -> Difference {
        let (a, b) = (&self.weights[..self.switches.len()], &other.weights[..other.switches.len()]);
        let (mut matching, mut gap) = (0, 0.0);
        let excess = for_each_match(&self.structure, &other.structure, |i, j| {
            matching += 1;
            gap += (f64::from(a[i]) - f64::from(b[j])).abs();
        });
        Difference {
            excess,
            disjoint: a.len() + b.len() - 2 * matching - excess,
            weight_gap: gap / matching.max(1) as f64,
            larger: a.len().max(b.len()),
        }
    }
}

impl CompatibilitySettings {
    /// The distance between two genomes.
    #[inline]
    pub fn distance(&self, a: &Genome, b: &Genome) -> f64 {
        let Difference { excess, disjoint, weight_gap, larger } = a.difference(b);
        (self.excess * excess as f64 + self.disjoint * disjoint as f64) / self.divisor(larger)
            + self.weight * weight_gap
    }

    #[inline]
    fn divisor(&self, larger: usize) -> f64 {
        match self.normaliser {
            Normaliser::One => 1.0,
            Normaliser::OneWhenSmall if larger < 20 => 1.0,
            Normaliser::Larger | Normaliser::OneWhenSmall => larger.max(1) as f64,
        }
    }
}

impl Distance for Genome {
    #[inline]
    fn distance(&self, other: &Self, pool: &GenePool) -> f64 {
        self.distance(other, pool)
    }

    #[inline]
    fn is_near(&self, other: &Self, pool: &GenePool, threshold: f64) -> bool {
        // The genes that cannot match often settle it without an alignment.
        let (terms, a, b) = (pool.compatibility(), self.switches.len(), other.switches.len());
        let unmatched = self
            .structure
            .fingerprint
            .least_unmatched(other.structure.fingerprint)
            .max(a.abs_diff(b));
        let least = terms.excess.min(terms.disjoint) * unmatched as f64 / terms.divisor(a.max(b));
        least < threshold && terms.distance(self, other) < threshold
    }
}
