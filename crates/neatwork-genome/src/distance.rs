//! Compatibility distance.

use neatwork_core::Distance;

use crate::{CompatibilitySettings, GenePool, Genome, alignment::for_each_match};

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
