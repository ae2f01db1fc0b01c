//! What can go wrong in training.

/// Why a call was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed, or a file could not be read or written.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A row has the wrong length.
    #[error("there are {actual} {what} where there must be {expected}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// How many there must be.
        expected: usize,
        /// How many there are.
        actual: usize,
    },
    /// A case holds NaN or an infinity.
    #[error("case {0} has a number that is not finite; remove it or fill it in")]
    NotFinite(usize),
    /// There is nothing to learn from.
    #[error("there are no cases; give at least one")]
    NoCases,
    /// Most values of a target are far from any that a bounded output can give.
    #[error(
        "target {target} has values such as {value}, but its output lies between {low} and {high}; make the last layer Transfer::Identity"
    )]
    OutOfReach {
        /// Its place among a case's targets.
        target: usize,
        /// One of the values.
        value: f32,
        /// The output's lower bound.
        low: f32,
        /// Its upper bound.
        high: f32,
    },
    /// The loss or the weights stopped being finite. The model is as it was before that epoch.
    #[error(
        "training diverged in epoch {0}; lower the learning rate, or scale the cases to about ±1"
    )]
    Diverged(u64),
    /// A model cannot be built or trained as asked.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The text is not a weights file that this release can read.
    #[error("{0}")]
    Format(String),
    /// Another error, in the named file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong in it.
        #[source]
        error: Box<Error>,
    },
}

pub(crate) fn same_length(what: &'static str, expected: usize, actual: usize) -> Result<(), Error> {
    if expected == actual { Ok(()) } else { Err(Error::Length { what, expected, actual }) }
}
