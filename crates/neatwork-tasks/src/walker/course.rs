//! The walker's ground, drawn by the rules of Gymnasium's.

use neatwork_core::{Draws, rand::Rng};
use neatwork_physics::Terrain;

pub(super) const CELL: f32 = 14.0 / 30.0;
/// The height at the start, to which the grass tends back.
pub(super) const LEVEL: f32 = 10.0 / 3.0;
const CELLS: usize = 199;
const LEVEL_CELLS: usize = 20;
const PIT_DEPTH: f32 = 4.0 * CELL;
const STAIR_CELLS: usize = 4;

/// The kind of ground that a [`Walker`](super::Walker) must cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// Gently uneven grass, as in BipedalWalker-v3.
    Normal,
    /// Grass between stumps, stairs and pits, as in BipedalWalkerHardcore-v3.
    Hardcore,
}

/// A line through a height at each cell's edge, and level blocks that stand above it.
struct Ground {
    heights: Vec<f32>,
    /// Each block's cells, and the height of its top.
    blocks: Vec<(std::ops::Range<usize>, f32)>,
    height: f32,
    rise: f32,
}

impl Course {
    /// Random ground of this kind.
    pub fn terrain(self, rng: &mut impl Rng) -> Terrain {
        let mut ground = Ground {
            heights: vec![LEVEL; LEVEL_CELLS],
            blocks: Vec::new(),
            height: LEVEL,
            rise: 0.0,
        };
        while ground.heights.len() <= CELLS {
            match (self, rng.index(3)) {
                (Self::Normal, _) => {}
                (Self::Hardcore, 0) => ground.stump(1 + rng.index(2)),
                (Self::Hardcore, 1) => ground.stairs(3 + rng.index(2), rng.chance(0.5)),
                (Self::Hardcore, _) => ground.pit(3 + rng.index(2)),
            }
            ground.grass(5 + rng.index(5), rng);
        }
        let mut cells = Vec::from_iter(ground.heights.windows(2).map(|pair| [pair[0], pair[1]]));
        for (span, top) in ground.blocks {
            cells[span].iter_mut().flatten().for_each(|height| *height = height.max(top));
        }
        Terrain::from_cells(cells.into_iter().take(CELLS)).expect("the heights are a few metres")
    }
}

impl Ground {
    /// Its first cell is level.
    fn grass(&mut self, length: usize, rng: &mut impl Rng) {
        self.heights.push(self.height);
        for _ in 1..length {
            let way_back = f32::from(i8::from(self.height < LEVEL) - i8::from(self.height > LEVEL));
            self.rise = 0.8 * self.rise + 0.01 * way_back + rng.within(1.0 / 30.0);
            self.height += self.rise;
            self.heights.push(self.height);
        }
    }

    fn block(&mut self, offset: usize, length: usize, top: f32) {
        let start = self.heights.len() + offset;
        self.blocks.push((start..start + length, top));
    }

    fn stump(&mut self, size: usize) {
        self.block(0, size, self.height + size as f32 * CELL);
        self.heights.extend(std::iter::repeat_n(self.height, size));
    }

    /// The line runs a cell behind the steps, so going up it shows above them as ramps.
    fn stairs(&mut self, steps: usize, is_up: bool) {
        let (start, way) = (self.height, if is_up { 1.0 } else { -1.0 });
        for step in 0..steps {
            self.block(step * STAIR_CELLS, STAIR_CELLS, start + way * step as f32 * CELL);
        }
        self.heights.push(start);
        for cell in 1..steps * STAIR_CELLS {
            self.height = start + way * (cell as f32 - way) / STAIR_CELLS as f32 * CELL;
            self.heights.push(self.height);
        }
    }

    /// A block at each side makes its walls upright.
    fn pit(&mut self, span: usize) {
        self.block(0, 1, self.height);
        self.block(span, 1, self.height);
        self.heights.push(self.height);
        self.heights.extend(std::iter::repeat_n(self.height - PIT_DEPTH, span));
        self.heights.push(self.height);
    }
}
