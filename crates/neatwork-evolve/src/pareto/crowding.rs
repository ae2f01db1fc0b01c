//! How much room each point of a front has, and which to drop when there are too many.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::sorting::comparable;

/// For each point, the gap between its two neighbours as a share of the finite range, summed over
/// the objectives. It is infinite at the ends of an objective, unless all are equal in it. Points
/// with NaN, or of another length than the rest, get 0.
///
/// ```
/// let front = [[0.0, 4.0], [1.0, 2.0], [3.0, 1.0], [4.0, 0.0]];
/// let distances = neatwork_evolve::crowding_distances(&front);
/// assert_eq!(distances, [f64::INFINITY, 1.5, 1.25, f64::INFINITY]);
/// ```
pub fn crowding_distances(points: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let mut distances = vec![0.0; points.len()];
    for (index, distance) in least_crowded(points, &comparable(points), usize::MAX) {
        distances[index] = distance;
    }
    distances
}

/// At most `most` of the points at `indices`, in that order, each with its crowding distance.
///
/// They are dropped one at a time (Kukkonen and Deb, 2006). Dropping all the most crowded at once
/// would take both of a close pair, and leave a hole.
pub(super) fn least_crowded(
    points: &[impl AsRef<[f64]>],
    indices: &[usize],
    most: usize,
) -> Vec<(usize, f64)> {
    let Some(&first) = indices.first() else { return Vec::new() };
    let values = |objective| indices.iter().map(|&i| points[i].as_ref()[objective]).collect();
    let mut axes: Vec<Axis> =
        (0..points[first].as_ref().len()).filter_map(|at| Axis::new(values(at))).collect();
    let distance = |axes: &[Axis], place| axes.iter().fold(0.0, |sum, axis| sum + axis.gap(place));

    // The bits of a distance sort as it does. Of equals, the later goes first.
    let entry = |axes: &[Axis], place| (Reverse(distance(axes, place).to_bits()), place);
    let mut queue: BinaryHeap<_> = (0..indices.len()).map(|place| entry(&axes, place)).collect();
    while queue.len() > most
        && let Some(popped @ (_, place)) = queue.pop()
    {
        // A distance only grows as neighbours go, so it is enough to renew one at the head.
        match entry(&axes, place) {
            current if current == popped => axes.iter_mut().for_each(|axis| axis.remove(place)),
            current => queue.push(current),
        }
    }
    let mut kept: Vec<usize> = queue.into_iter().map(|(_, place)| place).collect();
    kept.sort_unstable();
    kept.into_iter().map(|place| (indices[place], distance(&axes, place))).collect()
}

/// Half the distance from the least finite value to the greatest, which cannot overflow. It is 1 if
/// they do not differ.
pub(super) fn half_range(values: impl Iterator<Item = f64>) -> f64 {
    let finite = values.filter(|value| value.is_finite());
    let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    Some(high / 2.0 - low / 2.0).filter(|&range| range > 0.0).unwrap_or(1.0)
}

/// The points in the order of one objective, as a doubly linked list.
struct Axis {
    values: Vec<f64>,
    half_range: f64,
    below: Vec<Option<usize>>,
    above: Vec<Option<usize>>,
}

impl Axis {
    /// `None` if the values are all equal.
    fn new(values: Vec<f64>) -> Option<Self> {
        values.iter().find(|&&value| value != values[0])?;
        let mut order: Vec<usize> = (0..values.len()).collect();
        // Adding 0 turns −0 into 0.
        order.sort_by(|&a, &b| (values[a] + 0.0).total_cmp(&(values[b] + 0.0)));
        let (mut below, mut above) = (vec![None; values.len()], vec![None; values.len()]);
        for pair in order.windows(2) {
            (above[pair[0]], below[pair[1]]) = (Some(pair[1]), Some(pair[0]));
        }
        Some(Self { half_range: half_range(values.iter().copied()), values, below, above })
    }

    fn gap(&self, place: usize) -> f64 {
        let ends = self.below[place].zip(self.above[place]);
        match ends.map(|(below, above)| (self.values[below], self.values[above])) {
            Some((low, high)) if low == high => 0.0,
            Some((low, high)) => (high / 2.0 - low / 2.0) / self.half_range,
            None => f64::INFINITY,
        }
    }

    fn remove(&mut self, place: usize) {
        let (below, above) = (self.below[place], self.above[place]);
        if let Some(below) = below {
            self.above[below] = above;
        }
        if let Some(above) = above {
            self.below[above] = below;
        }
    }
}
