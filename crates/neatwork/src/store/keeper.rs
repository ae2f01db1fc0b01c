//! Keeping a run's folder current, so that a kill at any instant loses only recent work.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use neatwork_evolve::Record;

use super::{RunFolder, history::History};
use crate::{Checkpoint, Error, Evolution, Neat, Outcome};

/// Saves come this often. A long generation pauses for one after as long again, so a crash costs
/// under a minute.
const INTERVAL: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Keeper {
    folder: Option<RunFolder>,
    /// Generations between checkpoints, besides those that time calls for.
    every: Option<u64>,
    history: Option<History>,
    saved: Option<Instant>,
}

impl Neat<'_> {
    /// Keeps the champion, settings, history and a checkpoint in a [`RunFolder`], which must not
    /// hold another run. They are saved every 20 seconds, and when the run ends or fails.
    pub fn save_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.attendants.keeper = Keeper {
            folder: Some(RunFolder::new(folder)),
            every: self.attendants.keeper.every,
            ..Keeper::default()
        };
        self
    }

    /// Also saves after every so many generations.
    pub fn checkpoint_every(mut self, generations: u64) -> Self {
        self.attendants.keeper.every = Some(generations);
        self
    }

    /// Carries on the run that [`Neat::save_to`] kept in `folder`. Given the same fitness, it ends
    /// exactly as an unbroken run would. Budgets count from the run's very start.
    pub fn resume(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let folder = RunFolder::new(folder);
        // Without a checkpoint there is no run, and locking would leave a file behind.
        let history = folder.checkpoint().exists().then(|| lock(&folder)).transpose()?;
        let mut neat = Self::from(Evolution::load(folder.checkpoint())?);
        neat.attendants.keeper = Keeper { folder: Some(folder), history, ..Keeper::default() };
        Ok(neat)
    }
}

impl Keeper {
    pub fn interval(&self) -> Option<Duration> {
        self.folder.as_ref().map(|_| INTERVAL)
    }

    pub fn open(&mut self, evolution: &Evolution) -> Result<(), Error> {
        match (self.every, &self.folder) {
            (Some(0), _) => return Err(Error::setting("checkpoint_every", 0, "at least 1")),
            (Some(every), None) => {
                return Err(Error::setting(
                    "checkpoint_every",
                    every,
                    "given with a folder to save to",
                ));
            }
            _ => {}
        }
        let Some(folder) = &self.folder else { return Ok(()) };
        let history = match self.history.take() {
            Some(resumed) => resumed,
            None => claim(folder)?,
        };
        let history = self.history.insert(history);
        remove_temporaries(folder);
        // The checkpoint goes first: from then on the folder can be resumed.
        evolution.save(folder.checkpoint())?;
        evolution.settings.save(folder.config())?;

        let (record, has_row) =
            (evolution.search.record(), evolution.search.is_generation_recorded());
        let mut mend = || {
            history
                .rewind(record.generation)
                .and_then(|()| if has_row { history.append(&record) } else { Ok(()) })
        };
        mend().map_err(writing(&folder.history()))?;
        self.saved = Some(Instant::now());
        Ok(())
    }

    pub fn after_step(
        &mut self,
        evolution: &Evolution,
        record: Option<&Record>,
    ) -> Result<(), Error> {
        let (Some(folder), Some(history)) = (&self.folder, &mut self.history) else {
            return Ok(());
        };
        if let Some(record) = record {
            history.append(record).map_err(|cause| writing(&folder.history())(cause))?;
        }
        let is_counted = record
            .zip(self.every)
            .is_some_and(|(record, every)| record.generation.is_multiple_of(every));
        let is_due = is_counted || self.saved.is_some_and(|saved| saved.elapsed() >= INTERVAL);
        if is_due { self.save(evolution) } else { Ok(()) }
    }

    /// The history reaches the disk first, so it is never behind a checkpoint.
    pub fn save(&mut self, evolution: &Evolution) -> Result<(), Error> {
        let (Some(folder), Some(history)) = (&self.folder, &mut self.history) else {
            return Ok(());
        };
        history.sync().map_err(writing(&folder.history()))?;
        if let Some(outcome) = evolution.outcome() {
            outcome.champion.save(folder.champion())?;
        }
        evolution.save(folder.checkpoint())?;
        self.saved = Some(Instant::now());
        Ok(())
    }

    pub fn finish(&mut self, outcome: &Outcome) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        // Under noise, the champion may have changed in its last confirmation.
        if outcome.confirmations > 0 {
            outcome.champion.save(folder.champion())?;
        }
        for (path, kept) in [
            (folder.records(), &outcome.findings.records),
            (folder.archive(), &outcome.findings.archive),
        ] {
            for (found, number) in kept.iter().zip(1..) {
                let (mut network, file) = (found.network(), path.join(format!("{number:03}.json")));
                network.names = outcome.champion.names.clone();
                // They can be had again from the checkpoint, so they are not worth a sync each.
                fs::create_dir_all(&path)
                    .and_then(|()| fs::write(&file, network.to_json()))
                    .map_err(writing(&file))?;
            }
        }
        Ok(())
    }
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| neatwork_core::Error::Write { path: path.into(), cause }.into()
}

fn lock(folder: &RunFolder) -> Result<History, Error> {
    let history = History::lock(&folder.history()).map_err(writing(&folder.history()))?;
    history.ok_or_else(|| Error::FolderBusy(folder.path().into()))
}

fn claim(folder: &RunFolder) -> Result<History, Error> {
    let refuse_if_taken =
        || if folder.is_taken() { Err(Error::FolderTaken(folder.path().into())) } else { Ok(()) };
    refuse_if_taken()?;
    fs::create_dir_all(folder.path()).map_err(writing(folder.path()))?;
    let history = lock(folder)?;
    // Another run may have come and gone before the lock was ours.
    refuse_if_taken().map(|()| history)
}

/// Removes what a write leaves if it is killed: `.NAME.` and six random characters.
fn remove_temporaries(folder: &RunFolder) {
    let ours = folder.replaced_files();
    for entry in fs::read_dir(folder.path()).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let parts = name.to_str().and_then(|name| name.strip_prefix('.')?.rsplit_once('.'));
        if parts
            .is_some_and(|(name, tail)| tail.len() == 6 && ours.contains(&folder.path().join(name)))
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
