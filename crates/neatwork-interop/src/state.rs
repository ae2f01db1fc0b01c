//! What an exported network remembers between calls.

use std::collections::BTreeSet;

use neatwork::net::{Timing, Wiring};

/// A remembered value of at most this size is read as 0, as in `neatwork-net`.
pub const FORGOTTEN: f32 = 1e-18;

/// The positions that delayed links read, in order. Each has a slot in the state.
pub struct State(pub Vec<usize>);

impl State {
    pub fn of(wiring: &Wiring) -> Self {
        let sources = wiring.nodes().flat_map(|(_, links)| links).map(|link| link.source);
        let delayed = sources.filter(|source| source.timing == Timing::Delayed);
        Self(BTreeSet::from_iter(delayed.map(|source| source.from)).into_iter().collect())
    }

    pub fn slot(&self, position: usize) -> usize {
        self.0.partition_point(|&other| other < position)
    }
}
