//! What a learner can refuse.

/// Why a call was refused. Nothing has changed.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A case's length is not that of the others.
    #[error("a case has {actual} features but must have {expected}, like the rest")]
    Length {
        /// The others' length.
        expected: usize,
        /// Its own.
        actual: usize,
    },
    /// A feature is NaN or infinite.
    #[error("feature {0} is not a finite number; fill it in, or leave the case out")]
    NotFinite(usize),
    /// It was asked before it had learnt anything.
    #[error("nothing has been learnt yet; give it at least one case")]
    Untrained,
    /// A setting is not allowed.
    #[error("{0}")]
    Setting(&'static str),
}

pub(crate) fn check_length(expected: Option<usize>, actual: usize) -> Result<(), Error> {
    expected
        .filter(|&expected| expected != actual)
        .map_or(Ok(()), |expected| Err(Error::Length { expected, actual }))
}

pub(crate) fn check_numbers(expected: Option<usize>, features: &[f32]) -> Result<(), Error> {
    check_length(expected, features.len())?;
    features
        .iter()
        .position(|feature| !feature.is_finite())
        .map_or(Ok(()), |index| Err(Error::NotFinite(index)))
}
