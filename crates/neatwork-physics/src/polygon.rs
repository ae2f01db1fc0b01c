//! The measures of a convex polygon.

use crate::vector::Vector;

/// A convex polygon, anticlockwise.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    pub corners: Vec<Vector>,
    /// The outward normal of the side that follows each corner.
    pub normals: Vec<Vector>,
    pub area: f32,
    pub centroid: Vector,
    /// The moment of inertia about the centroid, for a mass of 1.
    pub inertia: f32,
}

impl Polygon {
    /// `None` unless the corners go once round a convex area.
    pub fn new(mut corners: Vec<Vector>) -> Option<Self> {
        let first = *corners.first()?;
        let sides = |corners: &[Vector]| {
            Vec::from_iter(corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)))
        };
        let doubled_area = |&(a, b): &(Vector, Vector)| (a - first).cross(b - first);
        if sides(&corners).iter().map(doubled_area).sum::<f32>() < 0.0 {
            corners.reverse();
        }
        let sides = sides(&corners);
        // Each side makes a triangle with the first corner.
        let (mut area, mut moment, mut second_moment) = (0.0, Vector::default(), 0.0);
        for side in &sides {
            let (part, a, b) = (doubled_area(side) / 2.0, side.0 - first, side.1 - first);
            area += part;
            moment = moment + (a + b) * (part / 3.0);
            second_moment += part * (a.dot(a) + a.dot(b) + b.dot(b)) / 6.0;
        }
        let centre = moment * (1.0 / area);
        let outward = |&(a, b): &(Vector, Vector)| {
            Vector { x: b.y - a.y, y: a.x - b.x } * (1.0 / (b - a).length())
        };
        let normals = Vec::from_iter(sides.iter().map(outward));
        let is_behind = |(&start, normal): (&Vector, &Vector)| {
            corners.iter().all(|&corner| normal.dot(corner - start) <= 1e-4 * area.sqrt())
        };
        let is_convex = area > 0.0 && corners.iter().zip(&normals).all(is_behind);
        let inertia = second_moment / area - centre.dot(centre);
        is_convex.then_some(Self { corners, normals, area, centroid: first + centre, inertia })
    }

    /// The distance from the origin to the farthest corner.
    pub fn radius(&self) -> f32 {
        self.corners.iter().map(|corner| corner.length()).fold(0.0, f32::max)
    }
}
