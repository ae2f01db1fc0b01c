//! Non-dominated sorting, by binary search over the fronts (Zhang, Tian, Cheng and Jin, 2015).

use std::cmp::Ordering;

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
/// N points take O(N log N) time in two objectives, little more in three, and at worst O(M N²) in M.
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

    let mut fronts: Vec<Layer> = Vec::new();
    for equals in order.chunk_by(|&a, &b| ties == Ties::Together && point(a) == point(b)) {
        let new = point(equals[0]);
        let rank = fronts.partition_point(|front| match step_of(new) {
            Some(step) => front.has_step_over(step),
            None => front.members.iter().rev().any(|&old| covers(point(old), new)),
        });
        if rank == fronts.len() {
            fronts.push(Layer::default());
        }
        fronts[rank].members.extend(equals);
        if let Some(step) = step_of(new) {
            fronts[rank].add_step(step);
        }
    }
    fronts.into_iter().map(|front| front.members).collect()
}

/// The second and third objectives, unless there are more. The order of the points sees to the first.
fn step_of(point: &[f64]) -> Option<[f64; 2]> {
    (point.len() <= 3).then(|| [1, 2].map(|objective| point.get(objective).map_or(0.0, |&x| x)))
}

/// A front that is being filled.
#[derive(Default)]
struct Layer {
    members: Vec<usize>,
    /// Those of its members' steps that no other covers, rising in one value and so falling in the
    /// other. With two objectives there is one.
    staircase: Vec<[f64; 2]>,
}

impl Layer {
    fn has_step_over(&self, [x, y]: [f64; 2]) -> bool {
        let first = self.staircase.partition_point(|step| step[0] < x);
        self.staircase.get(first).is_some_and(|step| step[1] >= y)
    }

    fn add_step(&mut self, [x, y]: [f64; 2]) {
        let end = self.staircase.partition_point(|step| step[0] <= x);
        let start = self.staircase[..end].partition_point(|step| step[1] > y);
        self.staircase.drain(start..end);
        self.staircase.insert(start, [x, y]);
    }
}

/// Whether `a` dominates or equals `b`.
#[inline]
pub(super) fn covers(a: &[f64], b: &[f64]) -> bool {
    // Most of a search's own time is spent here, and the CPU cannot guess an early exit.
    match (a, b) {
        ([a0, a1], [b0, b1]) => (a0 >= b0) & (a1 >= b1),
        ([a0, a1, a2], [b0, b1, b2]) => (a0 >= b0) & (a1 >= b1) & (a2 >= b2),
        _ => a.iter().zip(b).fold(true, |covers, (a, b)| covers & (a >= b)),
    }
}

pub(super) fn is_number(point: &[f64]) -> bool {
    !point.is_empty() && !point.iter().any(|value| value.is_nan())
}

/// The indices of the points that hold no NaN, and have the length of the first such.
pub(super) fn comparable(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    let numbers = (0..points.len()).filter(|&index| is_number(points[index].as_ref()));
    let length = numbers.clone().next().map(|first| points[first].as_ref().len());
    numbers.filter(|&index| Some(points[index].as_ref().len()) == length).collect()
}
