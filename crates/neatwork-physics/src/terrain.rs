//! The ground.

use neatwork_core::Seed;

use crate::error::{Error, check};

const MAX_HEIGHT: f32 = 10_000.0;

/// A row of cells from x = 0, each as wide as [`cell_width`](crate::WorldSettings::cell_width) and
/// with a straight top. Where neighbours' heights differ there is a wall. Beyond the ends it is level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    cells: Vec<[f32; 2]>,
}

impl Terrain {
    /// Level ground at a height of 0.
    pub fn flat() -> Self {
        Self::default()
    }

    /// Ground with these heights at the left and right of each cell.
    pub fn from_cells(cells: impl IntoIterator<Item = [f32; 2]>) -> Result<Self, Error> {
        let cells = Vec::from_iter(cells);
        let check = |&height| check("a terrain's height", height, [-MAX_HEIGHT, MAX_HEIGHT]);
        cells.iter().flatten().try_for_each(check).map(|()| Self { cells })
    }

    /// Ground without walls, with these heights at the cells' edges.
    pub fn from_heights(heights: &[f32]) -> Result<Self, Error> {
        let rights = heights.iter().skip(1).chain(heights.last());
        Self::from_cells(heights.iter().zip(rights).map(|(&left, &right)| [left, right]))
    }

    /// Rolling hills of 1,000 cells, of which the first ten are level. From one cell to the next,
    /// the rise changes by up to `roughness`, which is held within ±1.
    pub fn hills(seed: Seed, roughness: f32) -> Self {
        let (mut rng, mut rise, mut left) = (seed.rng(), 0.0, 0.0);
        let roughness = crate::vector::held(roughness, 1.0);
        let cell = |index| {
            rise = if index < 10 { 0.0 } else { 0.8 * rise - 0.02 * left + rng.within(roughness) };
            let right = left + rise;
            [std::mem::replace(&mut left, right), right]
        };
        Self { cells: (0..1000).map(cell).collect() }
    }

    /// The heights at the left and right of each cell.
    pub fn cells(&self) -> &[[f32; 2]] {
        &self.cells
    }

    /// The same for any cell, beyond the ends too.
    #[inline]
    pub(crate) fn cell(&self, index: i64) -> [f32; 2] {
        match (usize::try_from(index), &self.cells[..]) {
            (_, []) => [0.0; 2],
            (Err(_), [[first, _], ..]) => [*first; 2],
            (Ok(index), [.., [_, last]]) => self.cells.get(index).map_or([*last; 2], |cell| *cell),
        }
    }
}
