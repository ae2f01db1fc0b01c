//! The choices about a run's folder.

use std::path::PathBuf;

use super::{Neat, Origin};
use crate::{Error, Evolution, RunFolder};

#[derive(Default)]
pub(super) struct Saving {
    folder: Option<(RunFolder, IfSaved)>,
    every: Option<u64>,
}

/// What to do if the folder holds a run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IfSaved {
    Refuse,
    Resume,
}

impl Neat<'_> {
    /// Keeps the champion, settings, history and a checkpoint in a [`RunFolder`], which must not
    /// hold another run. They are saved every 20 seconds, and when the run ends, fails or panics.
    pub fn save_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.saving.folder = Some((RunFolder::new(folder), IfSaved::Refuse));
        self
    }

    /// [`Neat::resume`] if `folder` holds a run, and otherwise [`Neat::save_to`]. So one program
    /// both starts a run and carries it on.
    pub fn resume_or_save_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.saving.folder = Some((RunFolder::new(folder), IfSaved::Resume));
        self
    }

    /// Also saves after every so many generations.
    pub fn checkpoint_every(mut self, generations: u64) -> Self {
        self.saving.every = Some(generations);
        self
    }

    /// Carries on the run that [`Neat::save_to`] kept in `folder`, with any edits to its
    /// `config.toml`. Given the same fitness, it ends exactly as an unbroken run would. Budgets count
    /// from the run's very start.
    pub fn resume(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        Ok(Self::from(Evolution::open(RunFolder::new(folder))?))
    }

    pub(super) fn resume_if_saved(&mut self) -> Result<(), Error> {
        let Some((folder, IfSaved::Resume)) = &self.saving.folder else { return Ok(()) };
        if !folder.checkpoint().exists() || matches!(self.origin, Origin::Continued(_)) {
            return Ok(());
        }
        let is_same = |saved: &Evolution| match self.origin {
            Origin::Shape { inputs, outputs } => saved.shape() == (inputs, outputs),
            Origin::Task(Some(task)) => saved.settings().task.name == Some(task),
            Origin::Task(None) | Origin::Continued(_) => true,
        };
        let saved = Evolution::open_for_program(folder.clone(), is_same)?;
        // The run has started from them already.
        self.ancestors.clear();
        self.origin = Origin::Continued(saved.into());
        Ok(())
    }

    pub(super) fn open_folder(&mut self, evolution: &mut Evolution) -> Result<(), Error> {
        if self.saving.every == Some(0) {
            return Err(Error::setting("checkpoint_every", 0, "at least 1"));
        }
        match self.saving.folder.take() {
            Some((folder, _)) => evolution.save_to(folder.path())?,
            None => evolution.save_folder()?,
        }
        self.saving.every.map_or(Ok(()), |every| evolution.checkpoint_every(every))
    }
}
