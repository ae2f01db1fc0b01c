//! The starting points for settings.

use neatwork_genome::{Activation, Normaliser, Readout, Start};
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

/// One of the NEAT paper's ablations: the part of the classic search that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ablation {
    /// A fixed, fully connected network with 10 hidden nodes.
    Growth,
    /// One species, and random starting topologies.
    Speciation,
    /// From 1 to 10 hidden nodes at the start, wired at random.
    MinimalStart,
    /// Mutation only.
    Crossover,
}

impl Ablation {
    /// Every ablation.
    pub const ALL: &[Self] = &[Self::Growth, Self::Speciation, Self::MinimalStart, Self::Crossover];
}

impl Settings {
    /// Removes one part of the classic search.
    pub fn ablate(&mut self, ablation: Ablation) -> Result<(), crate::Error> {
        if self.run.preset != Preset::Classic {
            return Err(crate::Error::setting("run.preset", "default", "classic for an ablation"));
        }
        let Self { genome, breeding, .. } = self;
        match ablation {
            Ablation::Growth => {
                (genome.start_hidden, genome.add_node, genome.add_link) = (10, 0.0, 0.0)
            }
            Ablation::Speciation => {
                (genome.start_hidden, genome.start, breeding.max_species) = (10, Start::Random, 1)
            }
            Ablation::MinimalStart => (genome.start_hidden, genome.start) = (10, Start::Random),
            Ablation::Crossover => breeding.mutation_only = 1.0,
        }
        Ok(())
    }

    /// A preset's settings. A task says whether networks need a memory, and under
    /// [`Preset::Classic`] brings the settings that the paper used for it.
    pub fn new(preset: Preset, task: Option<TaskName>) -> Self {
        let mut settings = Self::of_section_defaults();
        settings.run.preset = preset;
        settings.task.name = task;
        settings.genome.recurrent = task.is_some_and(TaskName::needs_memory);
        settings.compatibility.normaliser = Normaliser::OneWhenSmall;
        match preset {
            Preset::Default => settings.use_adaptation(),
            Preset::Classic => settings.use_paper(task),
        }
        settings
    }

    fn use_adaptation(&mut self) {
        let genome = &mut self.genome;
        genome.start = Start::Lean;
        genome.hidden_activations = vec![Activation::Tanh, Activation::Sin, Activation::Gauss];
        genome.output_activation = Activation::Tanh;
        genome.readout = Readout::Unit;
        genome.add_link = 0.02;
        genome.delayed_links = 0.7;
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
