//! Which settings each search reads.

use super::{Reward, Settings};
use crate::engine::{BuiltIn, Selection};

/// The keys of the `genome` section that only crossover reads.
const CROSSOVER: &[&str] = &["average_weights", "stay_disabled"];
/// Those that only mutation reads. The default search samples weights and grows in its own way.
const MUTATION: &[&str] = &[
    "change_activation",
    "changed_activations",
    "mutate_weights",
    "weight_step",
    "nudge",
    "mutated_share",
    "redraw_weight",
    "toggle_link",
    "enable_link",
    "delete_link",
    "delete_node",
];

pub(crate) fn is_for_crossover(section: &str, key: &str) -> bool {
    section == "genome" && CROSSOVER.contains(&key)
}

pub(crate) fn is_for_mutation(section: &str, key: &str) -> bool {
    section == "genome" && MUTATION.contains(&key)
}

impl Settings {
    /// Each setting, as `section.key`, that differs from its preset's value although the chosen
    /// search never reads it. The program names them at the start of a run.
    ///
    /// It sees only the settings. The default search does mutate genomes that are given to
    /// [`Neat::start_from`](crate::Neat::start_from), if it needs copies to fill a set population.
    ///
    /// ```
    /// use neatwork::{Breeder, Settings};
    ///
    /// let mut settings = Settings::default();
    /// settings.breeding.threshold = 2.0;
    /// assert_eq!(settings.ignored(), ["breeding.threshold"]);
    ///
    /// settings.run.strategy = Breeder::Species;
    /// assert!(settings.ignored().is_empty());
    /// ```
    pub fn ignored(&self) -> Vec<String> {
        let (values, base) = (self.to_value(), self.base().to_value());
        let mut ignored = Vec::new();
        for &(section, keys) in Self::SECTIONS {
            for key in keys.iter().map(|key| key.name) {
                if values[section][key] != base[section][key] && !self.reads(section, key) {
                    ignored.push(format!("{section}.{key}"));
                }
            }
        }
        ignored
    }

    /// Whether the chosen search reads a key.
    pub(super) fn reads(&self, section: &str, key: &str) -> bool {
        let by_strategy = || Selection::reads(self, section, key);
        // Mutants of the starting genomes fill a first generation of a set size.
        let mutates_ancestors = self.run.population.is_some() && !self.run.start_from.is_empty();
        match (section, key) {
            ("run", "strategy") => self.run.search != Reward::Elites,
            ("self_play", _) => self.run.search == Reward::SelfPlay,
            ("goal", "noise" | "prune") => self.run.search != Reward::SelfPlay,
            ("run", "input_ranges") => self.learns_units(),
            ("genome", "leaky_nodes" | "gated_nodes" | "time_constant") => self.genome.recurrent,
            ("genome", "output_activation" | "readout") => self.is_direct(),
            _ if is_for_mutation(section, key) && mutates_ancestors => true,
            _ if is_for_crossover(section, key) || is_for_mutation(section, key) => by_strategy(),
            ("run" | "task" | "goal" | "genome", _) => true,
            ("diversity", "bounds") | ("substrate", "layers") => true,
            ("substrate", _) => !self.is_direct(),
            _ => by_strategy(),
        }
    }
}
