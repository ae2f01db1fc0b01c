//! Means with their intervals, for tables.

use neatwork::experiment::statistics::{mean, mean_interval};

/// The mean, and half the width of its 95% interval if there are two values or more.
pub fn with_margin(values: &[f64], decimals: usize) -> String {
    let figure = |value: f64| {
        let text = format!("{value:.decimals$}");
        // A mean that rounds to nothing has no sign.
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text.replace('-', "−") }
    };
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
}
