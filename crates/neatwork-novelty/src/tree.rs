//! A k-d tree of short behaviours, kept in one array: a span's middle point splits the rest of it.

use crate::nearest::Nearest;

/// The longest behaviour that goes in a tree.
pub(crate) const LENGTH: usize = 3;
/// A span this short is scanned.
const LEAF: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// The behaviour, padded with zeros.
    pub place: [f32; LENGTH],
    pub serial: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    points: Vec<Point>,
    /// The behaviours' length. Splits take the axes in turn.
    axes: usize,
}

impl Tree {
    pub fn new(mut points: Vec<Point>, axes: usize) -> Self {
        arrange(&mut points, 0, axes);
        Self { points, axes }
    }

    /// Offers `nearest` every point that could get in, of those that are `wanted`.
    pub fn search(&self, query: &[f32], wanted: impl Fn(u64) -> bool, nearest: &mut Nearest) {
        let query = std::array::from_fn(|axis| query.get(axis).copied().unwrap_or(0.0));
        self.visit(&self.points, 0, query, &wanted, nearest);
    }

    fn visit(
        &self,
        span: &[Point],
        axis: usize,
        query: [f32; LENGTH],
        wanted: &impl Fn(u64) -> bool,
        nearest: &mut Nearest,
    ) {
        let offer = |point: &Point, nearest: &mut Nearest| {
            let [x, y, z] = [0, 1, 2].map(|axis| point.place[axis] - query[axis]);
            let distance = (x * x + y * y + z * z).sqrt();
            if distance <= nearest.reach() && wanted(point.serial) {
                nearest.offer(distance, point.serial);
            }
        };
        if span.len() <= LEAF {
            return span.iter().for_each(|point| offer(point, nearest));
        }
        let middle = span.len() / 2;
        let (low, high, gap) =
            (&span[..middle], &span[middle + 1..], query[axis] - span[middle].place[axis]);
        let (near, far) = if gap < 0.0 { (low, high) } else { (high, low) };
        let next = if axis + 1 == self.axes { 0 } else { axis + 1 };
        self.visit(near, next, query, wanted, nearest);
        // Rounded as a distance is, so that no distance beyond the split can be less.
        if (gap * gap).sqrt() <= nearest.reach() {
            offer(&span[middle], nearest);
            self.visit(far, next, query, wanted, nearest);
        }
    }
}

fn arrange(span: &mut [Point], axis: usize, axes: usize) {
    if span.len() > LEAF {
        let by_axis = |a: &Point, b: &Point| a.place[axis].total_cmp(&b.place[axis]);
        let (low, _, high) = span.select_nth_unstable_by(span.len() / 2, by_axis);
        [low, high].into_iter().for_each(|half| arrange(half, (axis + 1) % axes, axes));
    }
}
