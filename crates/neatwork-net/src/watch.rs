//! Recording the range of each input while a network runs.

use alloc::sync::Arc;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

use neatwork_core::{InputRange, InputStats};

/// The record of a [watched](crate::Network::watch) network's inputs, which its copies share.
#[derive(Clone, Debug)]
pub struct InputWatch(Arc<[Extremes]>);

/// The [`order_key`]s of one input's least and greatest value.
#[derive(Debug)]
struct Extremes {
    low: AtomicI32,
    high: AtomicI32,
}

/// Maps a float's bits to an integer that sorts as the float does, and back again.
#[inline]
fn order_key(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl InputWatch {
    pub(crate) fn new(inputs: usize) -> Self {
        let unseen = |_| Extremes { low: i32::MAX.into(), high: i32::MIN.into() };
        Self((0..inputs).map(unseen).collect())
    }

    /// What has been recorded so far.
    pub fn stats(&self) -> InputStats {
        let value = |key: i32| f32::from_bits(order_key(key).cast_unsigned());
        let range = |extremes: &Extremes| {
            let (low, high) = (extremes.low.load(Relaxed), extremes.high.load(Relaxed));
            (low <= high).then(|| InputRange { low: value(low), high: value(high) })
        };
        InputStats { ranges: self.0.iter().map(range).collect() }
    }

    /// Out of line, so that an unwatched network pays for one branch only.
    #[inline(never)]
    pub(crate) fn record(&self, row: impl Iterator<Item = f32>) {
        for (Extremes { low, high }, value) in self.0.iter().zip(row) {
            // Most values set no record, and a load is far cheaper than an atomic update.
            let key = order_key(value.to_bits().cast_signed());
            if key < low.load(Relaxed) && value.is_finite() {
                low.fetch_min(key, Relaxed);
            }
            if key > high.load(Relaxed) && value.is_finite() {
                high.fetch_max(key, Relaxed);
            }
        }
    }
}
