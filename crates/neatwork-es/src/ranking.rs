//! Turning scores into the weights with which samples are recombined.

/// Scores are held within this, so that their differences are finite and any format can save them.
const LIMIT: f64 = f64::MAX / 8.0;
/// The score of an evaluation that failed.
pub(crate) const FAILED: f64 = -LIMIT;

/// A score that is finite, with NaN as the worst.
pub(crate) fn finite(score: f64) -> f64 {
    // Adding 0 turns −0 into 0, so that the two tie.
    if score.is_nan() { FAILED } else { score.clamp(-LIMIT, LIMIT) + 0.0 }
}

/// The mean of the scores that did not fail.
pub(crate) fn level(scores: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let succeeded = scores.filter(|&score| score > FAILED);
    let count = succeeded.clone().count();
    (count > 0).then(|| succeeded.map(|score| score / count as f64).sum())
}

/// The mean distance from `middle` of the scores that did not fail.
pub(crate) fn deviation(scores: &[f64], middle: f64) -> f64 {
    let succeeded = scores.iter().filter(|&&score| score > FAILED);
    level(succeeded.map(|score| finite(score - middle).abs())).unwrap_or(0.0)
}

/// Scores with their indices, best first.
pub(crate) fn rank(scores: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut ranking: Vec<_> = scores.map(finite).zip(0..).collect();
    ranking.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranking
}

/// A weight for each sample of a ranking that is not one tie. The good ones' sum to 1 and the bad
/// ones' to −1. Samples that tie share theirs, so that the order of equals teaches nothing.
pub(crate) fn weigh(ranking: &[(f64, usize)]) -> Vec<f64> {
    let balance = |weights: &mut [f64]| {
        let total = |sign: f64| weights.iter().map(|weight| (weight * sign).max(0.0)).sum::<f64>();
        let (good, bad) = (total(1.0), total(-1.0));
        weights.iter_mut().for_each(|weight| *weight /= if *weight > 0.0 { good } else { bad });
    };
    let middle = (ranking.len() as f64 + 1.0) / 2.0;
    let mut by_rank: Vec<f64> =
        (1..=ranking.len()).map(|rank| libm::log(middle / rank as f64)).collect();
    balance(&mut by_rank);
    let (mut weights, mut by_rank) = (vec![0.0; ranking.len()], by_rank.into_iter());
    for tied in ranking.chunk_by(|a, b| a.0 == b.0) {
        let mean = by_rank.by_ref().take(tied.len()).sum::<f64>() / tied.len() as f64;
        tied.iter().for_each(|&(_, index)| weights[index] = mean);
    }
    balance(&mut weights);
    weights
}
