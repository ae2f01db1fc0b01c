//! The intervals and tests of a [`Comparison`](super::Comparison).

use std::{
    f64::consts::{FRAC_PI_2, SQRT_2},
    iter::successors,
};

/// The chance that an interval misses on each side.
const TAIL: f64 = 0.025;
/// Chances that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 1e-11;

/// The mean, if there are any values.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Student's 95% interval for the mean, from two values or more.
pub fn mean_interval(values: &[f64]) -> Option<[f64; 2]> {
    let (mean, count) = (mean(values)?, values.len() as f64);
    let variance = values.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (count - 1.0);
    student_interval(mean, (variance / count).sqrt(), values.len())
}

/// The same, from the mean of `count` values and its standard error.
pub fn student_interval(mean: f64, standard_error: f64, count: usize) -> Option<[f64; 2]> {
    let reach = standard_error * (count > 1).then(|| student_quantile(count - 1))?;
    Some([mean - reach, mean + reach])
}

/// The t that Student's distribution exceeds with the chance [`TAIL`], by bisection. The chance of
/// lying within ±t is a finite series in atan(t/√ν) (Abramowitz and Stegun, 26.7.3 and 26.7.4).
fn student_quantile(freedom: usize) -> f64 {
    let is_odd = freedom % 2 == 1;
    let within = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
    };
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        if within(middle) < 1.0 - 2.0 * TAIL { low = middle } else { high = middle }
    }
    libm::tan(low) * (freedom as f64).sqrt()
}

/// The median, if there are any values.
pub fn median(values: &[f64]) -> Option<f64> {
    let sorted = sorted(values);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// The values between which the true median lies with a chance of at least 95%, whatever the
/// distribution. It takes six values or more.
pub fn median_interval(values: &[f64]) -> Option<[f64; 2]> {
    let (sorted, count) = (sorted(values), values.len() as u64);
    // The number of values below the true median is binomial.
    let chances = distribution([0, count / 2, count], |k| (count - k) as f64 / (k + 1) as f64);
    let mut below = 0.0;
    let in_tail = chances.into_iter().take_while(|(_, chance)| {
        below += chance;
        below <= TAIL
    });
    let rank = in_tail.last()?.0 as usize;
    Some([sorted[rank], sorted[sorted.len() - 1 - rank]])
}

/// The two-sided p of the Mann-Whitney U test, by the normal approximation with corrections for
/// ties and continuity. It is 1 if the samples cannot be ranked or all values are equal.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let (pooled, a) = (sorted(&[a, b].concat()), sorted(a));
    let (count, pairs) = (pooled.len() as f64, a.len() as f64 * b.len() as f64);
    if pairs == 0.0 || pooled.first() == pooled.last() || pooled.iter().any(|x| x.is_nan()) {
        return 1.0;
    }
    // U less its mean: half the difference between the pairs that `b` wins and loses.
    let lead = |&y: &f64| {
        let (wins, losses) =
            (a.partition_point(|&x| x < y), a.len() - a.partition_point(|&x| x <= y));
        (wins as f64 - losses as f64) / 2.0
    };
    let excess: f64 = b.iter().map(lead).sum();
    let ties = pooled.chunk_by(|x, y| x == y).map(|tied| tied.len() as f64);
    let tie_term = ties.map(|t| t * t * t - t).sum::<f64>() / (count * (count - 1.0));
    let deviation = (pairs / 12.0 * (count + 1.0 - tie_term)).sqrt();
    libm::erfc((excess.abs() - 0.5) / deviation / SQRT_2).min(1.0)
}

/// The two-sided p of Fisher's exact test, for two groups' successes and failures.
pub fn fisher(a: [u64; 2], b: [u64; 2]) -> f64 {
    // Given the table's margins, the first group's successes are hypergeometric.
    let (size, other, successes) = (a[0] + a[1], b[0] + b[1], a[0] + b[0]);
    let mode = u128::from(size + 1) * u128::from(successes + 1) / u128::from(size + other + 2);
    let support = [successes.saturating_sub(other), mode as u64, successes.min(size)];
    let chances = distribution(support, |k| {
        (size - k) as f64 * (successes - k) as f64
            / ((k + 1) as f64 * (other + k + 1 - successes) as f64)
    });
    let observed = chances.iter().find(|(k, _)| *k == a[0]).map_or(0.0, |(_, chance)| *chance);
    let as_extreme =
        chances.iter().map(|(_, chance)| *chance).filter(|&p| p <= observed * (1.0 + ROUNDING));
    as_extreme.fold(0.0, |sum, chance| sum + chance).min(1.0)
}

/// Each count with its chance, in order, where `ratio(k)` is the chance of `k + 1` over that of
/// `k`. Working outwards from the mode, nothing overflows as factorials would. Counts whose chance
/// underflows are left out.
fn distribution([least, mode, most]: [u64; 3], ratio: impl Fn(u64) -> f64) -> Vec<(u64, f64)> {
    let is_kept = |(_, weight): &(u64, f64)| weight.is_normal();
    let down = |&(k, weight): &(u64, f64)| (k > least).then(|| (k - 1, weight / ratio(k - 1)));
    let up = |&(k, weight): &(u64, f64)| (k < most).then(|| (k + 1, weight * ratio(k)));
    let mut weights: Vec<_> = successors(Some((mode, 1.0)), down).take_while(is_kept).collect();
    weights.reverse();
    weights.extend(successors(Some((mode, 1.0)), up).skip(1).take_while(is_kept));
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(k, weight)| (k, weight / total)).collect()
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}
