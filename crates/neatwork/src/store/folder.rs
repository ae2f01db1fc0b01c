//! The folder in which a run keeps its files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use neatwork_evolve::Record;

use super::history::History;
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

    /// In self-play with unlike sides, the second player's.
    pub fn second_champion(&self) -> PathBuf {
        self.0.join("second-champion.json")
    }

    /// Under HyperNEAT, the pattern that makes the champion.
    pub fn pattern(&self) -> PathBuf {
        self.0.join("pattern.json")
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

    /// A folder with the networks of a Pareto search's front, numbered as in its table.
    pub fn front(&self) -> PathBuf {
        self.0.join("front")
    }

    /// A row for each of those networks, with its objectives.
    pub fn front_table(&self) -> PathBuf {
        self.0.join("front.csv")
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
        !self.saved_files().is_empty() || self.history().metadata().is_ok_and(|file| file.len() > 0)
    }

    /// The files of a run or an experiment that are here, but for the history.
    pub fn saved_files(&self) -> Vec<PathBuf> {
        let folders = [self.records(), self.archive(), self.front()];
        let files = self.replaced_files().into_iter().filter(|path| path.exists());
        files.chain(folders.iter().flat_map(|folder| numbered_files(folder))).collect()
    }

    /// Deletes the run or experiment that is here, unless it is running. Other files stay.
    pub fn clear(&self) -> Result<(), Error> {
        let failed = |path: PathBuf| |cause| neatwork_core::Error::Write { path, cause };
        let mut files = self.saved_files();
        let mut lock = None;
        if self.history().exists() {
            let history = History::lock(&self.history()).map_err(failed(self.history()))?;
            lock = Some(history.ok_or_else(|| Error::FolderBusy(self.0.clone()))?);
            files.push(self.history());
        }
        for path in files {
            fs::remove_file(&path).map_err(failed(path))?;
        }
        drop(lock);
        Ok(())
    }

    /// Shows the history of the first `generations` to `visit`, without holding them all.
    pub fn read_history(&self, generations: u64, visit: impl FnMut(Record)) -> Result<(), Error> {
        super::history::read(&self.history(), generations, visit)
    }

    /// The files that are replaced whole, by way of a temporary one.
    pub(super) fn replaced_files(&self) -> [PathBuf; 9] {
        [
            self.checkpoint(),
            self.config(),
            self.champion(),
            self.report(),
            self.comparison(),
            self.runs(),
            self.front_table(),
            self.pattern(),
            self.second_champion(),
        ]
    }
}

/// The files in `folder` whose names are a number and `.json`.
pub(super) fn numbered_files(folder: &Path) -> Vec<PathBuf> {
    let is_numbered = |path: &PathBuf| {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
        name.is_some_and(|name| name.parse::<u64>().is_ok())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(is_numbered).collect()
}
