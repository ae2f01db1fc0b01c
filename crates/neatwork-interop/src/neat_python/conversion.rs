//! The books of a conversion: every key read is accounted for, and every setting written is checked.

use std::{collections::BTreeMap, fmt};

use neatwork::{Settings, SettingsFile};

use super::ini::Entry;
use crate::Error;

/// neat-python's settings as neatwork's.
#[derive(Clone, Debug)]
pub struct Converted {
    /// A settings file. What it leaves out comes from the classic preset.
    pub toml: String,
    /// What that file gives when no built-in task is named.
    pub settings: Settings,
    /// What became of each key, in the file's order.
    pub notes: Vec<Note>,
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

pub struct Books {
    entries: Vec<Entry>,
    fates: BTreeMap<usize, (Fate, String)>,
    /// Values as TOML, by their dotted keys.
    values: BTreeMap<&'static str, String>,
    /// Comments for the top of the file.
    pub remarks: Vec<String>,
}

impl Books {
    pub fn new(entries: Vec<Entry>, values: &[(&'static str, &str)]) -> Self {
        let values = values.iter().map(|&(key, value)| (key, value.into())).collect();
        Self { entries, fates: BTreeMap::new(), values, remarks: Vec::new() }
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

    pub fn carry(
        &mut self,
        entry: &Entry,
        key: &'static str,
        value: impl fmt::Display,
    ) -> Result<(), Error> {
        let line = self.set(entry, key, value)?;
        self.note(entry, Fate::Carried, &line);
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
        self.values.insert(key, value.to_string());
        Ok(line)
    }

    pub fn close(mut self) -> Converted {
        let mut toml =
            "# Converted from neat-python. What is left out has the classic preset's value.\n"
                .to_owned();
        toml.extend(self.remarks.iter().map(|remark| format!("# {remark}\n")));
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
        Converted { notes: notes.collect(), settings, toml }
    }
}

pub struct Section(pub Vec<Entry>);

impl Section {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.key == key)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        self.get(key).map(Entry::number).transpose()
    }
}
