//! Which settings were chosen, and what becomes of the rest.

use neatwork_genome::GenomeSettings;

use super::Settings;

/// The sections and keys of settings that were chosen, though they may have their defaults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Given(Vec<(&'static str, &'static str)>);

impl Given {
    pub fn add(&mut self, section: &'static str, key: &'static str) {
        self.0.push((section, key));
    }

    pub fn has(&self, section: &str, key: &str) -> bool {
        self.0.contains(&(section, key))
    }
}

/// Settings are equal if their values are.
impl PartialEq for Given {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Settings {
    /// Makes a change. If that is to another search, preset or task, every setting that nobody chose
    /// gets the default of the new ones.
    pub(crate) fn choose(&mut self, change: impl FnOnce(&mut Self)) {
        let basis = |one: &Self| (one.run.search, one.run.preset, one.task.name);
        let before = basis(self);
        change(self);
        // A value that is out of range stays as it is, for the check to name.
        if basis(self) == before || self.check().is_err() {
            return;
        }
        let [old, new] = [before, basis(self)]
            .map(|(search, preset, task)| Self::rewarding(search, preset, task).to_value());
        let mut values = self.to_value();
        for (section, key) in Self::keys().filter(|&(section, key)| !self.given.has(section, key)) {
            if values[section][key] == old[section][key] && old[section][key] != new[section][key] {
                values[section][key] = new[section][key].clone();
            }
        }
        if let Ok(followed) = serde_json::from_value(values) {
            *self = Self { given: std::mem::take(&mut self.given), ..followed };
        }
    }

    /// Whether somebody chose `genome.max_links`. Otherwise it makes room for a large network.
    pub(crate) fn caps_links(&self) -> bool {
        self.given.has("genome", "max_links")
            || self.genome.max_links != GenomeSettings::default().max_links
    }

    /// Takes what a run worked out when it began from that run's settings, unless it is chosen here.
    pub(crate) fn complete_from(&mut self, saved: &Self) {
        self.run.seed = self.run.seed.or(saved.run.seed);
        self.task.name = self.task.name.or(saved.task.name);
        if !self.caps_links() {
            self.genome.max_links = self.genome.max_links.max(saved.genome.max_links);
        }
    }
}
