//! Keeping a run's folder current, so that a kill at any instant loses only recent work.

use std::{
    fs, io,
    path::Path,
    time::{Duration, Instant},
};

use neatwork_core::files;
use neatwork_evolve::{Record, StopReason};

use super::{RunFolder, folder::numbered_files, history::History, saved_run};
use crate::{
    Error, FrontMember, Phenotype, SerdeStrategy, Settings, run::State, self_play::League,
};

/// Saves come this often. A long generation pauses for one after as long again, so a crash costs
/// under a minute.
const INTERVAL: Duration = Duration::from_secs(20);

pub(crate) struct Keeper<S: SerdeStrategy> {
    pub folder: RunFolder,
    /// Generations between checkpoints, besides those that time calls for.
    pub every: Option<u64>,
    history: History,
    /// What `config.toml` says. It is rewritten only if that changes, so a user's comments stay.
    config: Option<Settings>,
    /// The settings that were edited there since the run was saved, if a program may now undo that.
    pub edited: Vec<String>,
    /// `None` until the folder's files have been brought into line with the run.
    saved: Option<Instant>,
    is_behind: bool,
    /// Pointers, so that the code that saves is compiled only where a run is given a folder.
    write_run: Writer<S>,
    write_findings: Writer<S>,
}

type Writer<S> = fn(&mut Keeper<S>, &State<S>) -> Result<(), Error>;

impl<S: SerdeStrategy> Keeper<S> {
    pub(super) fn new<P: Phenotype<S::Genome>>(
        folder: RunFolder,
        history: History,
        config: Option<Settings>,
    ) -> Self {
        Self {
            folder,
            every: None,
            history,
            config,
            edited: Vec::new(),
            saved: None,
            is_behind: false,
            write_run: Self::write_run::<P>,
            write_findings: Self::write_findings::<P>,
        }
    }

    pub fn interval(&self) -> Duration {
        INTERVAL
    }

    /// Whether there are results that no save has.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// A program that is simply run again must not overrule an edit without a word.
    pub fn refuse_to_undo_edits(&self, saved: &Settings, new: &Settings) -> Result<(), Error> {
        let mut changes = saved.changes(new).into_iter();
        let Some(undone) = changes.find(|change| self.edited.contains(&change.key)) else {
            return Ok(());
        };
        let allowed = format!("{}, as the program sets it; change it there", undone.new);
        Err(Error::setting(&undone.key, undone.old, allowed).in_file(&self.folder.config()))
    }

    /// Takes in a batch, and saves if that is due. `record` is its generation's, if that is over.
    pub fn note(&mut self, state: &State<S>, record: Option<&Record>) -> Result<(), Error> {
        self.is_behind = true;
        if let Some(record) = record {
            self.history.write(record).map_err(|cause| writing(&self.folder.history())(cause))?;
        }
        let is_counted = record
            .zip(self.every)
            .is_some_and(|(record, every)| record.generation.is_multiple_of(every));
        let is_due = is_counted || self.saved.is_none_or(|saved| saved.elapsed() >= INTERVAL);
        if is_due { self.save(state) } else { Ok(()) }
    }

    pub fn save(&mut self, state: &State<S>) -> Result<(), Error> {
        (self.write_run)(self, state)
    }

    /// Saves, and writes what the run found besides its champion.
    pub fn finish(&mut self, state: &State<S>) -> Result<(), Error> {
        self.save(state)?;
        (self.write_findings)(self, state)
    }

    fn write_run<P: Phenotype<S::Genome>>(&mut self, state: &State<S>) -> Result<(), Error> {
        let (folder, search) = (&self.folder, &state.search);
        let is_first = self.saved.is_none();
        if is_first {
            remove_temporaries(folder);
        }
        if is_first && !folder.checkpoint().exists() {
            // From here on the folder can be resumed.
            saved_run::save(state, &folder.checkpoint())?;
        }
        // The history reaches the disk first, so it is never behind a checkpoint.
        let record = search.record();
        let written = match search.is_generation_over() || search.pending_test().is_some() {
            true => self.history.write(&record),
            false => self.history.rewind(record.generation),
        };
        written.and_then(|()| self.history.sync()).map_err(writing(&folder.history()))?;
        if let Some(champion) = search.champion() {
            if let Some(pattern) = state.pattern::<P>(&champion.genome) {
                pattern.save(folder.pattern())?;
            }
            if let Some(second) = state.league().and_then(League::second_champion) {
                second.save(folder.second_champion())?;
            }
            match state.finished::<P>(&champion.genome).0.as_network() {
                Some(network) => network.save(folder.champion())?,
                None => {
                    files::write(&folder.champion(), genome_json(&champion.genome)?.as_bytes())?
                }
            }
        }
        saved_run::save(state, &folder.checkpoint())?;
        if self.config.as_ref() != Some(&state.settings) {
            state.settings.save(folder.config())?;
            self.config = Some(state.settings.clone());
        }
        (self.saved, self.is_behind) = (Some(Instant::now()), false);
        Ok(())
    }

    fn write_findings<P: Phenotype<S::Genome>>(&mut self, state: &State<S>) -> Result<(), Error> {
        let Ok(outcome) = state.outcome::<P>(StopReason::Requested) else { return Ok(()) };
        for (path, kept) in [
            (self.folder.records(), &outcome.findings.records),
            (self.folder.archive(), &outcome.findings.archive),
        ] {
            let texts = kept
                .iter()
                .map(|found| file_text(&state.finished::<P>(&found.genome).0, &found.genome));
            write_numbered(&path, texts)?;
        }
        if !outcome.front.is_empty() {
            // A front can shrink, and what has left it must not seem to belong.
            for file in numbered_files(&self.folder.front()) {
                fs::remove_file(&file).map_err(writing(&file))?;
            }
            let texts = outcome.front.iter().map(|one| file_text(&one.network, &one.genome));
            write_numbered(&self.folder.front(), texts)?;
            files::write(&self.folder.front_table(), front_table(&outcome.front).as_bytes())?;
        }
        Ok(())
    }
}

fn numbered_name(index: usize) -> String {
    format!("{:03}.json", index + 1)
}

/// They can be had again from the checkpoint, so they are not worth a sync each.
fn write_numbered(
    folder: &Path,
    texts: impl Iterator<Item = Result<String, Error>>,
) -> Result<(), Error> {
    for (index, text) in texts.enumerate() {
        let (file, text) = (folder.join(numbered_name(index)), text?);
        fs::create_dir_all(folder).and_then(|()| fs::write(&file, text)).map_err(writing(&file))?;
    }
    Ok(())
}

fn front_table<G, P>(front: &[FrontMember<G, P>]) -> String {
    let count = front.first().map_or(0, |member| member.objectives.len());
    let mut table = String::from("file,solved,hidden_nodes,connections");
    table.extend((1..=count).map(|number| format!(",objective_{number}")));
    // Only a front that noise has had measured again has more to say.
    let is_measured = front.iter().any(|member| member.samples > 0);
    if is_measured {
        table += ",samples";
        table.extend((1..=count).map(|number| format!(",standard_error_{number}")));
    }
    for (index, member) in front.iter().enumerate() {
        let FrontMember { solved, size, objectives, samples, standard_errors, .. } = member;
        let file = numbered_name(index);
        table += &format!("\n{file},{solved},{},{}", size.hidden_nodes, size.connections);
        table.extend(objectives.iter().map(|value| format!(",{value:?}")));
        if is_measured {
            let error =
                |at| standard_errors.get(at).map_or(",".into(), |error| format!(",{error:?}"));
            table += &format!(",{samples}{}", String::from_iter((0..count).map(error)));
        }
    }
    table + "\n"
}

fn file_text<G: serde::Serialize>(made: &impl Phenotype<G>, genome: &G) -> Result<String, Error> {
    made.as_network().map_or_else(|| genome_json(genome), |network| Ok(network.to_json()))
}

/// What is kept of a genome that has no network.
fn genome_json(genome: &impl serde::Serialize) -> Result<String, Error> {
    serde_json::to_string(genome)
        .map_err(|error| Error::Format(format!("the genome cannot be written as JSON: {error}")))
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| neatwork_core::Error::Write { path: path.into(), cause }.into()
}

pub(super) fn lock(folder: &RunFolder) -> Result<History, Error> {
    let history = History::lock(&folder.history()).map_err(writing(&folder.history()))?;
    history.ok_or_else(|| Error::FolderBusy(folder.path().into()))
}

pub(super) fn claim(folder: &RunFolder) -> Result<History, Error> {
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
