//! Which settings each search reads.

use super::{Breeder, Preset, Reward, Settings};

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
        let run = &self.run;
        let has_grid = run.search == Reward::Elites;
        let has_archive = matches!(run.search, Reward::Novelty | Reward::Blend | Reward::Local);
        let adapts = (run.preset, run.search, run.strategy)
            == (Preset::Default, Reward::Objective, Breeder::Auto);
        let has_species =
            !adapts && !has_grid && !self.uses_nsga2() && run.strategy != Breeder::Plus;
        let is_steady = run.strategy == Breeder::Steady;
        let has_mutants = !self.has_emitters() || self.emitters.mutants > 0;
        let has_gaussians = self.has_emitters() && self.emitters.gaussians > 0;
        match (section, key) {
            ("run", "strategy") => !has_grid,
            ("run", "input_ranges") => self.learns_units(),
            ("adaptation", _) => adapts,
            ("breeding", "births") => has_species && is_steady,
            ("breeding", "elite_species_size" | "stagnation" | "population_stagnation") => {
                has_species && !is_steady
            }
            ("compatibility" | "breeding", _) => has_species,
            ("genome", _) if CROSSOVER.contains(&key) => has_species || self.uses_nsga2(),
            // Mutants of the starting genomes fill a first generation of a set size.
            ("genome", _) if MUTATION.contains(&key) => {
                !adapts && has_mutants || run.population.is_some() && !run.start_from.is_empty()
            }
            ("novelty", _) | ("diversity", "metric") => has_archive,
            ("diversity", "blend") => run.search == Reward::Blend,
            ("diversity", "cells") => {
                self.reads("diversity", "axis_cells") && self.diversity.axis_cells.is_empty()
            }
            ("diversity", "axis_cells") => has_grid && self.diversity.centroids.is_none(),
            ("diversity", "centroids" | "frontier" | "floor") => has_grid,
            ("emitters", "mutants" | "gaussians") => self.has_emitters(),
            ("emitters", "newcomers") => self.has_emitters() && has_mutants,
            ("emitters", _) | ("diversity", "learning_rate") => has_gaussians,
            ("genome", "output_activation" | "readout") => self.is_direct(),
            ("substrate", "layers") => true,
            ("substrate", _) => !self.is_direct(),
            ("pareto", "mating") => self.uses_nsga2(),
            ("pareto", _) => run.search == Reward::Pareto,
            _ => true,
        }
    }

    /// Whether NSGA-II breeds. Any other Pareto search gives its ranks to the usual breeder.
    pub(crate) fn uses_nsga2(&self) -> bool {
        (self.run.preset, self.run.search, self.run.strategy)
            == (Preset::Default, Reward::Pareto, Breeder::Auto)
    }
}
