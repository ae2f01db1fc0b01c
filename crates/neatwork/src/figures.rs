//! Numbers as people like to read them.

/// A fitness with the digits that a person wants.
pub fn fitness(value: f64) -> String {
    let decimals = match value.abs() {
        1e-4..1e-2 => 6,
        0.0 | 1e-2..10.0 => 4,
        10.0..1e3 => 2,
        1e3..1e9 => 1,
        _ => return format!("{value:.3e}"),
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
