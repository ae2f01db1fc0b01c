//! The intervals and tests of a [`Comparison`](super::Comparison).

use statrs::{
    distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT},
    stats_tests::{
        Alternative, fishers_exact,
        mannwhitneyu::{MannWhitneyUMethod, mannwhitneyu},
    },
};

/// The chance that an interval misses on each side.
const TAIL: f64 = 0.025;

/// The mean, if there are any values.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Student's 95% interval for the mean, from two values or more.
pub fn mean_interval(values: &[f64]) -> Option<[f64; 2]> {
    let (mean, count) = (mean(values)?, values.len() as f64);
    let quantile = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(1.0 - TAIL);
    let variance = values.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (count - 1.0);
    let reach = quantile * (variance / count).sqrt();
    Some([mean - reach, mean + reach])
}

/// The median, if there are any values.
pub fn median(values: &[f64]) -> Option<f64> {
    let sorted = sorted(values);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// The values between which the true median lies with a chance of at least 95%, whatever the
/// distribution. It takes six values or more.
pub fn median_interval(values: &[f64]) -> Option<[f64; 2]> {
    let (sorted, below) = (sorted(values), Binomial::new(0.5, values.len() as u64).ok()?);
    let rank = (0..sorted.len()).take_while(|&rank| below.cdf(rank as u64) <= TAIL).last()?;
    Some([sorted[rank], sorted[sorted.len() - 1 - rank]])
}

/// The two-sided p of the Mann-Whitney U test, by the normal approximation with corrections for
/// ties and continuity. It is 1 if the samples cannot be ranked or all values are equal.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let test = mannwhitneyu(
        a,
        b,
        MannWhitneyUMethod::AsymptoticInclContinuityCorrection,
        Alternative::TwoSided,
    );
    test.map_or(1.0, |(_, p)| p.min(1.0))
}

/// The two-sided p of Fisher's exact test, for two groups' successes and failures.
pub fn fisher(a: [u64; 2], b: [u64; 2]) -> f64 {
    fishers_exact(&[a[0], a[1], b[0], b[1]], Alternative::TwoSided).map_or(1.0, |p| p.min(1.0))
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}
