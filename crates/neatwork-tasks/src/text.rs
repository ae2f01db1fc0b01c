//! What the tasks' text files have in common.

use crate::Error;

const MAX_NUMBER: f32 = 1e6;

/// The lines of a file, whichever ending they have.
pub(crate) fn any_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

/// Whether a word is what a spreadsheet saves for a formula that failed, such as `#DIV/0!`, `#N/A`
/// or the German `#WERT!`. It looks like a comment, but stands for a missing number.
pub(crate) fn is_formula_error(word: &str) -> bool {
    let Some(name) = word.trim_matches('"').strip_prefix('#') else { return false };
    let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_capitals && (name.ends_with(['!', '?']) || name.contains('/') || name == "NV")
}

pub(crate) fn formula_error(word: &str, line: usize) -> Error {
    let fault = format!(
        "{word} is a spreadsheet's error, not a number; mend its formula, or put a space after # if it is a comment"
    );
    Error::Line { line, fault }
}

/// The words of a line before any comment.
fn words(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
    let mut words = Vec::new();
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        match word.split_once('#') {
            Some((before, _)) if !is_formula_error(word) => {
                if !before.is_empty() {
                    words.push(before);
                }
                break;
            }
            _ => words.push(word),
        }
    }
    words
}

/// The number and the words of each line that has any.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    (1..).zip(any_lines(text).map(words)).filter(|(_, words)| !words.is_empty())
}

pub(crate) fn number(word: &str, line: usize) -> Result<f32, Error> {
    if is_formula_error(word) {
        return Err(formula_error(word, line));
    }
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
