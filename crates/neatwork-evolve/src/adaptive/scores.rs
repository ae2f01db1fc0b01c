//! Turning scores into the weights with which samples are recombined.

/// Scores are held within this, so that their differences are finite and any format can save them.
const LIMIT: f64 = f64::MAX / 8.0;
/// The score of an evaluation that failed.
pub(super) const FAILED: f64 = -LIMIT;
/// Under noise, this many samples play each episode: two mirrored pairs. More would rank them more
/// surely on that episode, but would see fewer episodes.
pub(super) const GROUP: usize = 4;
/// The share of a group's mean score that is put down to its episode and not to its samples.
const EPISODE_EFFECT: f64 = 0.85;

/// A score that is finite, with NaN as the worst.
pub(crate) fn finite(score: f64) -> f64 {
    // Adding 0 turns −0 into 0, so that the two tie.
    if score.is_nan() { FAILED } else { score.clamp(-LIMIT, LIMIT) + 0.0 }
}

/// The mean of finite numbers, without overflow.
pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().map(|value| value / values.len() as f64).sum()
}

/// The mean of the scores that did not fail.
pub(super) fn level(scores: &[f64]) -> Option<f64> {
    let succeeded = || scores.iter().filter(|&&score| score > FAILED);
    let count = succeeded().count();
    (count > 0).then(|| succeeded().map(|score| score / count as f64).sum())
}

/// Each score less the luck of its episode, so that samples can be ranked across episodes and
/// generations. Episodes that matter most then give the extreme ranks. `overall` is the usual score.
pub(super) fn advantages(scores: &[f64], overall: f64) -> impl Iterator<Item = f64> {
    scores.chunks(GROUP).flat_map(move |group| {
        let is_flat = group.len() > 1 && group.iter().all(|&score| score == group[0]);
        let baseline =
            EPISODE_EFFECT * level(group).unwrap_or(overall) + (1.0 - EPISODE_EFFECT) * overall;
        group.iter().map(move |&score| match score {
            _ if is_flat => 0.0,
            FAILED => FAILED,
            _ => finite(score - baseline),
        })
    })
}

/// Scores with their indices, best first.
pub(crate) fn rank(scores: &[f64]) -> Vec<(f64, usize)> {
    let mut ranking: Vec<_> = scores.iter().copied().zip(0..).collect();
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
