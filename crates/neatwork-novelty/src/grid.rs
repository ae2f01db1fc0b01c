//! Equal cells over a box of behaviours.

use neatwork_core::{BehaviourError, Error as SettingError};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_VALUE};

const MAX_CELLS: u64 = 1 << 40;
/// A learnt bound lies this share of its axis beyond the behaviour that moved it. More would leave
/// the outer cells empty, and less would move the cells more often, which costs elites.
const MARGIN: f32 = 1.0 / 32.0;

/// Equal cells over a box. Behaviours outside it fall in the nearest cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Vec<[f32; 2]>, usize)", into = "(Vec<[f32; 2]>, usize)")]
pub struct Grid {
    bounds: Vec<[f32; 2]>,
    side: usize,
}

impl Grid {
    /// A grid with `side` cells between each pair of `bounds`.
    pub fn new(bounds: Vec<[f32; 2]>, side: usize) -> Result<Self, Error> {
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
        let cells =
            bounds.len().try_into().ok().and_then(|length| (side as u64).checked_pow(length));
        if !cells.is_some_and(|cells| (1..=MAX_CELLS).contains(&cells)) {
            return Err(SettingError::setting(
                "diversity.cells",
                side,
                "at least 1, and give at most 2^40 cells in all",
            )
            .into());
        }
        Ok(Self { bounds, side })
    }

    /// The least and greatest value along each axis.
    pub fn bounds(&self) -> &[[f32; 2]] {
        &self.bounds
    }

    /// The cells along each axis.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The cells in all.
    pub fn cells(&self) -> u64 {
        (self.side as u64).pow(self.bounds.len() as u32)
    }

    /// The number of a behaviour's cell, in which the first axis varies fastest.
    pub fn cell(&self, behaviour: &[f32]) -> Result<u64, Error> {
        BehaviourError::check(behaviour, Some(self.bounds.len()))?;
        let side = self.side as u64;
        Ok(behaviour.iter().zip(&self.bounds).rev().fold(0, |cell, (&value, &[low, high])| {
            cell * side + (((value - low) / (high - low) * side as f32) as u64).min(side - 1)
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

    /// The narrowest bounds that hold one checked behaviour.
    pub(crate) fn bounds_around(behaviour: &[f32]) -> Vec<[f32; 2]> {
        let around = |value: &f32| [value.next_down(), value.next_up()].map(allowed);
        behaviour.iter().map(around).collect()
    }

    /// Moves each bound that a checked behaviour lies beyond, and says whether any moved.
    pub(crate) fn widen(&mut self, behaviours: &[&[f32]]) -> bool {
        let mut has_moved = false;
        for (axis, [low, high]) in self.bounds.iter_mut().enumerate() {
            let values = behaviours.iter().map(|behaviour| behaviour[axis]);
            let (least, most) = (values.clone().fold(*low, f32::min), values.fold(*high, f32::max));
            let margin = MARGIN * (most - least);
            if least < *low {
                (*low, has_moved) = (allowed(least - margin), true);
            }
            if most > *high {
                (*high, has_moved) = (allowed(most + margin), true);
            }
        }
        has_moved
    }
}

fn allowed(value: f32) -> f32 {
    value.clamp(-MAX_VALUE, MAX_VALUE)
}

impl TryFrom<(Vec<[f32; 2]>, usize)> for Grid {
    type Error = Error;

    fn try_from((bounds, side): (Vec<[f32; 2]>, usize)) -> Result<Self, Error> {
        Self::new(bounds, side)
    }
}

impl From<Grid> for (Vec<[f32; 2]>, usize) {
    fn from(grid: Grid) -> Self {
        (grid.bounds, grid.side)
    }
}
