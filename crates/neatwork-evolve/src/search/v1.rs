//! A search as version 0.1.0 serialised it.

use std::collections::VecDeque;

use neatwork_core::{Checked, Evaluation, Genome, Seed};
use serde::Deserialize;

use super::{Local, Progress};
use crate::{Champion, Error, GoalSettings, Noise, Strategy, budget, validation::TaskTests};

/// A saved search, whose strategy was an `S` and whose genomes are `G`.
#[derive(Debug, Deserialize)]
pub struct Search<S, G> {
    strategy: S,
    goal: Checked<GoalSettings>,
    seed: Seed,
    generation: u64,
    scores: Vec<f64>,
    stage_starts: Vec<u64>,
    counts: Counts,
    podium: Champions<G>,
}

#[derive(Debug, Deserialize)]
struct Counts {
    evaluations: u64,
    steps: u64,
    tests: u64,
    confirmations: u64,
    tested_at: u64,
    solved_at: Option<u64>,
}

#[derive(Debug, Deserialize)]
struct Champions<G> {
    leader: Option<Champion<G>>,
    confirmed: Option<Champion<G>>,
    retired: Option<Champion<G>>,
    contender: Option<Champion<G>>,
    records: VecDeque<Champion<G>>,
    tested: Vec<f64>,
    noise_seen: bool,
}

impl<S, G: Genome> Search<S, G> {
    /// The search as it is today, with its champion and its counts. `upgrade` makes today's
    /// strategy, and may add behaviours to the evaluations that its generation has had.
    pub fn upgrade<T: Strategy<Genome = G>, E: From<Error>>(
        self,
        upgrade: impl FnOnce(S, &mut [Evaluation]) -> Result<T, E>,
    ) -> Result<super::Search<T>, E> {
        let Self { goal, counts, podium, .. } = self;
        let mut told: Vec<Evaluation> = self.scores.into_iter().map(Evaluation::new).collect();
        let strategy = upgrade(self.strategy, &mut told)?;

        let noise = if podium.noise_seen { Noise::Present } else { Noise::Detect };
        let mut progress = Progress::first(noise);
        // That version left the rest of a solver's generation out of the count.
        let stopped_at = counts.solved_at.filter(|_| !goal.keep_going);
        progress.generation = self.generation;
        progress.admitted = told.len();
        progress.counts = budget::Counts {
            evaluations: stopped_at.unwrap_or(counts.evaluations),
            confirmations: counts.confirmations,
            steps: counts.steps,
            ..budget::Counts::default()
        };
        let validation = &mut progress.validation;
        let current = podium.confirmed.or(podium.leader);
        validation.is_stale = current.is_none() && podium.retired.is_some();
        validation.champion = current.or(podium.retired);
        validation.solved_at = counts.solved_at;
        validation.tests = TaskTests {
            waiting: podium.contender.filter(|_| validation.noise(goal.noise) != Noise::Present),
            tested: podium.tested,
            tested_at: counts.tested_at,
            count: counts.tests,
            episodes: 0,
        };
        let mut search = super::Search {
            strategy,
            goal,
            seed: self.seed,
            is_deterministic: false,
            progress,
            told,
            carried: 0,
            ledger: Default::default(),
            behaviour_length: None,
            objective_count: None,
            stage_starts: self.stage_starts,
            records: podium.records,
            before_closing: None,
            local: Local::new(),
        };
        search.check().map_err(Error::from)?;
        search.lay_out();
        Ok(search)
    }
}
