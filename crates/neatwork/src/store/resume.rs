//! Giving a run a folder, and carrying on from one.

use std::path::PathBuf;

use super::{
    Checkpoint, Keeper, RunFolder,
    keeper::{claim, lock},
};
use crate::{Error, Phenotype, Run, SerdeStrategy, Settings, SettingsFile};

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Run<S, P> {
    /// Keeps the champion, settings, history and a checkpoint in a [`RunFolder`], which must not
    /// hold another run. They are saved now, every 20 seconds, and when the run stops or is dropped.
    pub fn save_to(&mut self, folder: impl Into<PathBuf>) -> Result<(), Error> {
        let folder = RunFolder::new(folder);
        let real = |folder: &RunFolder| folder.path().canonicalize().ok();
        if self.folder().is_none_or(|own| real(own) != real(&folder)) {
            let history = claim(&folder)?;
            self.keeper = Some(Keeper::new::<P>(folder, history, None));
        }
        self.save_folder()
    }

    /// Also saves after every so many generations.
    pub fn checkpoint_every(&mut self, generations: u64) -> Result<(), Error> {
        let allowed = match &mut self.keeper {
            Some(keeper) if generations > 0 => {
                keeper.every = Some(generations);
                return Ok(());
            }
            Some(_) => "at least 1",
            None => "given with a folder to save to",
        };
        Err(Error::setting("checkpoint_every", generations, allowed))
    }

    /// The folder that it is kept in.
    pub fn folder(&self) -> Option<&RunFolder> {
        self.keeper.as_ref().map(|keeper| &keeper.folder)
    }

    /// Carries on the run that was kept in `folder`, with any edits to the goal in its
    /// `config.toml`. Edits to anything else are refused.
    pub fn resume(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        Self::resume_editing(RunFolder::new(folder), |run, edited| {
            run.settings().refuse_changes(&edited, |key| !key.starts_with("goal."))?;
            run.set_goal(edited.goal)
        })
    }

    /// The run that `folder` holds or, if it holds none, this one, kept there.
    pub fn resume_or_save_to(mut self, folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let folder = RunFolder::new(folder);
        if folder.checkpoint().exists() {
            let mut resumed = Self::resume(folder.path())?;
            resumed.state.search.set_workers(self.search().workers().clone());
            resumed.take_observers(&mut self);
            return Ok(resumed);
        }
        self.save_to(folder.path()).map(|()| self)
    }

    /// Nothing in the folder changes until the run is next saved.
    pub(crate) fn resume_editing(
        folder: RunFolder,
        apply: impl FnOnce(&mut Self, Settings) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        // Without a checkpoint there is no run, and locking would leave a file behind.
        let history = folder.checkpoint().exists().then(|| lock(&folder)).transpose()?;
        let mut run = Self::load(folder.checkpoint())?;
        let file = folder.config().exists().then(|| SettingsFile::load(folder.config()));
        let config = file.transpose()?.map(|file| file.settings(None, None));
        if let Some(edited) = config.clone().filter(|config| config != run.settings()) {
            apply(&mut run, edited).map_err(|error| error.in_file(&folder.config()))?;
        }
        if history.is_some() {
            super::history::check(&folder.history(), run.search().record().generation)?;
        }
        run.keeper = history.map(|history| Keeper::new::<P>(folder, history, config));
        Ok(run)
    }
}
