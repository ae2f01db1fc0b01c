//! Everything that decides a run's result.

mod changes;
mod diversity;
mod given;
mod ignored;
mod input_ranges;
mod preset;
mod read;
mod substrate;
mod write;

pub use diversity::{DiversitySettings, Reward};
pub(crate) use ignored::{is_for_crossover, is_for_mutation};
use neatwork_core::{Key, Section, Seed, settings};
use neatwork_evolve::{
    AdaptationSettings, BreedingSettings, EmitterSettings, GoalSettings, MAX_POPULATION,
    ParetoSettings,
};
use neatwork_genome::{CompatibilitySettings, GenomeSettings};
use neatwork_novelty::NoveltySettings;
use neatwork_substrate::SubstrateSettings;
pub use neatwork_tasks::{Baseline, Contestant, TaskName, TaskSettings};
pub use preset::{Ablation, Breeder, Preset};
pub use read::SettingsFile;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, self_play::SelfPlaySettings};

/// The version of the settings file.
const VERSION: u64 = 1;

settings! {
    /// Which search runs, and from where.
    pub struct RunSettings in "run" {
        /// The search, and the values of whatever is not set: "default" or "classic".
        preset: Preset = Preset::Default;
        /// What selection rewards: "objective", "novelty", "blend", "local", "elites", "random"
        /// or "pareto". A run that plays games has "self_play".
        search: Reward = Reward::Objective;
        /// Fixes every bit of the run. If it is not set, one is drawn.
        seed: Option<Seed> = None;
        /// The networks in each generation. If it is not set, the search chooses.
        population: Option<usize> = None, from 2, to MAX_POPULATION;
        /// What breeds. "auto" is the preset's own; "species" is NEAT's reproduction; "plus" keeps
        /// the better half, scores it again, and replaces the rest with its mutants; "steady" has
        /// species whose weakest members are replaced, `breeding.births` at a time.
        strategy: Breeder = Breeder::Auto;
        /// Network or genome files to start from.
        start_from: Vec<String> = Vec::new();
        /// The usual [low, high] of each input, for networks that are run where the search cannot
        /// watch them.
        input_ranges: Vec<[f32; 2]> = Vec::new();
    }
}

/// Declares [`Settings`] and the list of its sections together.
macro_rules! sections {
    ($($(#[$doc:meta])* $field:ident: $section:ty,)+) => {
        /// Everything that decides a run's result. Threads, vector width and saving do not.
        ///
        /// Start from [`Settings::new`], or read TOML with [`SettingsFile`].
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(remote = "Self", deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Settings {
            $(
                $(#[$doc])*
                #[serde(default)]
                pub $field: $section,
            )+
            #[serde(skip)]
            pub(crate) given: given::Given,
        }

        impl Settings {
            const SECTIONS: &[(&str, &[Key])] = &[$((<$section>::NAME, <$section>::KEYS)),+];

            fn of_section_defaults() -> Self {
                Self { $($field: Default::default(),)+ given: Default::default() }
            }

            /// Refuses the first value that is outside its range.
            pub fn check(&self) -> Result<(), Error> {
                $(self.$field.check()?;)+
                self.check_input_ranges()
            }
        }
    };
}

sections! {
    /// Which search runs, and from where.
    run: RunSettings,
    /// The built-in task, if there is one.
    task: TaskSettings,
    /// What the run aims for, and when it stops.
    goal: GoalSettings,
    /// How the default search tunes weights and moves on.
    adaptation: AdaptationSettings,
    /// How genomes start, mutate and cross.
    genome: GenomeSettings,
    /// The distance between genomes.
    compatibility: CompatibilitySettings,
    /// How species form and breed.
    breeding: BreedingSettings,
    /// How novelty is measured, and what the archive keeps.
    novelty: NoveltySettings,
    /// How the searches for diversity see behaviours.
    diversity: DiversitySettings,
    /// Which emitters fill a map of elites.
    emitters: EmitterSettings,
    /// How objectives are traded off.
    pareto: ParetoSettings,
    /// The layers that HyperNEAT's pattern network gives weights to.
    substrate: SubstrateSettings,
    /// Who plays in self-play.
    self_play: SelfPlaySettings,
}

neatwork_core::serde_checked!(Settings);

impl Settings {
    /// A word or two for how a run or a trial under these settings ended.
    pub fn verdict(&self, solved: bool) -> &'static str {
        let task = self.task.name.and_then(TaskName::definition);
        match (solved, self.goal.target, task.is_none_or(|task| task.is_open_ended)) {
            (true, ..) => "solved",
            (false, None, true) => "finished",
            (false, ..) => "not solved",
        }
    }

    /// The seed. If there is none, one that is short enough to type is drawn and kept. In a
    /// browser each draw differs from the last, but every load of the page may repeat them.
    pub fn pin_seed(&mut self) -> Result<Seed, Error> {
        #[cfg(feature = "entropy")]
        if self.run.seed.is_none() {
            self.run.seed = entropy().map(|seed| Seed(seed.into()));
        }
        self.run.seed.ok_or_else(|| {
            Error::setting(
                "run.seed",
                "(not set)",
                "given, since there is no entropy to draw one from",
            )
        })
    }

    /// A table of sections, each a table of values.
    fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("every key is a string")
    }
}

#[cfg(all(feature = "entropy", not(target_os = "unknown")))]
fn entropy() -> Option<u32> {
    getrandom::u32().ok()
}

/// A browser's own entropy is out of reach without JavaScript, which is the program's to choose.
#[cfg(all(feature = "entropy", target_os = "unknown"))]
fn entropy() -> Option<u32> {
    use std::hash::{BuildHasher, RandomState};
    Some(RandomState::new().hash_one(()) as u32)
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Preset::Default, None)
    }
}

impl Settings {
    /// The members of a generation, for a search that needs their number set.
    pub(crate) fn population(&self) -> usize {
        self.run.population.unwrap_or(Preset::CLASSIC_POPULATION)
    }
}
