//! What the tasks' text files have in common.

use crate::Error;

const MAX_NUMBER: f32 = 1e6;

/// The lines of a file, whichever ending they have.
pub(crate) fn any_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

/// The number and the words of each line that has any before a `#`.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
    let lines = (1..).zip(any_lines(text)).map(move |(line, text)| {
        (
            line,
            text.split('#')
                .next()
                .unwrap_or_default()
                .split(is_gap)
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>(),
        )
    });
    lines.filter(|(_, words)| !words.is_empty())
}

pub(crate) fn number(word: &str, line: usize) -> Result<f32, Error> {
    let fault = || format!("{word:?} is not a number within ±{MAX_NUMBER}; start a comment with #");
    word.parse()
        .ok()
        .filter(|number: &f32| number.abs() <= MAX_NUMBER)
        .ok_or_else(|| Error::Line { line, fault: fault() })
}

/// Reads and parses a file, and names it in any error.
#[cfg(any(feature = "maze", feature = "race"))]
pub(crate) fn read_file<T>(
    path: &str,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = neatwork_core::files::read_text(path.as_ref(), limit)?;
    parse(&text).map_err(|error| Error::InFile { path: path.into(), error: error.into() })
}
