//! One module for each command.

pub mod activate;
pub mod config;
pub mod eval;
pub mod run;

use std::io::{self, Write};

/// Prints a line of results. Unlike `println!`, it reports a closed pipe and does not panic.
pub fn say(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

/// Prints a line for the person watching, if anyone is.
pub fn remark(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A fitness with the digits that a person wants.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 | 1e-3..1e9 => format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').into(),
        _ => format!("{value:.3e}"),
    }
}

/// A count with its thousands set apart, and its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
