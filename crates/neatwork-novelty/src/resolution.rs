//! How finely a map of elites divides behaviours.

use neatwork_core::Error as SettingError;
use serde::{Deserialize, Serialize};

use crate::{Error, Grid, MAX_CENTROID_NUMBERS, MAX_CENTROIDS};

/// A grid with no more axes than this stays a grid, however fine.
const FEW_AXES: usize = 3;
/// Beyond this many cells, hardly two behaviours would share one, and so nothing would be selected.
const LARGEST_GRID: u64 = 1_000_000;
/// The centroids that take the place of such a grid.
const DEFAULT_CENTROIDS: usize = 1000;
/// With [`FEW_AXES`], a grid of this side is within the limit on cells.
const MAX_SIDE: usize = 10_000;

/// How finely a map divides behaviours.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolution {
    /// A grid with this many cells along each axis. One of more than three axes and a million cells
    /// gives way to 1,000 centroids.
    Side(usize),
    /// This many cells, each around a centroid, however many axes there are.
    Centroids(usize),
    /// A grid with its own number of cells along each axis.
    Sides(Vec<usize>),
}

/// The same number of cells along each axis.
impl From<usize> for Resolution {
    fn from(side: usize) -> Self {
        Self::Side(side)
    }
}

/// The cells along each axis in turn.
impl<const N: usize> From<[usize; N]> for Resolution {
    fn from(sides: [usize; N]) -> Self {
        Self::Sides(sides.into())
    }
}

/// The cells along each axis in turn.
impl From<Vec<usize>> for Resolution {
    fn from(sides: Vec<usize>) -> Self {
        Self::Sides(sides)
    }
}

impl Resolution {
    /// Refuses one that no behaviour could be given.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (key, value, most) = match *self {
            Self::Sides(ref sides) => {
                sides.iter().try_for_each(|&side| Self::Side(side).check())?;
                return Grid::with_sides(vec![[0.0, 1.0]; sides.len().max(1)], sides.clone())
                    .map(drop);
            }
            Self::Side(side) => ("diversity.cells", side, MAX_SIDE),
            Self::Centroids(count) => ("diversity.centroids", count, MAX_CENTROIDS),
        };
        if (1..=most).contains(&value) {
            return Ok(());
        }
        Err(SettingError::setting(key, value, format!("from 1 to {most}")).into())
    }

    /// What it comes to for so many axes, within the limits.
    pub(crate) fn for_axes(&self, axes: usize) -> Self {
        let fits = |side: usize| {
            (side as u64).checked_pow(axes as u32).is_some_and(|cells| cells <= LARGEST_GRID)
        };
        let most = MAX_CENTROID_NUMBERS / axes;
        match *self {
            Self::Side(side) if axes > FEW_AXES && !fits(side) => {
                Self::Centroids(DEFAULT_CENTROIDS.min(most))
            }
            Self::Side(_) | Self::Sides(_) => self.clone(),
            Self::Centroids(count) => Self::Centroids(count.min(most)),
        }
    }
}
