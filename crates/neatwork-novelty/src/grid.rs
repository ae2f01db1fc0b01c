//! Equal cells over a box of behaviours.

use neatwork_core::{BehaviourError, Error as SettingError};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_VALUE, extremes::Extremes};

const MAX_CELLS: u64 = 1 << 40;

/// Equal cells over a box. Behaviours outside it fall in the nearest cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Grid {
    bounds: Vec<[f32; 2]>,
    sides: Vec<usize>,
}

/// The bounds, the longest side, and each axis's own, which the first versions lack.
#[derive(Serialize, Deserialize)]
struct Stored(Vec<[f32; 2]>, usize, #[serde(default)] Vec<usize>);

impl Grid {
    /// A grid with `side` cells between each pair of `bounds`.
    pub fn new(bounds: Vec<[f32; 2]>, side: usize) -> Result<Self, Error> {
        let sides = vec![side; bounds.len()];
        Self::with_sides(bounds, sides)
    }

    /// A grid with its own number of cells between each pair of `bounds`.
    pub fn with_sides(bounds: Vec<[f32; 2]>, sides: Vec<usize>) -> Result<Self, Error> {
        if bounds.is_empty()
            || !bounds
                .iter()
                .all(|&[low, high]| -MAX_VALUE <= low && low < high && high <= MAX_VALUE)
        {
            let allowed =
                "a [low, high] pair for each number of a behaviour, such as [[0, 1], [-5, 5]]";
            return Err(
                SettingError::setting("diversity.bounds", format!("{bounds:?}"), allowed).into()
            );
        }
        let refuse = |allowed: String| {
            Err(SettingError::setting("diversity.cells", format!("{sides:?}"), allowed).into())
        };
        if sides.len() != bounds.len() {
            return refuse(format!("one count, or one for each of the {} axes", bounds.len()));
        }
        if !cells_of(&sides).is_some_and(|cells| (1..=MAX_CELLS).contains(&cells)) {
            return refuse("at least 1, and give at most 2^40 cells in all".into());
        }
        Ok(Self { bounds, sides })
    }

    /// The least and greatest value along each axis.
    pub fn bounds(&self) -> &[[f32; 2]] {
        &self.bounds
    }

    /// The cells along each axis.
    pub fn sides(&self) -> &[usize] {
        &self.sides
    }

    /// The cells along the axis that has most.
    pub fn side(&self) -> usize {
        self.sides.iter().copied().fold(0, usize::max)
    }

    /// The cells in all.
    pub fn cells(&self) -> u64 {
        self.sides.iter().map(|&side| side as u64).product()
    }

    /// The number of a behaviour's cell, in which the first axis varies fastest.
    pub fn cell(&self, behaviour: &[f32]) -> Result<u64, Error> {
        BehaviourError::check(behaviour, Some(self.bounds.len()))?;
        let axes = behaviour.iter().zip(&self.bounds).zip(&self.sides);
        Ok(axes.rev().fold(0, |cell, ((&value, &[low, high]), &side)| {
            let along = ((value - low) / (high - low) * side as f32) as u64;
            cell * side as u64 + along.min(side as u64 - 1)
        }))
    }

    /// Whether a behaviour is within the bounds.
    pub fn contains(&self, behaviour: &[f32]) -> bool {
        behaviour.iter().zip(&self.bounds).all(|(value, &[low, high])| (low..=high).contains(value))
    }

    /// Where a behaviour lies along each axis, from 0 to 1.
    pub(crate) fn shares(&self, behaviour: &[f32]) -> Vec<f32> {
        let share = |(value, [low, high]): (&f32, &[f32; 2])| (value - low) / (high - low);
        behaviour.iter().zip(&self.bounds).map(|axis| share(axis).clamp(0.0, 1.0)).collect()
    }

    /// The grid with bounds that fit each axis's extremes, unless its own do.
    pub(crate) fn fitted(&self, extremes: &[Extremes]) -> Option<Self> {
        let bounds = extremes.iter().zip(&self.bounds).map(|(axis, &bounds)| axis.fit(bounds));
        let have_moved = bounds.clone().ne(self.bounds.iter().copied());
        have_moved.then(|| Self { bounds: bounds.collect(), sides: self.sides.clone() })
    }
}

/// The product of the sides, unless it overflows.
fn cells_of(sides: &[usize]) -> Option<u64> {
    sides.iter().try_fold(1u64, |cells, &side| cells.checked_mul(side as u64))
}

impl TryFrom<Stored> for Grid {
    type Error = Error;

    fn try_from(Stored(bounds, side, sides): Stored) -> Result<Self, Error> {
        if sides.is_empty() { Self::new(bounds, side) } else { Self::with_sides(bounds, sides) }
    }
}

impl From<Grid> for Stored {
    fn from(grid: Grid) -> Self {
        let side = grid.side();
        Self(grid.bounds, side, grid.sides)
    }
}
