//! How finely a map of elites divides behaviours.

use neatwork_core::Error as SettingError;
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_CENTROID_NUMBERS, MAX_CENTROIDS};

/// A grid with no more axes than this stays a grid, however fine.
const FEW_AXES: usize = 3;
/// Beyond this many cells, hardly two behaviours would share one, and so nothing would be selected.
const LARGEST_GRID: u64 = 1_000_000;
/// The centroids that take the place of such a grid.
const DEFAULT_CENTROIDS: usize = 1000;
/// With [`FEW_AXES`], a grid of this side is within the limit on cells.
const MAX_SIDE: usize = 10_000;

/// How finely a map divides behaviours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolution {
    /// A grid with this many cells along each axis. One of more than three axes and a million cells
    /// gives way to 1,000 centroids.
    Side(usize),
    /// This many cells, each around a centroid, however many axes there are.
    Centroids(usize),
}

impl Resolution {
    /// Refuses one that no behaviour could be given.
    pub(crate) fn check(self) -> Result<(), Error> {
        let (key, value, most) = match self {
            Self::Side(side) => ("diversity.cells", side, MAX_SIDE),
            Self::Centroids(count) => ("diversity.centroids", count, MAX_CENTROIDS),
        };
        if (1..=most).contains(&value) {
            return Ok(());
        }
        Err(SettingError::setting(key, value, format!("from 1 to {most}")).into())
    }

    /// What it comes to for so many axes, within the limits.
    pub(crate) fn for_axes(self, axes: usize) -> Self {
        let fits = |side: usize| {
            (side as u64).checked_pow(axes as u32).is_some_and(|cells| cells <= LARGEST_GRID)
        };
        let most = MAX_CENTROID_NUMBERS / axes;
        match self {
            Self::Side(side) if axes <= FEW_AXES || fits(side) => self,
            Self::Side(_) => Self::Centroids(DEFAULT_CENTROIDS.min(most)),
            Self::Centroids(count) => Self::Centroids(count.min(most)),
        }
    }
}
