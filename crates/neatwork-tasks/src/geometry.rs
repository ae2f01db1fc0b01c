//! Walls in the plane.

use neatwork_core::Point;
use neatwork_math::Lanes;

/// A straight wall between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall(pub Point, pub Point);

impl Wall {
    /// The square of the distance from a point to the wall.
    #[inline(always)]
    pub fn squared_distance<L: Lanes>(self, x: L, y: L) -> L {
        let Self([x1, y1], [x2, y2]) = self;
        let (run, rise) = (x2 - x1, y2 - y1);
        let per_length = 1.0 / (run * run + rise * rise).max(1e-12);
        let (x, y) = (x - x1, y - y1);
        let along = (x * (run * per_length) + y * (rise * per_length)).at_least(0.0).at_most(1.0);
        let (x, y) = (x - along * run, y - along * rise);
        x * x + y * y
    }
}

/// The lower and the upper corner of the box around some points.
pub(crate) fn bounding_box(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], point: Point| {
        [[0, 1].map(|i| low[i].min(point[i])), [0, 1].map(|i| high[i].max(point[i]))]
    };
    points.into_iter().fold([[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]], widen)
}
