//! The starting points for settings.

use neatwork_genome::{Activation, Normaliser, Nudge, Readout, Start};
use serde::{Deserialize, Serialize};

use neatwork_novelty::{Admission, Among, Metric};

use super::{Reward, Settings, TaskName};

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

/// What turns one generation into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Breeder {
    /// Whatever suits the preset and the reward.
    Auto,
    /// NEAT's speciated reproduction.
    Species,
    /// A (μ + λ) evolution strategy, with half of the population each.
    Plus,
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

    /// A preset's settings for a search on fitness.
    pub fn new(preset: Preset, task: Option<TaskName>) -> Self {
        Self::rewarding(Reward::Objective, preset, task)
    }

    /// A preset's settings for any search. A task says whether networks need a memory and how its
    /// behaviours are measured, and under [`Preset::Classic`] brings its paper's settings.
    pub fn rewarding(search: Reward, preset: Preset, task: Option<TaskName>) -> Self {
        let mut settings = Self::of_section_defaults();
        (settings.run.preset, settings.run.search, settings.task.name) = (preset, search, task);
        settings.genome.recurrent = task.is_some_and(TaskName::needs_memory);
        settings.compatibility.normaliser = Normaliser::OneWhenSmall;
        if task == Some(TaskName::Vacuum) {
            settings.diversity.metric = Metric::PointWise;
        }
        match (preset, search) {
            (Preset::Default, Reward::Objective) => settings.use_adaptation(),
            (Preset::Default, _) => settings.use_exploration(),
            (Preset::Classic, _) => settings.use_paper(task),
        }
        if search != Reward::Objective {
            // Where scores move, an old best says nothing about progress.
            (settings.breeding.stagnation, settings.breeding.population_stagnation) =
                (u32::MAX.into(), u32::MAX.into());
        }
        settings
    }

    /// Small steps keep a child's behaviour near its parent's, and species keep many lines going.
    fn use_exploration(&mut self) {
        self.use_adaptation();
        let genome = &mut self.genome;
        (genome.start, genome.start_hidden, genome.add_link) = (Start::Full, 1, 0.1);
        (genome.weight_step, genome.weight_cap) = (1.0, 4.0);
        self.compatibility.weight = 3.0;
        self.breeding.target_species = Some(16);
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
        match task {
            Some(TaskName::Maze) => self.use_maze_paper(),
            Some(TaskName::Vacuum) => self.use_vacuum_lab(),
            Some(TaskName::Race) => self.use_racing_paper(),
            _ => {}
        }
    }

    /// Togelius and Lucas's (2006): a (50 + 50) strategy on a tanh network with one hidden layer.
    fn use_racing_paper(&mut self) {
        (self.run.strategy, self.run.population) = (Breeder::Plus, Some(100));
        let genome = &mut self.genome;
        (genome.start, genome.start_hidden, genome.add_link, genome.add_node) =
            (Start::Layered, 5, 0.0, 0.0);
        (genome.hidden_activations, genome.output_activation) =
            (vec![Activation::Tanh], Activation::Tanh);
        (genome.readout, genome.nudge) = (Readout::Unit, Nudge::Gaussian);
        (genome.mutate_weights, genome.weight_step, genome.redraw_weight) = (1.0, 0.3, 0.0);
    }

    /// Lehman and Stanley's (2011), but a generation at a time.
    fn use_maze_paper(&mut self) {
        self.run.population = Some(250);
        self.compatibility.weight = 3.0;
        self.breeding.target_species = Some(16);
        let genome = &mut self.genome;
        (genome.recurrent, genome.start_hidden) = (true, 1);
        (genome.add_link, genome.add_node) = (0.1, 0.005);
        (genome.weight_step, genome.weight_cap) = (0.8, 3.0);
        (self.novelty.admission, self.novelty.admission_threshold) = (Admission::Adaptive, 6.0);
    }

    /// Meeden's. The greatest distance is that of her 15 by 15 grid.
    fn use_vacuum_lab(&mut self) {
        self.run.population = Some(100);
        let novelty = &mut self.novelty;
        (novelty.among, novelty.max_distance, novelty.capacity) =
            (Among::Archive, Some(4454.77), 100);
        (novelty.admission, novelty.admission_threshold) = (Admission::Fixed, 0.25);
    }
}
