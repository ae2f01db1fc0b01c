//! A quick lower bound on how two genomes differ.

use crate::Innovation;

/// A set of innovation numbers, folded into 128 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fingerprint([u64; 2]);

impl Fingerprint {
    pub fn of(innovations: impl Iterator<Item = Innovation>) -> Self {
        let mut fingerprint = Self::default();
        innovations.for_each(|innovation| fingerprint.add(innovation));
        fingerprint
    }

    pub fn add(&mut self, Innovation(number): Innovation) {
        self.0[(number / 64 % 2) as usize] ^= 1 << (number % 64);
    }

    /// At least this many numbers are in one set only, since those in both cancel.
    #[inline]
    pub fn least_unmatched(self, other: Self) -> usize {
        ((self.0[0] ^ other.0[0]).count_ones() + (self.0[1] ^ other.0[1]).count_ones()) as usize
    }
}
