//! What is known of the values that a network was given.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// The least and greatest finite value of one input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputRange {
    /// The least.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

impl InputRange {
    /// The smallest range that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The inputs that a network saw while it was scored, from which a search learns their units.
///
/// Ranges do not depend on the order of the rows, as sums of floats would, so they are the same
/// however copies of the network were shared among threads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputStats {
    /// One for each input; `None` if it had no finite value.
    pub ranges: Vec<Option<InputRange>>,
}

impl InputStats {
    /// Takes in what another recording saw.
    pub fn merge(&mut self, other: &Self) {
        self.ranges.resize(self.ranges.len().max(other.ranges.len()), None);
        for (own, other) in self.ranges.iter_mut().zip(&other.ranges) {
            if let Some(other) = *other {
                *own = Some(own.map_or(other, |own| own.union(other)));
            }
        }
    }
}
