//! A conversion of settings: every key read is accounted for, and every setting written is checked.

use std::{collections::BTreeMap, fmt};

use neatwork::{Preset, Settings, SettingsFile};

use super::ini::Entry;
use crate::Error;

/// The settings that a neat-python file speaks for.
const SEARCH_KEYS: [&str; 4] = ["run.population", "genome.", "compatibility.", "breeding."];
/// Those among them that depend on a task's size or body.
const TASK_KEYS: [&str; 3] = ["genome.max_", "genome.body_genes", "genome.evolve_body"];

/// neat-python's settings as neatwork's.
#[derive(Clone, Debug)]
pub struct Converted {
    /// A settings file, which makes the same search on every task.
    pub toml: String,
    /// What that file gives when no built-in task is named.
    pub settings: Settings,
    /// What became of each key, in the file's order.
    pub notes: Vec<Note>,
    /// Where the search as a whole is not the file's. These also head the settings file.
    pub warnings: Vec<String>,
    /// What the settings leave out, since it fits only the file's own fitness function.
    pub problem: Problem,
}

/// What a settings file says of the fitness function that it was written for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Problem {
    /// Its `num_inputs`.
    pub inputs: Option<usize>,
    /// Its `num_outputs`.
    pub outputs: Option<usize>,
    /// The fitness that counts as a solution.
    pub fitness_threshold: Option<f64>,
}

/// What became of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It means the same here.
    Carried,
    /// The nearest thing here differs.
    Approximated,
    /// It has no meaning here.
    Unused,
}

/// One key of the original file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Its section.
    pub section: String,
    /// Its name, in lower case.
    pub key: String,
    /// What became of it.
    pub fate: Fate,
    /// The settings that it became, or why there are none.
    pub detail: String,
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Carried => "Carried over",
            Self::Approximated => "Approximated",
            Self::Unused => "No meaning here",
        })
    }
}

pub struct Conversion {
    entries: Vec<Entry>,
    fates: BTreeMap<usize, (Fate, String)>,
    /// Values as TOML, by their dotted keys.
    values: BTreeMap<String, String>,
    /// Comments for the top of the file.
    pub remarks: Vec<String>,
    warnings: Vec<String>,
    pub problem: Problem,
}

impl Conversion {
    pub fn new(entries: Vec<Entry>, defaults: &[(&str, &str)]) -> Self {
        let mut values = plain_classic_settings();
        values.extend(defaults.iter().map(|&(key, value)| (key.into(), value.into())));
        let (remarks, warnings, problem) = Default::default();
        Self { entries, fates: BTreeMap::new(), values, remarks, warnings, problem }
    }

    pub fn has(&self, matches: impl Fn(&Entry) -> bool) -> bool {
        self.entries.iter().any(matches)
    }

    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|earlier| earlier == warning) {
            self.warnings.push(warning.into());
        }
    }

    pub fn warn_of_own_class(&mut self, section: &Section, usual: &str) {
        if let Some(entry) =
            section.0.first().filter(|entry| !entry.section.eq_ignore_ascii_case(usual))
        {
            let name = entry.section.escape_debug();
            self.warn(&format!(
                "[{name}] is read as [{usual}]. Whatever its class does differently is left out."
            ));
        }
    }

    /// Sections are named after users' classes, so one is known by holding the most of `keys`.
    /// Of equals, one called `usual` wins, and then the first.
    pub fn section(&self, usual: &str, keys: impl Fn(&str) -> bool) -> Section {
        let mut counts = BTreeMap::new();
        for entry in self.entries.iter().filter(|entry| keys(&entry.key)) {
            let rank = (0, entry.section.eq_ignore_ascii_case(usual), usize::MAX - entry.line);
            counts.entry(&entry.section).or_insert(rank).0 += 1;
        }
        let name = counts.into_iter().max_by_key(|&(_, rank)| rank).map(|(name, _)| name);
        Section(self.entries.iter().filter(|entry| Some(&entry.section) == name).cloned().collect())
    }

    pub fn note(&mut self, entry: &Entry, fate: Fate, detail: &str) {
        self.fates.insert(entry.line, (fate, detail.into()));
    }

    /// Notes a rule that is fixed here, and whether the entry asks for just that.
    pub fn note_same_if(&mut self, is_same: bool, entry: &Entry, rule: &str) {
        self.note(entry, if is_same { Fate::Carried } else { Fate::Approximated }, rule);
    }

    /// An entry may become several settings, and its note lists them all.
    pub fn carry(
        &mut self,
        entry: &Entry,
        key: &'static str,
        value: impl fmt::Display,
    ) -> Result<(), Error> {
        let line = self.set(entry, key, value)?;
        match self.fates.get_mut(&entry.line) {
            Some((_, detail)) => *detail += &format!(", {line}"),
            None => self.note(entry, Fate::Carried, &line),
        }
        Ok(())
    }

    pub fn approximate(
        &mut self,
        entry: &Entry,
        key: &'static str,
        value: impl fmt::Display,
        why: &str,
    ) -> Result<(), Error> {
        let line = self.set(entry, key, value)?;
        self.note(entry, Fate::Approximated, &format!("{line}; {why}"));
        Ok(())
    }

    pub fn set(
        &mut self,
        entry: &Entry,
        key: &'static str,
        value: impl fmt::Display,
    ) -> Result<String, Error> {
        let line = format!("{key} = {value}");
        SettingsFile::parse(&line)
            .map_err(|error| entry.refuse(format_args!("it becomes {key}, and {error}")))?;
        self.imply(key, value);
        Ok(line)
    }

    /// Sets a value that is known to be allowed.
    pub fn imply(&mut self, key: &'static str, value: impl fmt::Display) {
        self.values.insert(key.into(), value.to_string());
    }

    pub fn finish(mut self) -> Converted {
        let mut toml =
            "# Converted from neat-python. What its file did not decide has the NEAT paper's value.\n"
                .to_owned();
        toml.extend(self.warnings.iter().chain(&self.remarks).map(|line| format!("# {line}\n")));
        toml += "version = 1\n";
        let mut current = "";
        for (path, value) in &self.values {
            let (section, key) = path.split_once('.').unwrap_or_default();
            if std::mem::replace(&mut current, section) != section {
                toml += &format!("\n[{section}]\n");
            }
            toml += &format!("{key} = {value}\n");
        }
        let notes = self.entries.into_iter().map(|Entry { line, section, key, .. }| {
            let (fate, detail) = self
                .fates
                .remove(&line)
                .unwrap_or((Fate::Unused, "nothing here corresponds".into()));
            Note { section, key, fate, detail }
        });
        let settings =
            SettingsFile::parse(&toml).expect("each value was checked").settings(None, None);
        Converted {
            notes: notes.collect(),
            settings,
            toml,
            warnings: self.warnings,
            problem: self.problem,
        }
    }
}

/// The classic preset takes some values from a built-in task's paper. Writing out the plain ones
/// keeps a task from changing the search.
fn plain_classic_settings() -> BTreeMap<String, String> {
    let mut settings = BTreeMap::from_iter(Settings::new(Preset::Classic, None).entries());
    settings.retain(|key, _| {
        let is_in = |prefixes: &[&str]| prefixes.iter().any(|prefix| key.starts_with(prefix));
        is_in(&SEARCH_KEYS) && !is_in(&TASK_KEYS)
    });
    settings
}

pub struct Section(pub Vec<Entry>);

impl Section {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.key == key)
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.get(key).is_some_and(|entry| entry.word() == word)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        self.get(key).map(Entry::number).transpose()
    }

    /// The value of a node's attribute, if the file says that it is the same for all and never changes.
    pub fn constant(&self, attribute: &str) -> Result<Option<f64>, Error> {
        let number = |key: &str| self.number(&format!("{attribute}_{key}"));
        let is_zero = |key: &str| number(key).map(|value| value == Some(0.0));
        let is_constant =
            is_zero("init_stdev")? && (is_zero("mutate_rate")? || is_zero("mutate_power")?);
        Ok(number("init_mean")?.filter(|_| is_constant))
    }
}
