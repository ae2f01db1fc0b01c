//! Numbers as people like to read them.

/// A fitness with the digits that a person wants.
pub fn fitness(value: f64) -> String {
    with_more_digits(value, 0)
}

/// Each value as a [`fitness`], with more digits wherever unequal values would look equal.
pub fn distinct(values: &[f64]) -> Vec<String> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup_by(|a, b| a == b || a.is_nan() && b.is_nan());
    let texts =
        |values: &[f64], more| Vec::from_iter(values.iter().map(|&x| with_more_digits(x, more)));
    let is_enough = |more: &usize| texts(&sorted, *more).windows(2).all(|pair| pair[0] != pair[1]);
    // No two values of an `f64` share 17 digits.
    texts(values, (0..17).find(is_enough).unwrap_or(17))
}

fn with_more_digits(value: f64, more: usize) -> String {
    let decimals = more
        + match value.abs() {
            1e-4..1e-2 => 6,
            0.0 | 1e-2..10.0 => 4,
            10.0..1e3 => 2,
            1e3..1e9 => 1,
            _ => return format!("{value:.*e}", 3 + more),
        };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// A count with its thousands set apart.
pub fn count(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", self::count(count / 1000), count % 1000)
    }
}

/// A count with its noun, which takes an s unless the count is 1.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}
