//! One episode in each lane, whether the physics runs in lanes or one episode at a time.

use neatwork_core::{Evaluation, Seed, Setup};
use neatwork_math::Lanes;
use neatwork_net::{Memory, Wiring};

/// The most episodes that one thread plays at once. They fill several vectors, or blocks, so that none
/// waits for its own last result.
pub const LANES: usize = 64;

/// Some of the [`LANES`], which are numbered block after block.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LaneSet(u64);

impl LaneSet {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    #[inline]
    pub fn remove(&mut self, lane: usize) {
        self.0 &= !(1 << lane);
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Those that are not in `other`.
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The first lane that it lacks.
    #[inline]
    pub fn first_gap(self) -> Option<usize> {
        Some(self.0.trailing_ones() as usize).filter(|&lane| lane < LANES)
    }

    #[inline]
    pub fn last(self) -> Option<usize> {
        self.0.checked_ilog2().map(|lane| lane as usize)
    }

    /// The blocks up to the last one that it has a lane in.
    #[inline]
    pub fn blocks<L: Lanes>(self) -> usize {
        self.last().map_or(0, |lane| lane / L::WIDTH + 1)
    }

    /// Its lanes in one block, as the bits of a mask.
    #[inline]
    pub fn bits_in<L: Lanes>(self, block: usize) -> u32 {
        (self.0 >> (block * L::WIDTH)) as u32 & ((1 << L::WIDTH) - 1)
    }

    #[inline]
    pub fn insert_bits<L: Lanes>(&mut self, block: usize, bits: u32) {
        self.0 |= u64::from(bits) << (block * L::WIDTH);
    }

    /// Lowest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
            self.0 &= self.0.wrapping_sub(1);
            lane
        })
    }
}

/// A lane's block, and its place in that.
#[inline]
pub(crate) fn locate<L: Lanes>(lane: usize) -> (usize, usize) {
    (lane / L::WIDTH, lane % L::WIDTH)
}

/// The episodes in play. Inputs and outputs lie block after block, up to the last active lane's.
pub(crate) trait World<L> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>);
    fn observe(&mut self, active: LaneSet, inputs: &mut [L]);
    /// Returns the active lanes whose episode has ended.
    fn step(&mut self, active: LaneSet, outputs: &[L]) -> LaneSet;
    /// Moves an episode to an idle lane.
    fn shift(&mut self, from: usize, to: usize);
    /// Plays one lane's episode to its end, or for `most` actions, and returns how many it took.
    fn play_alone(&mut self, lane: usize, network: (Wiring, Memory), most: u64) -> u64;
    fn score(&mut self, lane: usize, steps: u64) -> Evaluation;
}
