//! Everything that can go wrong in a run.

use std::{fmt, path::PathBuf};

use neatwork_genome::MAX_LINKS;

use crate::{MAX_GENES, MemberId, Outcome};

/// Why a run could not start or go on. It prints as its message, also with `{:?}`, so that a
/// `main` that returns it shows something readable.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed, or a file could not be read or written.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A network or its file is wrong.
    #[error(transparent)]
    Network(#[from] neatwork_net::Error),
    /// A genome is wrong.
    #[error(transparent)]
    Genome(neatwork_genome::Error),
    /// A task's definition is wrong.
    #[error(transparent)]
    Task(neatwork_tasks::Error),
    /// An arena is set up wrongly.
    #[error(transparent)]
    Arena(neatwork_arena::Error),
    /// An archive or a grid cannot be set up.
    #[error(transparent)]
    Novelty(#[from] neatwork_novelty::Error),
    /// A substrate or a pattern is wrong.
    #[error(transparent)]
    Substrate(neatwork_substrate::Error),
    /// The search refused a call, or the fitness function failed.
    #[error(transparent)]
    Search(neatwork_evolve::Error),
    /// A settings file has a key that does not exist.
    #[error("there is no setting {key}; the nearest is {nearest}")]
    UnknownKey {
        /// The key as written.
        key: String,
        /// The most similar one that exists.
        nearest: String,
    },
    /// Text or bytes are not in the format expected.
    #[error("{0}")]
    Format(String),
    /// Another error, in the named file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong in it.
        #[source]
        error: Box<Error>,
    },
    /// A network or a run does not fit a task.
    #[error("the task has {} inputs and {} outputs, but the network has {} and {}", task.0, task.1, network.0, network.1)]
    Shape {
        /// The task's inputs and outputs.
        task: (usize, usize),
        /// The network's.
        network: (usize, usize),
    },
    /// Networks of this shape start with more links than a genome can hold.
    #[error(
        "a network of {inputs} inputs and {outputs} outputs starts with {links} links, and the limit is {MAX_LINKS}; use fewer inputs or outputs"
    )]
    TooManyLinks {
        /// Its inputs.
        inputs: usize,
        /// Its outputs.
        outputs: usize,
        /// Its links.
        links: usize,
    },
    /// A generation would have more than [`MAX_GENES`] links.
    #[error(
        "{members} genomes of {links} links pass the limit of {MAX_GENES} in all; use fewer inputs or outputs, or a population of at most {}",
        MAX_GENES / links
    )]
    TooManyGenes {
        /// The genomes of a generation.
        members: usize,
        /// The links of each.
        links: usize,
    },
    /// A member of a real-time population was replaced.
    #[error("member {0} has been replaced; score the member that took its place")]
    StaleMember(MemberId),
    /// A new run was pointed at a folder that holds another.
    #[error("{} already holds a run; resume it, or choose another folder", .0.display())]
    FolderTaken(PathBuf),
    /// Another process is running in the folder.
    #[error("{} is in use by a run that is still going; wait for it, or stop it", .0.display())]
    FolderBusy(PathBuf),
    /// A run failed after it had found something.
    #[error("{error}")]
    Aborted {
        /// What ended it.
        #[source]
        error: Box<Error>,
        /// The best so far.
        best: Box<Outcome>,
    },
}

impl Error {
    /// The best that a run had found when it failed.
    pub fn best(&self) -> Option<&Outcome> {
        if let Self::Aborted { best, .. } = self { Some(best) } else { None }
    }

    /// The error itself, without the file or the outcome that come with it.
    pub fn cause(&self) -> &Self {
        match self {
            Self::InFile { error, .. } | Self::Aborted { error, .. } => error.cause(),
            _ => self,
        }
    }

    pub(crate) fn setting(key: &str, value: impl fmt::Display, allowed: impl Into<String>) -> Self {
        neatwork_core::Error::setting(key, value, allowed).into()
    }

    /// The same error, said to be in the file at `path`.
    #[must_use]
    pub fn in_file(self, path: &std::path::Path) -> Self {
        Self::InFile { path: path.into(), error: self.into() }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<neatwork_genome::Error> for Error {
    fn from(error: neatwork_genome::Error) -> Self {
        match error {
            neatwork_genome::Error::Core(error) => Self::Core(error),
            error => Self::Genome(error),
        }
    }
}

impl From<neatwork_substrate::Error> for Error {
    fn from(error: neatwork_substrate::Error) -> Self {
        match error {
            neatwork_substrate::Error::Core(error) => Self::Core(error),
            error => Self::Substrate(error),
        }
    }
}

impl From<neatwork_arena::Error> for Error {
    fn from(error: neatwork_arena::Error) -> Self {
        match error {
            neatwork_arena::Error::Shape { task, network } => Self::Shape { task, network },
            error => Self::Arena(error),
        }
    }
}

impl From<neatwork_tasks::Error> for Error {
    fn from(error: neatwork_tasks::Error) -> Self {
        match error {
            neatwork_tasks::Error::Core(error) => Self::Core(error),
            neatwork_tasks::Error::InFile { path, error } => Self::from(*error).in_file(&path),
            error => Self::Task(error),
        }
    }
}

impl From<neatwork_evolve::Error> for Error {
    fn from(error: neatwork_evolve::Error) -> Self {
        match error {
            neatwork_evolve::Error::Core(error) => Self::Core(error),
            error => Self::Search(error),
        }
    }
}
