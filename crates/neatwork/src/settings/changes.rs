//! How two sets of settings differ.

use serde_json::Value;

use super::Settings;
use crate::Error;

/// A setting, as `section.key`, with two values.
pub(crate) struct Change {
    pub key: String,
    pub old: String,
    pub new: String,
}

impl Settings {
    /// Every setting as its section and key.
    pub(super) fn keys() -> impl Iterator<Item = (&'static str, &'static str)> {
        Self::SECTIONS
            .iter()
            .flat_map(|&(section, keys)| keys.iter().map(move |key| (section, key.name)))
    }

    /// Every setting that has another value in `new`.
    pub(crate) fn changes(&self, new: &Self) -> Vec<Change> {
        if self == new {
            return Vec::new();
        }
        let show =
            |value: &Value| if value.is_null() { "(not set)".into() } else { value.to_string() };
        let (old, new) = (self.to_value(), new.to_value());
        let change = |(section, key): (&str, &str)| {
            let (old, new) = (&old[section][key], &new[section][key]);
            (old != new).then(|| Change {
                key: format!("{section}.{key}"),
                old: show(old),
                new: show(new),
            })
        };
        Self::keys().filter_map(change).collect()
    }

    /// Refuses the first change in `new` whose `section.key` is fixed.
    pub(crate) fn refuse_changes(
        &self,
        new: &Self,
        is_fixed: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        match self.changes(new).into_iter().find(|change| is_fixed(&change.key)) {
            Some(Change { key, old, new }) => {
                Err(Error::setting(&key, new, format!("what the run began with, {old}")))
            }
            None => Ok(()),
        }
    }

    /// A number that tells these settings from most others.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(self.to_value().to_string().as_bytes())
    }
}
