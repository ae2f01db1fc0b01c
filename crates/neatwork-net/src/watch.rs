//! Recording a network's inputs while it runs: the range of each, and a sample of the rows.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

use neatwork_core::{InputRange, InputStats};

/// A sample has up to this many rows, and fewer if they would hold more than this many numbers.
const MOST_ROWS: usize = 32;
const MOST_NUMBERS: usize = 1 << 15;
const EMPTY: u64 = u64::MAX;

/// The record of a [watched](crate::Network::watch) network's inputs, which its copies share.
#[derive(Clone, Debug)]
pub struct InputWatch(Arc<Record>);

/// A row's hash picks its place in the sample, and each place keeps the row of least hash. So the
/// sample does not depend on the order of the rows.
#[derive(Debug)]
struct Record {
    extremes: Box<[Extremes]>,
    /// Row after row, each value's bits below those of its row's hash.
    sample: Box<[AtomicU64]>,
    places: usize,
    salt: u64,
}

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

#[inline]
fn hash(state: u64, value: f32) -> u64 {
    (state.rotate_left(29) ^ u64::from(value.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl InputWatch {
    /// Networks with other `weights` sample other rows of the same data.
    pub(crate) fn new(inputs: usize, weights: impl Iterator<Item = f32>) -> Self {
        let unseen = |_| Extremes { low: i32::MAX.into(), high: i32::MIN.into() };
        let places = (MOST_NUMBERS / inputs.max(1)).clamp(1, MOST_ROWS);
        Self(Arc::new(Record {
            extremes: (0..inputs).map(unseen).collect(),
            sample: (0..places * inputs).map(|_| EMPTY.into()).collect(),
            places,
            salt: weights.fold(1, hash),
        }))
    }

    /// What has been recorded so far.
    pub fn stats(&self) -> InputStats {
        let Record { extremes, sample, .. } = &*self.0;
        let value = |key: i32| f32::from_bits(order_key(key).cast_unsigned());
        let range = |extremes: &Extremes| {
            let (low, high) = (extremes.low.load(Relaxed), extremes.high.load(Relaxed));
            (low <= high).then(|| InputRange { low: value(low), high: value(high) })
        };
        let row = |row: &[AtomicU64]| {
            Vec::from_iter(row.iter().map(|entry| f32::from_bits(entry.load(Relaxed) as u32)))
        };
        let rows = sample.chunks(extremes.len().max(1)).filter(|row| row[0].load(Relaxed) != EMPTY);
        InputStats { ranges: extremes.iter().map(range).collect(), rows: rows.map(row).collect() }
    }

    /// Out of line, so that an unwatched network pays for one branch only.
    #[inline(never)]
    pub(crate) fn record(&self, row: impl Iterator<Item = f32> + Clone) {
        let Record { extremes, sample, places, salt } = &*self.0;
        let mut state = *salt;
        for (Extremes { low, high }, value) in extremes.iter().zip(row.clone()) {
            state = hash(state, value);
            // Most values set no record, and a load is far cheaper than an atomic update.
            let key = order_key(value.to_bits().cast_signed());
            if key < low.load(Relaxed) && value.is_finite() {
                low.fetch_min(key, Relaxed);
            }
            if key > high.load(Relaxed) && value.is_finite() {
                high.fetch_max(key, Relaxed);
            }
        }
        let state = hash(state, 0.0);
        let (place, rank) = (((state >> 48) as usize * places) >> 16, state << 16 >> 32);
        let kept = &sample[place * extremes.len()..][..extremes.len()];
        if kept.first().is_some_and(|first| rank <= first.load(Relaxed) >> 32) {
            for (entry, value) in kept.iter().zip(row) {
                let value = if value.is_finite() { value } else { f32::MAX };
                let new = rank << 32 | u64::from(value.to_bits());
                if new < entry.load(Relaxed) {
                    entry.fetch_min(new, Relaxed);
                }
            }
        }
    }
}
