//! How two sets of settings differ.

use serde_json::Value;

use super::Settings;
use crate::Error;

impl Settings {
    /// Every setting as its section and key.
    fn keys() -> impl Iterator<Item = (&'static str, &'static str)> {
        Self::SECTIONS
            .iter()
            .flat_map(|&(section, keys)| keys.iter().map(move |key| (section, key.name)))
    }

    /// Refuses the first change in `new` whose `section.key` is fixed.
    pub(crate) fn refuse_changes(
        &self,
        new: &Self,
        is_fixed: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        if self == new {
            return Ok(());
        }
        let show =
            |value: &Value| if value.is_null() { "(not set)".into() } else { value.to_string() };
        let (old, new) = (self.to_value(), new.to_value());
        for (section, key) in Self::keys() {
            let (name, old, new) =
                (format!("{section}.{key}"), &old[section][key], &new[section][key]);
            if old != new && is_fixed(&name) {
                let allowed = format!("what the run began with, {}", show(old));
                return Err(Error::setting(&name, show(new), allowed));
            }
        }
        Ok(())
    }

    /// If the search, preset or task is no longer that of `before`, gives every setting that had
    /// its default then the default of the new ones.
    pub(crate) fn follow_defaults(&mut self, before: &Self) {
        let basis = |one: &Self| (one.run.search, one.run.preset, one.task.name);
        if basis(self) == basis(before) {
            return;
        }
        let [old, new] = [basis(before), basis(self)]
            .map(|(search, preset, task)| Self::rewarding(search, preset, task).to_value());
        let mut values = self.to_value();
        for (section, key) in Self::keys() {
            if values[section][key] == old[section][key] && old[section][key] != new[section][key] {
                values[section][key] = new[section][key].clone();
            }
        }
        // A value that is out of range stays as it is, for the check to name.
        if let Ok(followed) = serde_json::from_value(values) {
            *self = followed;
        }
    }
}
