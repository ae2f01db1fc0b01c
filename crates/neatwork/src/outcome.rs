//! How a run ended.

use neatwork_core::{Genome as _, Seed, Size};
use neatwork_evolve::{Record, StopReason};
use neatwork_genome::Genome;
use neatwork_net::Network;

use crate::{Evolution, Findings, Found};

/// A run's champion and its counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The best network, without its dead structure. A solver outranks a fitter non-solver.
    pub champion: Network,
    /// Its fitness. Under noise, the mean of fresh evaluations that had no part in choosing it.
    pub fitness: f64,
    /// Whether it solved the task or reached the target.
    pub solved: bool,
    /// Its genome, to start another run from.
    pub genome: Genome,
    /// Its hidden nodes and connections.
    pub size: Size,
    /// The generation that it came from, counted from 1.
    pub found_in: u64,
    /// Why the run ended.
    pub stop: StopReason,
    /// The seed that repeats the run.
    pub seed: Seed,
    /// Evaluations in ask order, up to and including the first solver unless the run kept going.
    pub evaluations: u64,
    /// Generations evaluated, wholly or in part.
    pub generations: u64,
    /// Actions simulated in those evaluations.
    pub steps: u64,
    /// Candidates given the task's longer test, or a confirmation under noise.
    pub tests: u64,
    /// Evaluations outside the count, spent on detecting noise and confirming champions.
    pub confirmations: u64,
    /// The generation in which a curriculum added each stage after the first.
    pub stage_starts: Vec<u64>,
    /// What else it kept, if its evaluations have behaviours.
    pub findings: Findings,
    /// The settings that repeat the run.
    pub settings: crate::Settings,
    /// The record of the last generation.
    pub last: Record,
}

impl Outcome {
    /// How it ended, in a word or two. Some tasks have no solution, only better and worse.
    pub fn verdict(&self) -> &'static str {
        self.settings.verdict(self.solved)
    }

    pub(crate) fn new(outcome: neatwork_evolve::Outcome<Genome>, evolution: &Evolution) -> Self {
        let pruned = outcome.champion.genome.pruned();
        let mut champion = pruned.network();
        champion.names = evolution.names.clone();
        let records = evolution.search.records().map(|record| Found {
            genome: record.genome.clone(),
            fitness: record.evaluation.fitness,
            behaviour: record.evaluation.behaviour.clone().unwrap_or_default(),
        });
        Self {
            findings: Findings {
                records: records.collect(),
                ..evolution.search.strategy().findings(&evolution.settings)
            },
            champion,
            fitness: outcome.champion.evaluation.fitness,
            solved: outcome.champion.evaluation.is_solved(),
            genome: outcome.champion.genome,
            size: pruned.size(),
            found_in: outcome.champion.generation,
            stage_starts: evolution.search.stage_starts().into(),
            stop: outcome.stop,
            seed: evolution.search.seed(),
            evaluations: outcome.evaluations,
            generations: outcome.generations,
            steps: outcome.steps,
            tests: outcome.tests,
            confirmations: outcome.confirmations,
            settings: evolution.settings.clone(),
            last: evolution.search.record(),
        }
    }
}
