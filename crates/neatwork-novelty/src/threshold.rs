//! The annealed thresholds of CMA-MAE (Fontaine and Nikolaidis, 2023).

use neatwork_core::Error as SettingError;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Fitness is held within this, so that no threshold or improvement overflows.
const LIMIT: f64 = f64::MAX / 16.0;

/// How much a cell asks of a newcomer: at first the floor, and then a little more after each one
/// that gives more. So a cell goes on rewarding good behaviours for a while after it is filled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annealing {
    /// How far a threshold moves towards a fitness above it, from 0 to 1. At 0 emitters seek only
    /// fitness, and at 1 they leave a cell as soon as it is filled.
    pub learning_rate: f64,
    /// The threshold of an empty cell. If it is not set, it lies as far below the least fitness
    /// that has held a cell as the greatest lies above that.
    pub floor: Option<f64>,
}

impl Default for Annealing {
    /// A cell asks for its elite's fitness, as in CMA-ME.
    fn default() -> Self {
        Self { learning_rate: 1.0, floor: None }
    }
}

impl Annealing {
    pub(crate) fn check(self) -> Result<(), Error> {
        let rate = self.learning_rate;
        if !(0.0..=1.0).contains(&rate) {
            return Err(
                SettingError::setting("diversity.learning_rate", rate, "from 0 to 1").into()
            );
        }
        match self.floor.filter(|floor| !floor.is_finite()) {
            Some(floor) => Err(SettingError::setting("diversity.floor", floor, "finite").into()),
            None => Ok(()),
        }
    }

    /// The floor, given the least and the greatest fitness that have held a cell.
    pub(crate) fn floor(self, held: Option<[f64; 2]>) -> f64 {
        let learnt = held.map_or(0.0, |[least, most]| 2.0 * limited(least) - limited(most));
        self.floor.map_or(learnt, limited)
    }
}

/// A weighted mean of the floor and of fitness values. The two parts are kept apart, since a learnt
/// floor moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Threshold {
    floor_weight: f64,
    earned: f64,
}

impl Threshold {
    pub const AT_FLOOR: Self = Self { floor_weight: 1.0, earned: 0.0 };

    pub fn at(fitness: f64) -> Self {
        Self { floor_weight: 0.0, earned: limited(fitness) }
    }

    /// How far `fitness` is above it.
    pub fn improvement(self, fitness: f64, floor: f64) -> f64 {
        limited(fitness) - (self.floor_weight * floor + self.earned)
    }

    /// What it becomes once `fitness` has been offered.
    pub fn raised(self, fitness: f64, floor: f64, rate: f64) -> Self {
        if self.improvement(fitness, floor) < 0.0 {
            return self;
        }
        let earned = (1.0 - rate) * self.earned + rate * limited(fitness);
        Self { floor_weight: (1.0 - rate) * self.floor_weight, earned }
    }
}

fn limited(fitness: f64) -> f64 {
    fitness.clamp(-LIMIT, LIMIT)
}
