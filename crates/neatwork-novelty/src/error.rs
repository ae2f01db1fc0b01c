//! What can be wrong with a behaviour.

use crate::{MAX_LENGTH, MAX_VALUE};

/// Why a call was refused. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A behaviour's length is not that of the others.
    #[error("a behaviour has {actual} numbers but must have {expected}, like the rest")]
    Length {
        /// The others' length.
        expected: usize,
        /// Its own.
        actual: usize,
    },
    /// A behaviour is missing, empty or too long.
    #[error(
        "a behaviour has {0} numbers but needs from 1 to {MAX_LENGTH}; return one with each fitness"
    )]
    Size(usize),
    /// A behaviour holds NaN or a huge number.
    #[error("number {index} of a behaviour is {value}, but must be within ±{MAX_VALUE:e}")]
    Value {
        /// Its place in the behaviour.
        index: usize,
        /// The number.
        value: f32,
    },
    /// The scores are not one for each behaviour.
    #[error("there are {expected} behaviours but {actual} scores; give one for each")]
    Count {
        /// The behaviours.
        expected: usize,
        /// The scores.
        actual: usize,
    },
}

/// Refuses a behaviour that no archive can hold, or whose length is not the one given.
pub fn check_behaviour(behaviour: &[f32], length: Option<usize>) -> Result<(), Error> {
    let actual = behaviour.len();
    if !(1..=MAX_LENGTH).contains(&actual) {
        return Err(Error::Size(actual));
    }
    if let Some(expected) = length.filter(|&expected| expected != actual) {
        return Err(Error::Length { expected, actual });
    }
    match behaviour.iter().position(|value| !(-MAX_VALUE..=MAX_VALUE).contains(value)) {
        Some(index) => Err(Error::Value { index, value: behaviour[index] }),
        None => Ok(()),
    }
}
