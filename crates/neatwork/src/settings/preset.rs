//! The starting points for settings.

use neatwork_genome::Normaliser;
use serde::{Deserialize, Serialize};

use super::{Settings, TaskName};

/// A search, with settings that suit it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// The search that needs the fewest evaluations. It is the same for every task.
    #[default]
    Default,
    /// NEAT as in Stanley and Miikkulainen's paper of 2002.
    Classic,
}

impl Preset {
    /// The population of the paper's experiments.
    pub(crate) const CLASSIC_POPULATION: usize = 150;
}

impl Settings {
    /// A preset's settings. A task says whether networks need a memory, and under
    /// [`Preset::Classic`] brings the settings that the paper used for it.
    pub fn new(preset: Preset, task: Option<TaskName>) -> Self {
        let mut settings = Self::of_section_defaults();
        settings.run.preset = preset;
        settings.task.name = task;
        settings.genome.recurrent = task.is_some_and(TaskName::needs_memory);
        settings.compatibility.normaliser = Normaliser::OneWhenSmall;
        settings.use_paper(task);
        settings
    }

    /// Gaps in the paper are filled from Stanley's C++.
    fn use_paper(&mut self, task: Option<TaskName>) {
        self.run.population = Some(Preset::CLASSIC_POPULATION);
        if matches!(task, Some(TaskName::DoublePole | TaskName::DoublePoleHidden)) {
            self.genome.bias_input = 0.5;
        }
        if task == Some(TaskName::DoublePoleHidden) {
            self.run.population = Some(1000);
            self.compatibility.weight = 3.0;
            self.breeding.threshold = 4.0;
            self.breeding.survival = 0.4;
            self.genome.add_link = 0.3;
            self.genome.add_node = 0.01;
            self.genome.weight_step = 1.8;
            self.genome.toggle_link = 0.1;
            self.genome.enable_link = 0.05;
        }
    }
}
