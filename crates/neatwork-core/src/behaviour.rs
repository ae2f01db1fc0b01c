//! What a behaviour must be, for an archive to compare it with others.

/// Why a behaviour cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BehaviourError {
    /// Its length is not that of the others.
    #[error("a behaviour has {actual} numbers but must have {expected}, like the rest")]
    Length {
        /// The others' length.
        expected: usize,
        /// Its own.
        actual: usize,
    },
    /// It is missing, empty or too long.
    #[error(
        "a behaviour has {0} numbers but needs from 1 to {max}; return one with each fitness",
        max = Self::MAX_LENGTH
    )]
    Size(usize),
    /// It holds NaN or a huge number.
    #[error(
        "number {index} of a behaviour is {value}, but must be within ±{max:e}",
        max = Self::MAX_VALUE
    )]
    Value {
        /// Its place in the behaviour.
        index: usize,
        /// The number.
        value: f32,
    },
}

impl BehaviourError {
    /// The most numbers in a behaviour.
    pub const MAX_LENGTH: usize = 100_000;
    /// The largest number in a behaviour, so that squared distances stay finite.
    pub const MAX_VALUE: f32 = 1e15;

    /// Refuses a behaviour that no archive can hold, or whose length is not the one given.
    pub fn check(behaviour: &[f32], length: Option<usize>) -> Result<(), Self> {
        let actual = behaviour.len();
        if !(1..=Self::MAX_LENGTH).contains(&actual) {
            return Err(Self::Size(actual));
        }
        if let Some(expected) = length.filter(|&expected| expected != actual) {
            return Err(Self::Length { expected, actual });
        }
        let allowed = -Self::MAX_VALUE..=Self::MAX_VALUE;
        match behaviour.iter().position(|value| !allowed.contains(value)) {
            Some(index) => Err(Self::Value { index, value: behaviour[index] }),
            None => Ok(()),
        }
    }
}
