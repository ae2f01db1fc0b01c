//! Scores that weigh novelty against fitness. More fitness is better, and NaN stays NaN.

use std::cmp::Reverse;

use crate::{Neighbour, Neighbourhood};

/// `weight` of the novelty and the rest of the fitness, each first scaled to span 0 to 1 over the
/// batch (Cuccu and Gomez, 2011).
///
/// ```
/// assert_eq!(neatwork_novelty::blend(&[0.0, 5.0, 10.0], &[3.0, 3.0, -1.0], 0.5), [0.5, 0.75, 0.5]);
/// ```
pub fn blend(novelty: &[f64], fitness: &[f64], weight: f64) -> Vec<f64> {
    spanning_one(novelty)
        .zip(spanning_one(fitness))
        .map(|(novelty, fitness)| weight * novelty + (1.0 - weight) * fitness)
        .collect()
}

fn spanning_one(values: &[f64]) -> impl Iterator<Item = f64> {
    // Halves cannot overflow when subtracted.
    let finite = || values.iter().filter(|value| value.is_finite()).map(|value| value / 2.0);
    let (low, high) =
        (finite().reduce(f64::min).unwrap_or(0.0), finite().reduce(f64::max).unwrap_or(0.0));
    values.iter().map(move |value| {
        ((value / 2.0 - low) / (high - low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    })
}

/// Novelty with local competition (Lehman and Stanley, 2011). Each member has two aims: its
/// novelty, and the number of its neighbours that it is fitter than. The score falls with its
/// Pareto front, from 1 towards 0.
///
/// `fitness` is the batch's, and `archived_fitness` gives an archive entry's.
pub fn compete_locally(
    batch: &[Neighbourhood],
    fitness: &[f64],
    archived_fitness: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let fitness_of = |neighbour: &Neighbour| match *neighbour {
        Neighbour::Archived(index) => archived_fitness(index),
        Neighbour::Peer(index) => fitness[index],
    };
    let wins = |index: usize| {
        batch[index]
            .neighbours
            .iter()
            .map(fitness_of)
            .filter(|&rival| rival < fitness[index] || rival.is_nan())
            .count()
    };
    // Novelty is never negative, so its bits sort as it does.
    let aims = (0..batch.len())
        .filter(|&index| !fitness[index].is_nan())
        .map(|index| ((batch[index].novelty.to_bits(), wins(index)), index));
    let mut aims: Vec<_> = aims.collect();
    aims.sort_unstable_by_key(|&(aims, _)| Reverse(aims));

    // From the most novel down, each joins the first front in which no one has as many wins.
    let (mut most_wins, mut scores) = (Vec::new(), vec![f64::NAN; batch.len()]);
    for equals in aims.chunk_by(|a, b| a.0 == b.0) {
        let ((_, wins), _) = equals[0];
        let front = most_wins.partition_point(|&most| most >= wins);
        most_wins.resize(most_wins.len().max(front + 1), 0);
        most_wins[front] = wins;
        equals.iter().for_each(|&(_, index)| scores[index] = 1.0 / (1 + front) as f64);
    }
    scores
}
