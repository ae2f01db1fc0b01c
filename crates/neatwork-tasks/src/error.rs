//! What can be wrong with a task's definition.

/// A task that cannot be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A task's file is wrong.
    #[error("line {line}: {fault}")]
    Line {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        fault: String,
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
    /// A built-in task was left out of the build.
    #[error(
        "the task {task} is not compiled in; add features = [\"{feature}\"] to the neatwork dependency in Cargo.toml"
    )]
    NotCompiled {
        /// Its name.
        task: String,
        /// The Cargo feature that compiles it.
        feature: &'static str,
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
