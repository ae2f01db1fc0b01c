//! What can be wrong with a network or its file.

use alloc::string::String;

/// A network that cannot be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A row of inputs has the wrong length.
    #[error("the network takes {expected} inputs but was given {actual}")]
    InputLength {
        /// The network's inputs.
        expected: usize,
        /// The values given.
        actual: usize,
    },
    /// The text is not JSON with the keys of a network.
    #[error("not a neatwork network: {0}")]
    Syntax(serde_json::Error),
    /// The nodes and links do not make a network.
    #[error("{0}")]
    Invalid(String),
    /// A function cannot be an activation.
    #[error("the activation {name:?} {fault}")]
    Table {
        /// What its user calls it.
        name: String,
        /// What is wrong, and the cure.
        fault: String,
    },
    /// Another error, in the named file.
    #[cfg(feature = "files")]
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong in it.
        #[source]
        error: alloc::boxed::Box<Error>,
    },
    /// The file could not be read or written, or is from a later release.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
}
