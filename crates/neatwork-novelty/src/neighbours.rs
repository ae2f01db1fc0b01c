//! Exact nearest neighbours: a scan in lanes, and a tree for many short behaviours.

use std::collections::VecDeque;

use neatwork_math::{Kernel, Lanes, MAX_WIDTH, Mask, Simd};

use crate::{
    Measure, Metric,
    nearest::Nearest,
    tree::{self, Point, Tree},
};

/// A tree is built, or built again, once this many behaviours are outside it.
const TREE_BATCH: u64 = 2048;

/// Behaviours with consecutive serial numbers, of which the oldest can be dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// Blocks of [`MAX_WIDTH`] behaviours, each a column for every number.
    blocks: VecDeque<Vec<[f32; MAX_WIDTH]>>,
    /// The serial number of the first block's first lane, which may have been dropped.
    base: u64,
    serials: std::ops::Range<u64>,
    /// With the serial number below which it holds them all.
    tree: Option<(Tree, u64)>,
}

impl Index {
    pub fn starting_at(serial: u64) -> Self {
        Self { base: serial, serials: serial..serial, ..Self::default() }
    }

    pub fn serials(&self) -> std::ops::Range<u64> {
        self.serials.clone()
    }

    pub fn push(&mut self, behaviour: &[f32]) {
        let (block, lane) = self.place(self.serials.end);
        if block == self.blocks.len() {
            self.blocks.push_back(vec![[0.0; MAX_WIDTH]; behaviour.len()]);
        }
        self.blocks[block]
            .iter_mut()
            .zip(behaviour)
            .for_each(|(column, &value)| column[lane] = value);
        self.serials.end += 1;
    }

    pub fn drop_oldest(&mut self) {
        self.serials.start += 1;
        if self.place(self.serials.start).0 > 0 {
            self.blocks.pop_front();
            self.base += MAX_WIDTH as u64;
        }
    }

    fn place(&self, serial: u64) -> (usize, usize) {
        let offset = (serial - self.base) as usize;
        (offset / MAX_WIDTH, offset % MAX_WIDTH)
    }

    fn read(&self, serial: u64, behaviour: &mut [f32]) {
        let (block, lane) = self.place(serial);
        behaviour
            .iter_mut()
            .zip(&self.blocks[block])
            .for_each(|(value, column)| *value = column[lane]);
    }

    /// Puts everything in a tree, if that would pay. It changes speed only.
    pub fn plant(&mut self, measure: &impl Measure) {
        let outside = self.serials.end
            - self.tree.as_ref().map_or(0, |(_, end)| *end).max(self.serials.start);
        let length = self.blocks.front().map_or(0, Vec::len);
        let is_short = (1..=tree::LENGTH).contains(&length);
        let enough = TREE_BATCH.max((self.serials.end - self.serials.start) / 64);
        if is_short && measure.as_metric() == Some(Metric::Euclidean) && outside >= enough {
            let point = |serial| {
                let mut place = [0.0; tree::LENGTH];
                self.read(serial, &mut place);
                Point { place, serial }
            };
            self.tree =
                Some((Tree::new(self.serials().map(point).collect(), length), self.serials.end));
        }
    }

    /// Offers every behaviour but `skipped` to `nearest`.
    pub fn search(
        &self,
        query: &[f32],
        skipped: Option<u64>,
        measure: &impl Measure,
        nearest: &mut Nearest,
    ) {
        let Some(metric) = measure.as_metric() else {
            let mut other = vec![0.0; query.len()];
            for serial in self.serials().filter(|&serial| Some(serial) != skipped) {
                self.read(serial, &mut other);
                nearest.offer(measure.distance(query, &other).min(f32::INFINITY), serial);
            }
            return;
        };
        let mut serials = self.serials();
        if let Some((tree, end)) = &self.tree {
            tree.search(
                query,
                |serial| serial >= serials.start && Some(serial) != skipped,
                nearest,
            );
            serials.start = serials.start.max(*end);
        }
        Simd::Auto.run(Scan { index: self, serials, skipped, query, metric, nearest });
    }
}

struct Scan<'a> {
    index: &'a Index,
    serials: std::ops::Range<u64>,
    skipped: Option<u64>,
    query: &'a [f32],
    metric: Metric,
    nearest: &'a mut Nearest,
}

impl Kernel for Scan<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self { index, serials, skipped, query, metric, nearest } = self;
        let (start, _) = index.place(serials.start);
        let firsts = (index.base + (start * MAX_WIDTH) as u64..).step_by(MAX_WIDTH);
        for (block, first) in index.blocks.range(start..).zip(firsts) {
            for offset in (0..MAX_WIDTH).step_by(L::WIDTH) {
                let distances = metric.in_lanes(
                    zero,
                    query,
                    #[inline(always)]
                    |number| {
                        let mut column = zero;
                        column
                            .lanes_mut()
                            .copy_from_slice(&block[number][offset..offset + L::WIDTH]);
                        column
                    },
                );
                // Whatever is held is older, so a tie cannot get in.
                let mut near = distances.below(zero.splat(nearest.reach())).bits();
                while near != 0 {
                    let lane = near.trailing_zeros() as usize;
                    let serial = first + (offset + lane) as u64;
                    if serials.contains(&serial) && Some(serial) != skipped {
                        nearest.offer(distances.lanes()[lane], serial);
                    }
                    near &= near - 1;
                }
            }
        }
    }
}
