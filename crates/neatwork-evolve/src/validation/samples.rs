//! Repeated scores of one genome, and what they say of its mean.

use serde::{Deserialize, Serialize};

/// An outlier beats the second best score by this many times the range of the others.
const OUTLIER: f64 = 10.0;

/// One score, of which more is better. NaN is a failed episode.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sample {
    pub generation: u64,
    pub episode: u32,
    pub score: f64,
}

impl Sample {
    fn world(&self) -> (u64, u32) {
        (self.generation, self.episode)
    }
}

/// Whether copies of a genome in one generation meet different luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Luck {
    Own,
    Unknown,
    /// They share a world, so one is enough.
    Shared,
}

/// What some samples say. Failed episodes are left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub mean: f64,
    /// The standard deviation of one sample; 0 if there is only one.
    pub deviation: f64,
    pub standard_error: f64,
    pub count: usize,
    /// The generations that they come from.
    pub generations: usize,
}

impl Estimate {
    /// The different worlds that the samples are known to come from.
    pub fn worlds(&self, luck: Luck) -> usize {
        if luck == Luck::Own { self.count } else { self.generations }
    }

    /// The samples to report, where known copies count once.
    pub fn samples(&self, luck: Luck) -> u64 {
        (if luck == Luck::Shared { self.generations } else { self.count }) as u64
    }

    /// The same without the best score, if that lies far above all the rest.
    pub fn without_outlier(samples: &[Sample]) -> Option<Self> {
        let mut scores =
            Vec::from_iter(samples.iter().map(|one| one.score).filter(|x| !x.is_nan()));
        scores.sort_by(f64::total_cmp);
        let outlier = match scores[..] {
            [least, .., second, best] if best - second > OUTLIER * (second - least) => best,
            _ => f64::NAN,
        };
        Self::of(&Vec::from_iter(samples.iter().copied().filter(|one| one.score != outlier)))
    }

    /// `None` unless a score is a number.
    pub fn of(samples: &[Sample]) -> Option<Self> {
        let numbers: Vec<Sample> =
            samples.iter().copied().filter(|sample| !sample.score.is_nan()).collect();
        let (first, count) = (numbers.first()?.score, numbers.len());
        let clusters = || numbers.chunk_by(|a, b| a.generation == b.generation);
        let generations = clusters().count();
        if numbers.iter().all(|sample| sample.score == first) {
            let (deviation, standard_error) = (0.0, 0.0);
            return Some(Self { mean: first, deviation, standard_error, count, generations });
        }
        // Squares of scores near 1e300 would overflow, so all are measured against the largest.
        let scale = numbers.iter().map(|sample| sample.score.abs()).fold(0.0, f64::max);
        if scale.is_infinite() {
            let worst = numbers.iter().any(|sample| sample.score == f64::NEG_INFINITY);
            let mean = if worst { f64::NEG_INFINITY } else { f64::INFINITY };
            return Some(Self {
                mean,
                deviation: scale,
                standard_error: scale,
                count,
                generations,
            });
        }
        let n = count as f64;
        let mean = numbers.iter().map(|sample| sample.score / scale).sum::<f64>() / n;
        let gap = |sample: &Sample| sample.score / scale - mean;
        let variance = numbers.iter().map(|one| gap(one) * gap(one)).sum::<f64>() / (n - 1.0);

        // Samples of one generation may share their luck. The cluster-robust error allows for that.
        let sums = clusters().map(|cluster| cluster.iter().map(gap).sum::<f64>());
        let correction = generations as f64 / (generations as f64 - 1.0).max(1.0);
        let clustered = correction * sums.map(|sum| sum * sum).sum::<f64>() / (n * n);
        Some(Self {
            mean: mean * scale,
            deviation: variance.sqrt() * scale,
            standard_error: clustered.max(variance / n).sqrt() * scale,
            count,
            generations,
        })
    }
}

/// How many samples failed, where known copies count once.
pub(super) fn failures(samples: &[Sample], luck: Luck) -> u64 {
    let mut failed = Vec::from_iter(samples.iter().filter(|sample| sample.score.is_nan()));
    failed.dedup_by(|a, b| luck == Luck::Shared && a.generation == b.generation);
    failed.len() as u64
}

/// Two genomes in the worlds that both have played.
#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// Half of the first's score less half of the second's, which cannot overflow.
    pub half_gaps: Vec<Sample>,
    /// Worlds in which only the first failed, and those in which only the second did.
    pub failures: [usize; 2],
    pub count: usize,
}

impl Pairs {
    /// Both lists are in the order that they were scored.
    pub fn of(first: &[Sample], second: &[Sample]) -> Self {
        let mut pairs = Self::default();
        for one in first {
            let Ok(index) = second.binary_search_by_key(&one.world(), Sample::world) else {
                continue;
            };
            pairs.count += 1;
            // Minus infinity is as bad as a failure, and has no place in a mean.
            let scores = [one.score, second[index].score];
            match scores.map(|score| score > f64::NEG_INFINITY) {
                [true, true] => {
                    let [a, b] = scores.map(|score| score.min(f64::MAX) / 2.0);
                    pairs.half_gaps.push(Sample { score: a - b, ..*one });
                }
                [false, true] => pairs.failures[0] += 1,
                [true, false] => pairs.failures[1] += 1,
                [false, false] => {}
            }
        }
        pairs
    }

    /// By how many standard deviations the first fails less often than the second (McNemar).
    pub fn reliability_lead(&self) -> f64 {
        let [first, second] = self.failures.map(|count| count as f64);
        (second - first) / (first + second).max(1.0).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(scores: &[(u64, f64)]) -> Vec<Sample> {
        let sample = |(&(generation, score), episode)| Sample { generation, episode, score };
        scores.iter().zip(0..).map(sample).collect()
    }

    #[test]
    fn the_error_is_the_textbook_one_at_any_scale() {
        for scale in [1e-300, 1.0, 1e300] {
            let scores = [(1, 2.0), (2, 4.0), (3, f64::NAN), (4, 9.0)];
            let estimate = Estimate::of(&samples(&scores.map(|(at, x)| (at, x * scale)))).unwrap();
            // The deviations are −3, −1 and 4, so the variance is 13.
            assert!((estimate.mean / scale - 5.0).abs() < 1e-12 && estimate.count == 3);
            assert!((estimate.standard_error / scale - (13.0f64 / 3.0).sqrt()).abs() < 1e-12);
        }
    }

    #[test]
    fn copies_that_share_their_luck_count_once() {
        let once = Estimate::of(&samples(&[(1, 2.0), (2, 4.0), (3, 9.0)])).unwrap();
        let copies = [(1, 2.0), (1, 2.0), (2, 4.0), (2, 4.0), (3, 9.0), (3, 9.0)];
        let twice = Estimate::of(&samples(&copies)).unwrap();
        assert!((once.standard_error - twice.standard_error).abs() < 1e-12);
    }
}
