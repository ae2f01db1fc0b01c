//! Giving a run a folder, and carrying on from one.
//!
//! A new target judges the champion anew. The champion is also scored once more, under noise in the
//! very trial that it last had. If the score is the same, that call leaves no trace and is not
//! counted. If not, the fitness has changed, and all old scores are dropped.

use std::path::PathBuf;

use neatwork_core::Genome as _;

use super::{
    Checkpoint, Keeper, RunFolder,
    keeper::{claim, lock},
};
use crate::{Error, Phenotype, Run, SerdeStrategy, SettingsFile};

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

    /// Carries on the run that was kept in `folder`, with any edits to its `config.toml`. For a
    /// strategy of your own, only the goal may be edited.
    pub fn resume(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let mut run = Self::open(RunFolder::new(folder))?;
        run.check_unchanged().map(|()| run)
    }

    /// The run that `folder` holds, with this one's settings, threads and observers. If it holds none,
    /// this one, kept there.
    pub fn resume_or_save_to(mut self, folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let folder = RunFolder::new(folder);
        if !folder.checkpoint().exists() {
            return self.save_to(folder.path()).map(|()| self);
        }
        let is_same = |saved: &Self| saved.genomes()[0].has_shape_of(&self.genomes()[0]);
        let mut saved = Self::open_for_program(folder, is_same)?;
        let mut settings = self.settings().clone();
        settings.run.seed.take_if(|_| self.has_drawn_seed);
        settings.complete_from(saved.settings());
        saved.check_activations(self.engine().map_or(&[], |engine| engine.pool().activations()))?;
        saved.carry_on(
            self.engine().and_then(|engine| engine.pool().mutation().cloned()),
            settings,
        )?;
        saved.state.search.set_workers(self.search().workers().clone());
        saved.take_observers(&mut self);
        Ok(saved)
    }

    /// Opens a run for the program that started it, which must not undo the edits to its settings.
    pub(crate) fn open_for_program(
        folder: RunFolder,
        is_same: impl FnOnce(&Self) -> bool,
    ) -> Result<Self, Error> {
        let (mut run, edited) = Self::open_edited(folder.clone())?;
        if !is_same(&run) {
            let cause =
                "the run here is on another task or shape of network; choose another folder";
            return Err(Error::Format(cause.into()).in_file(folder.path()));
        }
        if let Some(keeper) = &mut run.keeper {
            keeper.edited = edited;
        }
        Ok(run)
    }

    pub(crate) fn open(folder: RunFolder) -> Result<Self, Error> {
        Ok(Self::open_edited(folder)?.0)
    }

    /// The run in `folder`, and the settings that were edited there. Nothing in the folder changes
    /// until the run is next saved.
    fn open_edited(folder: RunFolder) -> Result<(Self, Vec<String>), Error> {
        // Without a checkpoint there is no run, and locking would leave a file behind.
        let history = folder.checkpoint().exists().then(|| lock(&folder)).transpose()?;
        let mut run = Self::load(folder.checkpoint())?;
        let file = folder.config().exists().then(|| SettingsFile::load(folder.config()));
        let config = file.transpose()?.map(|file| file.settings(None, None));
        let mut keys = Vec::new();
        if let Some(edited) = config.clone().filter(|config| config != run.settings()) {
            keys.extend(run.settings().changes(&edited).into_iter().map(|change| change.key));
            run.reconfigure(edited).map_err(|error| error.in_file(&folder.config()))?;
        }
        if history.is_some() {
            super::history::check(&folder.history(), run.search().record().generation)?;
        }
        run.keeper = history.map(|history| Keeper::new::<P>(folder, history, config));
        Ok((run, keys))
    }
}
