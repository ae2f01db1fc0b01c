//! Means and medians with their spread, for tables.

use neatwork::experiment::statistics::{self, mean, mean_interval};

fn figure(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    // A value that rounds to nothing has no sign.
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text.replace('-', "−") }
}

/// NaN if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    statistics::median(&Vec::from_iter(values)).unwrap_or(f64::NAN)
}

/// The median, then the least and the greatest value in brackets.
pub fn with_range(values: &[f64], decimals: usize) -> String {
    let end = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick);
    let figures = [median(values.iter().copied()), end(f64::min), end(f64::max)];
    let [median, low, high] = figures.map(|value| figure(value, decimals));
    format!("{median} ({low} to {high})")
}

/// The mean, and half the width of its 95% interval if there are two values or more.
pub fn with_margin(values: &[f64], decimals: usize) -> String {
    let figure = |value| figure(value, decimals);
    match (mean(values).filter(|mean| !mean.is_nan()), mean_interval(values)) {
        (None, _) => "-".into(),
        (Some(mean), None) => figure(mean),
        (Some(mean), Some([_, high])) => format!("{} ± {}", figure(mean), figure(high - mean)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_are_students() {
        // The deviation is 1, and t is 4.303 for two degrees of freedom.
        assert_eq!(with_margin(&[-1.0, -2.0, -3.0], 2), "−2.00 ± 2.48");
        assert_eq!(with_margin(&[-0.001], 2), "0.00");
        assert_eq!(with_margin(&[1.0, f64::NAN], 2), "-");
    }

    #[test]
    fn a_range_follows_the_median() {
        assert_eq!(with_range(&[9.0, -1.0, 2.0, 3.0], 1), "2.5 (−1.0 to 9.0)");
    }
}
