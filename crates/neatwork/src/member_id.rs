//! The name of a real-time population's member.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one life in a [`RealTime`](crate::RealTime) population.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MemberId {
    pub(crate) slot: usize,
    pub(crate) birth: u64,
}

impl MemberId {
    /// Its place in the population, which its replacement takes over.
    pub fn slot(self) -> usize {
        self.slot
    }
}

impl fmt::Display for MemberId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.birth.fmt(f)
    }
}
