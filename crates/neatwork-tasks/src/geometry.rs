//! Walls in the plane.

use neatwork_core::Point;
use neatwork_math::{Lanes, Mask};

/// A straight wall between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall(pub Point, pub Point);

impl Wall {
    /// The square of the distance from a point to the wall.
    #[inline(always)]
    pub fn squared_distance<L: Lanes>(self, x: L, y: L) -> L {
        let [dx, dy] = self.offset(x, y);
        dx * dx + dy * dy
    }

    /// The way from the wall's nearest point to a point.
    #[inline(always)]
    pub(crate) fn offset<L: Lanes>(self, x: L, y: L) -> [L; 2] {
        let Self([x1, y1], [x2, y2]) = self;
        let (run, rise) = (x2 - x1, y2 - y1);
        let per_length = 1.0 / (run * run + rise * rise).max(1e-12);
        let (x, y) = (x - x1, y - y1);
        let along = (x * (run * per_length) + y * (rise * per_length)).at_least(0.0).at_most(1.0);
        [x - along * run, y - along * rise]
    }

    /// Whether each has its ends on both sides of the other.
    pub fn crosses(self, other: Self) -> bool {
        let is_left = |Self(a, b): Self, [x, y]: Point| {
            (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])
        };
        is_left(self, other.0) != is_left(self, other.1)
            && is_left(other, self.0) != is_left(other, self.1)
    }
}

/// [`Wall::squared_distance`] with a wall in each lane, as x₁, y₁, x₂ and y₂.
#[inline(always)]
pub(crate) fn squared_distance<L: Lanes>([x1, y1, x2, y2]: [L; 4], x: L, y: L) -> L {
    let (run, rise, x, y) = (x2 - x1, y2 - y1, x - x1, y - y1);
    let along = ((x * run + y * rise) / (run * run + rise * rise).at_least(1e-12))
        .at_least(0.0)
        .at_most(1.0);
    let (x, y) = (x - along * run, y - along * rise);
    x * x + y * y
}

/// The nearness, or 1 / distance, at which a line from the origin meets a wall whose ends lie `a`
/// and `b` to its side: negative if that is behind, and 0 if it misses. `per_area` is 1 over the
/// ends' cross product, so one division serves every ray.
#[inline(always)]
pub(crate) fn crossing<L: Lanes>(a: L, b: L, per_area: L) -> L {
    let zero = a.splat(0.0);
    zero.below(a * b).select(zero, (b - a) * per_area)
}

#[inline]
pub(crate) fn distance([x1, y1]: Point, [x2, y2]: Point) -> f32 {
    ((x2 - x1) * (x2 - x1) + (y2 - y1) * (y2 - y1)).sqrt()
}

/// The lower and the upper corner of the box around some points.
pub(crate) fn bounding_box(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], point: Point| {
        [[0, 1].map(|i| low[i].min(point[i])), [0, 1].map(|i| high[i].max(point[i]))]
    };
    points.into_iter().fold([[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]], widen)
}
