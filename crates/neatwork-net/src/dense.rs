//! Dense layers, run with a node in each lane.
//!
//! Each lane adds its own node's terms in their usual order, and exactly 0 for a link that the node
//! lacks, so no bit changes.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{Wiring, wiring::Step};

/// The most nodes in a tile. Their sums wait on each other's additions, not on the vectors' width,
/// so any target's own vectors will do.
const WIDTH: usize = 16;
/// A tile pays if it has this many links, and this many for each value that it reads.
const LEAST_LINKS: usize = 48;
const LEAST_DENSITY: usize = 3;

/// A network's dense layers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dense {
    state: State,
    tiles: Vec<Tile>,
    /// For each tile in turn and each value that it reads, its nodes' weights.
    weights: Vec<[f32; WIDTH]>,
}

/// Laying the weights out costs about two calls, so a network that runs once is spared it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Sparse,
    Unused,
    UsedOnce,
    Ready,
}

/// Neighbouring nodes of which none reads another.
#[derive(Clone, Debug)]
struct Tile {
    /// Indices into [`Wiring::steps`].
    nodes: Range<usize>,
    /// Indices into a memory's values, which span all that the nodes read.
    sources: Range<usize>,
}

impl Dense {
    pub fn of(wiring: &Wiring) -> Self {
        let mut dense = Self::default();
        dense.expire(wiring);
        if dense.state == State::Unused {
            dense.lay_out(wiring);
        }
        dense
    }

    /// Forgets the layers, since the wiring has changed.
    #[inline]
    pub fn expire(&mut self, wiring: &Wiring) {
        let may_be_dense = wiring.links.len() >= LEAST_LINKS && wiring.only_sums();
        self.state = if may_be_dense { State::Unused } else { State::Sparse };
    }

    /// Whether this call is to go through [`Dense::run`].
    #[inline]
    pub fn prepare(&mut self, wiring: &Wiring) -> bool {
        match self.state {
            State::Sparse => return false,
            State::Unused => self.state = State::UsedOnce,
            State::UsedOnce => self.lay_out(wiring),
            State::Ready => {}
        }
        self.state == State::Ready
    }

    #[cold]
    fn lay_out(&mut self, wiring: &Wiring) {
        self.tiles.clear();
        self.weights.clear();
        let (mut nodes, mut first) = (wiring.runs().map(|(_, links)| links), 0);
        while first < wiring.steps.len() {
            let tile = densest_tile(wiring, first, nodes.clone());
            let count = tile.as_ref().map_or(1, |tile| tile.nodes.len());
            if let Some(tile) = tile {
                let start = self.weights.len();
                self.weights.resize(start + tile.sources.len(), [0.0; WIDTH]);
                let rows = &mut self.weights[start..];
                for (lane, links) in nodes.clone().take(count).enumerate() {
                    for &(index, weight) in links {
                        rows[index as usize - tile.sources.start][lane] = weight;
                    }
                }
                self.tiles.push(tile);
            }
            nodes.nth(count - 1);
            first += count;
        }
        self.state = if self.tiles.is_empty() { State::Sparse } else { State::Ready };
    }

    /// Computes every node.
    #[inline(never)]
    pub fn run(&self, wiring: &Wiring, values: &mut [f32]) {
        let (mut tiles, mut weights) = (self.tiles.iter().peekable(), &self.weights[..]);
        let (mut summed, mut sums) = (0..0, [0.0; WIDTH]);
        for (index, (Step { node, .. }, links)) in wiring.runs().enumerate() {
            if let Some(Tile { nodes, sources }) = tiles.next_if(|tile| tile.nodes.start == index) {
                let own;
                (own, weights) = weights.split_at(sources.len());
                for (sum, step) in sums.iter_mut().zip(&wiring.steps[nodes.clone()]) {
                    *sum = step.node.bias;
                }
                add_terms(&mut sums, &values[sources.clone()], own);
                summed = nodes.clone();
            }
            // A missing link's weight of 0 turns an infinite value into NaN.
            let known = summed.contains(&index).then(|| sums[index - summed.start]);
            let sum = known.filter(|sum| !sum.is_nan()).unwrap_or_else(|| {
                links
                    .iter()
                    .fold(node.bias, |sum, &(from, weight)| sum + values[from as usize] * weight)
            });
            values[wiring.inputs + index] =
                node.activation.apply_with(&wiring.tables, sum * node.gain);
        }
    }
}

#[inline(never)]
fn add_terms(totals: &mut [f32; WIDTH], values: &[f32], weights: &[[f32; WIDTH]]) {
    let mut sums = *totals;
    for (value, weights) in values.iter().zip(weights) {
        for lane in 0..WIDTH {
            sums[lane] += value * weights[lane];
        }
    }
    *totals = sums;
}

/// The tile from node `first` that saves the most, if any pays. `nodes` starts there too.
fn densest_tile<'a>(
    wiring: &Wiring,
    first: usize,
    nodes: impl Iterator<Item = &'a [(u32, f32)]>,
) -> Option<Tile> {
    let (mut low, mut high, mut count) = (usize::MAX, 0, 0);
    let (mut best, mut most_saved) = (None, 0);
    for (links, last) in nodes.take(WIDTH).zip(first..) {
        let count_below = |end: usize| links.partition_point(|link| (link.0 as usize) < end);
        let reads_the_tile = count_below(wiring.inputs + first) < count_below(wiring.positions());
        if reads_the_tile {
            break;
        }
        if let (Some(start), Some(end)) = (links.first(), links.last()) {
            (low, high) = (low.min(start.0 as usize), high.max(end.0 as usize + 1));
        }
        count += links.len();
        let saved = (count + 1).saturating_sub(LEAST_DENSITY * high.saturating_sub(low));
        if count >= LEAST_LINKS && saved > most_saved {
            (best, most_saved) = (Some(Tile { nodes: first..last + 1, sources: low..high }), saved);
        }
    }
    best
}
