//! The search as ask and tell.

use neatwork_arena::Arena;
use neatwork_core::{Evaluation, Genome as _, Seed};
use neatwork_evolve::{
    Dispatcher, Evaluator, IntoEvaluation, Pause, Record, Search, StopReason, Strategy, Ticket,
    Workers,
};
use neatwork_genome::Genome;
use neatwork_math::Simd;
use neatwork_net::{Names, Network};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Outcome, Settings, Trial,
    engine::Engine,
    scoring::{self, InArena},
};

/// A run whose loop belongs to the caller. [`Neat::start`](crate::Neat::start) makes one.
///
/// ```
/// use neatwork::prelude::*;
///
/// let mut evolution = Neat::new(1, 1).seed(1).population(50).target(-0.001).start()?;
/// while evolution.stop_reason().is_none() {
///     let mut generation = evolution.ask();
///     let miss = |net: &mut Network| -(net.activate(&[1.0])[0] - 0.8).abs();
///     let fitness: Vec<f32> = generation.networks.iter_mut().map(miss).collect();
///     evolution.tell(&generation, fitness)?;
/// }
/// assert!(evolution.outcome().unwrap().solved);
/// # Ok::<(), neatwork::Error>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Evolution {
    pub(crate) settings: Settings,
    pub(crate) task_checksum: u32,
    pub(crate) names: Names,
    pub(crate) search: Search<Engine>,
}

/// Networks that are waiting for their fitness.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generation {
    /// The networks, each with a fresh memory. They may be moved out.
    pub networks: Vec<Network>,
    /// A seed for the world that they play in, new each generation.
    pub seed: Seed,
    /// The latest stage of a curriculum to score them on, from 0.
    pub stage: usize,
    ticket: Ticket,
}

impl Evolution {
    /// The networks to evaluate next. Asking again gives the same ones, until they are told.
    pub fn ask(&mut self) -> Generation {
        let batch = self.search.ask();
        let networks = batch.genomes().iter().map(Genome::network).collect();
        Generation { networks, seed: batch.seed(0), stage: batch.stage(), ticket: batch.ticket() }
    }

    /// Takes one fitness for each network, in order. A wrong count, a generation that was told
    /// already, or nothing but NaN is an error that changes nothing.
    pub fn tell<R: Into<Evaluation>>(
        &mut self,
        generation: &Generation,
        results: impl IntoIterator<Item = R>,
    ) -> Result<Record, Error> {
        Ok(self.search.tell(generation.ticket, results)?)
    }

    /// Why the target or a budget says to stop, if one does. Ask and tell go on working regardless.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.search.stop_reason()
    }

    /// The best so far, with the fitness that it was told. Under noise that is the best of the
    /// latest generation, and lucky; [`Evolution::confirm`] gives a fair figure.
    pub fn outcome(&self) -> Option<Outcome> {
        let stop = self.stop_reason().unwrap_or(StopReason::Requested);
        Some(Outcome::new(self.search.outcome(stop)?, self))
    }

    /// The best so far, scored afresh by `fitness` if the task is noisy. The search is unchanged.
    pub fn confirm<R: IntoEvaluation>(
        &self,
        fitness: impl FnMut(&mut Network, Trial) -> R,
    ) -> Result<Outcome, Error> {
        self.conclude(&mut scoring::local(
            Dispatcher::new(Workers::one(), Pause::default()),
            fitness,
        ))
    }

    /// [`Evolution::confirm`] in an arena.
    pub fn confirm_in(&self, arena: &dyn Arena) -> Result<Outcome, Error> {
        self.conclude(&mut InArena::new(
            Dispatcher::new(Workers::one(), Pause::default()),
            arena,
            self,
            Simd::Auto,
        )?)
    }

    fn conclude(&self, evaluator: &mut dyn Evaluator<Genome>) -> Result<Outcome, Error> {
        let stop = self.stop_reason().unwrap_or(StopReason::Requested);
        Ok(Outcome::new(self.search.conclude(evaluator, stop)?, self))
    }

    /// The current generation's genomes, in the order of their networks.
    pub fn genomes(&self) -> &[Genome] {
        self.search.strategy().candidates()
    }

    /// The numbers of inputs and outputs.
    pub fn shape(&self) -> (usize, usize) {
        self.search.strategy().pool().shape()
    }

    /// The settings in force, with the seed.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes settings, from the next generation that is bred. The seed, preset, search, grid, task and
    /// objective cannot change. On an error nothing does.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        settings.check()?;
        let (old, new) = (&self.settings, &settings);
        let grid_of = |Settings { diversity, .. }: &Settings| {
            (diversity.metric, diversity.bounds.clone(), diversity.cells)
        };
        for (key, is_kept) in [
            ("run.seed", old.run.seed == new.run.seed),
            ("run.preset", old.run.preset == new.run.preset),
            ("run.start_from", old.run.start_from == new.run.start_from),
            ("run.strategy", old.run.strategy == new.run.strategy),
            ("run.search", old.run.search == new.run.search),
            ("diversity", grid_of(old) == grid_of(new)),
            ("task", old.task == new.task),
        ] {
            if !is_kept {
                return Err(Error::setting(key, "a new value", "what the run began with"));
            }
        }
        let pool = self.search.strategy().reconfigured_pool(&settings)?;
        self.search.set_goal(settings.goal.clone())?;
        self.search.strategy_mut().configure(pool, &settings)?;
        self.settings = settings;
        Ok(())
    }

    fn check(&self) -> Result<(), &'static str> {
        let pool = self.search.strategy().pool();
        if self.search.kept().all(|genome| genome.belongs(pool))
            && self.search.strategy().is_sound(self.search.told())
        {
            Ok(())
        } else {
            Err("what it kept does not fit the run")
        }
    }
}

neatwork_core::serde_checked!(Evolution);
