//! The smallest processors have no atomics of 64 bits. They run networks, but cannot record their inputs.

use neatwork_core::InputStats;

/// The record of a watched network's inputs, which on this processor stays empty.
#[derive(Clone, Debug)]
pub struct InputWatch(());

impl InputWatch {
    pub(crate) fn new(_inputs: usize, _weights: impl Iterator<Item = f32>) -> Self {
        Self(())
    }

    /// No ranges.
    pub fn stats(&self) -> InputStats {
        InputStats::default()
    }

    pub(crate) fn record(&self, _row: impl Iterator<Item = f32>) {}
}
