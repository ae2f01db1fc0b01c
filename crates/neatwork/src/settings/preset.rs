//! The starting points for settings.

use neatwork_genome::{
    Activation::{Abs, Gauss, Sin, Tanh},
    Normaliser, Nudge, Readout, Start,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Reward, Settings, TaskName};

/// A search, with settings that suit it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Breeder {
    /// Whatever suits the preset and the reward.
    Auto,
    /// NEAT's speciated reproduction.
    Species,
    /// A (μ + λ) evolution strategy, with half of the population each.
    Plus,
    /// NEAT's species in a steady state: a few children at a time replace the weakest members.
    Steady,
}

/// One of the NEAT paper's ablations: the part of the classic search that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ablation {
    /// A fixed network with one fully connected layer of 10 hidden nodes.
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
                (genome.start_hidden, genome.start) = (10, Start::Layered);
                (genome.add_node, genome.add_link) = (0.0, 0.0);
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
        settings.compatibility.normaliser = Normaliser::OneWhenSmall;
        settings.breeding.target_species = None;
        match (preset, search) {
            (Preset::Default, Reward::Objective | Reward::SelfPlay) => settings.use_adaptation(),
            (Preset::Default, Reward::Pareto) => settings.use_trade_offs(),
            (Preset::Default, Reward::Elites) => settings.use_emitters(),
            (Preset::Default, _) => settings.use_novelty(),
            // The rest of the sections' own defaults are the paper's.
            (Preset::Classic, _) => settings.run.population = Some(Preset::CLASSIC_POPULATION),
        }
        if search == Reward::Pareto {
            // The first solver is only one end of a front, and the other takes deletions to reach.
            (settings.goal.keep_going, settings.genome.delete_link) = (true, 0.1);
        }
        if let Some(task) = task.and_then(TaskName::definition) {
            settings.overlay(task.settings);
            if preset == Preset::Classic {
                settings.overlay(task.classic_settings);
            }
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
        genome.hidden_activations = vec![Tanh, Sin, Gauss];
        self.compatibility.weight = 3.0;
        self.breeding.target_species = Some(16);
    }

    /// Novelty never objects to more structure, so genomes must lose it as fast as they gain it.
    fn use_novelty(&mut self) {
        self.use_exploration();
        (self.genome.delete_link, self.genome.delete_node) = (0.05, 0.04);
    }

    /// Survivors are kept for long, so their children need steps of every size.
    fn use_trade_offs(&mut self) {
        self.use_adaptation();
        let genome = &mut self.genome;
        (genome.start, genome.start_hidden) = (Start::Full, 1);
        (genome.nudge, genome.weight_step, genome.mutated_share) = (Nudge::Multiscale, 3.0, 0.5);
        (genome.add_link, genome.add_node, genome.redraw_weight) = (0.1, 0.05, 0.02);
        genome.hidden_activations = vec![Tanh, Sin, Sin, Gauss, Abs, Abs];
        genome.change_activation = 0.1;
    }

    /// A mutation moves a few weights far, and emitters scale it down by a random share.
    fn use_emitters(&mut self) {
        self.use_exploration();
        let genome = &mut self.genome;
        (genome.start_hidden, genome.mutate_weights, genome.redraw_weight) = (0, 1.0, 0.0);
        (genome.nudge, genome.mutated_share, genome.weight_step) = (Nudge::Gaussian, 0.3, 3.0);
        (genome.weight_cap, self.diversity.frontier) = (16.0, 30);
    }

    fn use_adaptation(&mut self) {
        let genome = &mut self.genome;
        genome.start = Start::Lean;
        // A sine is bounded and nearly linear about 0, and yet a few give products and switches.
        genome.hidden_activations = vec![Sin];
        genome.output_activation = Tanh;
        genome.readout = Readout::Unit;
        genome.add_link = 0.02;
        genome.delayed_links = 0.7;
    }

    /// Lays a task's TOML over these settings.
    fn overlay(&mut self, toml: &str) {
        if toml.is_empty() {
            return;
        }
        let sections: Map<String, Value> =
            toml::from_str(toml).expect("a built-in task's settings are TOML");
        let mut values = self.to_value();
        for (section, entries) in sections {
            for (key, value) in entries.as_object().into_iter().flatten() {
                values[&section][key] = value.clone();
            }
        }
        *self = serde_json::from_value(values).expect("a built-in task's settings are valid");
    }
}
