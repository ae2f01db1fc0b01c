//! The folder in which a run keeps its files.

use std::path::{Path, PathBuf};

use neatwork_evolve::Record;

use crate::Error;

/// The paths of a run's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// The folder at `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The best network so far.
    pub fn champion(&self) -> PathBuf {
        self.0.join("champion.json")
    }

    /// The settings that repeat the run.
    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// A row for each generation.
    pub fn history(&self) -> PathBuf {
        self.0.join("history.csv")
    }

    /// The state to resume from.
    pub fn checkpoint(&self) -> PathBuf {
        self.0.join("checkpoint")
    }

    /// A folder with each network that set a record, if the task has behaviours.
    pub fn records(&self) -> PathBuf {
        self.0.join("records")
    }

    /// A folder with the newest networks of the archive, if there is one.
    pub fn archive(&self) -> PathBuf {
        self.0.join("archive")
    }

    /// The page that shows it all.
    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }

    /// An experiment's settings, runs and summaries.
    pub fn comparison(&self) -> PathBuf {
        self.0.join("comparison.json")
    }

    /// A row for each of an experiment's runs.
    pub fn runs(&self) -> PathBuf {
        self.0.join("runs.csv")
    }

    /// Whether a new run here would overwrite something.
    pub fn is_taken(&self) -> bool {
        // An empty history is all that a run leaves if it is killed before its first checkpoint.
        self.replaced_files()
            .iter()
            .chain(&[self.records(), self.archive()])
            .any(|path| path.exists())
            || self.history().metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Shows the history of the first `generations` to `visit`, without holding them all.
    pub fn read_history(&self, generations: u64, visit: impl FnMut(Record)) -> Result<(), Error> {
        super::history::read(&self.history(), generations, visit)
    }

    /// The files that are replaced whole, by way of a temporary one.
    pub(super) fn replaced_files(&self) -> [PathBuf; 6] {
        [
            self.checkpoint(),
            self.config(),
            self.champion(),
            self.report(),
            self.comparison(),
            self.runs(),
        ]
    }
}
