//! Distances between behaviours.

use neatwork_math::Lanes;
use serde::{Deserialize, Serialize};

/// A distance between behaviours of one length. Any `Fn(&[f32], &[f32]) -> f32` is one.
pub trait Measure {
    /// The distance. NaN counts as infinitely far.
    fn distance(&self, a: &[f32], b: &[f32]) -> f32;

    /// The built-in metric that this is, which unlocks the fast searches.
    fn as_metric(&self) -> Option<Metric> {
        None
    }
}

impl<F: Fn(&[f32], &[f32]) -> f32> Measure for F {
    fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        self(a, b)
    }
}

/// The built-in distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// The straight-line distance.
    Euclidean,
    /// For lists of x, y points: the sum of the distances between corresponding points.
    PointWise,
}

impl Metric {
    /// The distance from `query` to the behaviour in each lane, whose numbers `column` gives.
    #[inline(always)]
    pub(crate) fn in_lanes<L: Lanes>(
        self,
        zero: L,
        query: &[f32],
        column: impl Fn(usize) -> L,
    ) -> L {
        let point = if self == Self::Euclidean { query.len().max(1) } else { 2 };
        let (mut total, mut index) = (zero, 0);
        for coordinates in query.chunks(point) {
            let mut squares = zero;
            for &coordinate in coordinates {
                let gap = column(index) - coordinate;
                squares = squares + gap * gap;
                index += 1;
            }
            total = total + squares.sqrt();
        }
        total
    }
}

impl Measure for Metric {
    fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        self.in_lanes(0.0, a, |index| b[index])
    }

    fn as_metric(&self) -> Option<Metric> {
        Some(*self)
    }
}
