//! The results of an experiment, and their summary.

use neatwork_core::Seed;
use serde::{Deserialize, Serialize};

use super::statistics::{fisher, mann_whitney, mean, mean_interval, median, median_interval};
use crate::{Outcome, Settings};

/// Every run of every arm.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The arms, of which the first is the reference.
    pub arms: Vec<Arm>,
    /// The command that repeats it, for its report.
    pub command: Option<String>,
}

/// One set of settings and its runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arm {
    /// Its name.
    pub name: String,
    /// Its settings, without a seed.
    pub settings: Settings,
    /// Its runs, by seed.
    pub runs: Vec<RunResult>,
}

/// What an experiment keeps of a run's [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The run's seed.
    pub seed: Seed,
    /// Whether it solved the task.
    pub solved: bool,
    /// Every call of its fitness.
    pub evaluations: u64,
    /// Its champion's fitness, if that is finite.
    pub fitness: Option<f64>,
    /// The generation that its champion came from.
    pub generation: u64,
    /// Its champion's hidden nodes.
    pub hidden_nodes: usize,
    /// Its champion's connections.
    pub connections: usize,
    /// Its evaluations up to the first solution. Version 1 did not keep that.
    #[serde(default)]
    pub solved_at: Option<u64>,
    /// The episodes of the task's longer tests, which are not evaluations.
    #[serde(default)]
    pub test_episodes: u64,
}

impl RunResult {
    /// The evaluations that it took to solve the task, if it did.
    pub fn effort(&self) -> Option<u64> {
        self.solved.then(|| self.solved_at.unwrap_or(self.evaluations))
    }
}

impl<G, P> From<Outcome<G, P>> for RunResult {
    fn from(outcome: Outcome<G, P>) -> Self {
        Self {
            seed: outcome.seed,
            solved: outcome.solved,
            evaluations: outcome.evaluations,
            fitness: Some(outcome.fitness).filter(|fitness| fitness.is_finite()),
            generation: outcome.found_in,
            hidden_nodes: outcome.size.hidden_nodes,
            connections: outcome.size.connections,
            solved_at: outcome.solved_at,
            test_episodes: outcome.test_episodes,
        }
    }
}

/// An arm in figures. Those about evaluations are over its solved runs, as in the NEAT paper.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The arm's name.
    pub arm: String,
    /// Its runs.
    pub runs: u64,
    /// How many of them solved the task.
    pub solved: u64,
    /// The mean evaluations to a solution.
    pub mean_evaluations: Option<f64>,
    /// A 95% interval for that mean.
    pub mean_interval: Option<[f64; 2]>,
    /// The median evaluations to a solution.
    pub median_evaluations: Option<f64>,
    /// A 95% interval for that median.
    pub median_interval: Option<[f64; 2]>,
    /// The mean episodes of the task's longer tests, which are not evaluations.
    pub mean_test_episodes: Option<f64>,
    /// The champions' mean fitness.
    pub mean_fitness: Option<f64>,
    /// The mean generation that the champions came from.
    pub mean_generation: Option<f64>,
    /// The champions' mean hidden nodes.
    pub mean_hidden_nodes: Option<f64>,
    /// The champions' mean connections.
    pub mean_connections: Option<f64>,
    /// Mann-Whitney on evaluations against the first arm, with unsolved runs ranked last.
    pub p: Option<f64>,
    /// Fisher's test on the solved counts against the first arm.
    pub p_solved: Option<f64>,
    /// Mann-Whitney on the champions' fitness against the first arm.
    pub p_fitness: Option<f64>,
}

impl Arm {
    /// The evaluations of each solved run.
    pub fn solutions(&self) -> Vec<f64> {
        self.column(|run| Some(run.effort()? as f64))
    }

    fn column(&self, value: impl Fn(&RunResult) -> Option<f64>) -> Vec<f64> {
        self.runs.iter().filter_map(value).collect()
    }

    fn summary(&self, reference: Option<&Self>) -> Summary {
        let effort = |arm: &Self| {
            arm.column(|run| Some(run.effort().map_or(f64::MAX, |effort| effort as f64)))
        };
        let fitness = |arm: &Self| arm.column(|run| run.fitness);
        let counts = |arm: &Self| {
            [true, false]
                .map(|solved| arm.runs.iter().filter(|run| run.solved == solved).count() as u64)
        };
        let solutions = self.solutions();
        Summary {
            arm: self.name.clone(),
            runs: self.runs.len() as u64,
            solved: solutions.len() as u64,
            mean_evaluations: mean(&solutions),
            mean_interval: mean_interval(&solutions).map(|[low, high]| [low.max(0.0), high]),
            median_evaluations: median(&solutions),
            median_interval: median_interval(&solutions),
            mean_test_episodes: mean(
                &self.column(|run| run.solved.then_some(run.test_episodes as f64)),
            ),
            mean_fitness: mean(&fitness(self)),
            mean_generation: mean(&self.column(|run| Some(run.generation as f64))),
            mean_hidden_nodes: mean(&self.column(|run| Some(run.hidden_nodes as f64))),
            mean_connections: mean(&self.column(|run| Some(run.connections as f64))),
            p: reference.map(|reference| mann_whitney(&effort(self), &effort(reference))),
            p_solved: reference.map(|reference| fisher(counts(self), counts(reference))),
            p_fitness: reference.map(|reference| mann_whitney(&fitness(self), &fitness(reference))),
        }
    }
}

impl Comparison {
    /// One summary for each arm.
    pub fn summaries(&self) -> Vec<Summary> {
        self.arms
            .iter()
            .enumerate()
            .map(|(index, arm)| arm.summary(self.arms[..index].first()))
            .collect()
    }
}
