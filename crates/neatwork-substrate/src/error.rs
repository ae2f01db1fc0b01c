//! What can be wrong with a substrate or a pattern.

/// A substrate or a pattern that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed, or a file could not be read or written.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// The pattern network is wrong.
    #[error(transparent)]
    Network(#[from] neatwork_net::Error),
    /// The text is not JSON with the keys of a pattern.
    #[error("not a neatwork pattern, such as a HyperNEAT run's pattern.json: {0}")]
    Syntax(serde_json::Error),
    /// The pattern network does not fit the substrate.
    #[error(
        "the pattern network has {} inputs and {} outputs, but this substrate's needs {} and {}",
        actual.0, actual.1, expected.0, expected.1
    )]
    Shape {
        /// What the substrate needs.
        expected: (usize, usize),
        /// The network's inputs and outputs.
        actual: (usize, usize),
    },
    /// The substrate cannot be made at another resolution.
    #[error("at a resolution of {resolution}, {error}")]
    Resolution {
        /// The one asked for.
        resolution: usize,
        /// What is wrong with that substrate.
        #[source]
        error: Box<Error>,
    },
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

impl Error {
    pub(crate) fn setting(
        key: &str,
        value: impl std::fmt::Display,
        allowed: impl Into<String>,
    ) -> Self {
        neatwork_core::Error::setting(key, value, allowed).into()
    }
}
