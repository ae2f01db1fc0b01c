//! Non-dominated sorting, by binary search over the fronts (Zhang, Tian, Cheng and Jin, 2015).

use std::cmp::Ordering;

use super::{comparable, covers};

/// Where equal points go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ties {
    /// Into one front.
    Together,
    /// Each behind the one before, so that copies cannot take over a population.
    Queued,
}

/// Each point's front: 0 if no other dominates it, and otherwise one more than the worst that does.
/// Points with NaN, or of another length than the rest, share a last front.
///
/// N points take O(N log N) time in two objectives, and at worst O(M N²) in M.
///
/// ```
/// let points = [[3.0, 1.0], [1.0, 3.0], [1.0, 1.0], [f64::NAN, 9.0]];
/// assert_eq!(neatwork_evolve::pareto_ranks(&points), [0, 0, 1, 2]);
/// ```
pub fn pareto_ranks(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    let fronts = fronts(points, Ties::Together);
    let mut ranks = vec![fronts.len(); points.len()];
    for (rank, front) in fronts.iter().enumerate() {
        front.iter().for_each(|&index| ranks[index] = rank);
    }
    ranks
}

/// The indices of each front's points, best front first. Those that cannot be compared are in none.
pub(super) fn fronts(points: &[impl AsRef<[f64]>], ties: Ties) -> Vec<Vec<usize>> {
    let point = |index: usize| points[index].as_ref();
    // In this order no point is dominated by a later one.
    let mut order = comparable(points);
    order.sort_by(|&a, &b| point(b).partial_cmp(point(a)).unwrap_or(Ordering::Equal));

    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for index in order {
        let new = point(index);
        let beats =
            |&old: &usize| covers(point(old), new) && (ties == Ties::Queued || point(old) != new);
        // In two objectives, a front's latest point is its best in the second.
        let rivals = if new.len() <= 2 { 1 } else { usize::MAX };
        let rank = fronts.partition_point(|front| front.iter().rev().take(rivals).any(beats));
        match fronts.get_mut(rank) {
            Some(front) => front.push(index),
            None => fronts.push(vec![index]),
        }
    }
    fronts
}
