//! What can go wrong in the pipeline.

use std::path::{Path, PathBuf};

/// Why a stage failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed, or a file could not be read or written.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A file does not hold what it should.
    #[error("{}: {fault}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, and the cure.
        fault: String,
    },
    /// Training failed.
    #[error(transparent)]
    Training(#[from] neatwork_mlp::Error),
    /// A classic learner refused a case.
    #[error(transparent)]
    Baseline(#[from] neatwork_baselines::Error),
    /// A user's own camera, supervisor or motors failed.
    #[error("the robot failed: {0}")]
    Robot(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn file(path: &Path, fault: impl std::fmt::Display) -> Self {
        Self::File { path: path.into(), fault: fault.to_string() }
    }
}
