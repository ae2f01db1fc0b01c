//! Rank 0 of a job that scores networks.

use neatwork::{
    Error, Neat, Outcome, Settings,
    core::{Evaluation, TestResult},
    evolve::{Batch, Evaluator, Failure},
    net::{Express, Wiring},
    tasks::Arena,
};

use crate::{
    factory::Factory,
    message::{FlatWiring, Terms, append},
    scheduler::Scheduler,
};

/// Rank 0 of a job, which carries out its runs. Dropping it ends the other ranks.
pub struct Leader<'a> {
    pub(crate) threads: Option<usize>,
    pub(crate) scheduler: Scheduler,
    pub(crate) factory: Box<dyn Factory<FlatWiring> + 'a>,
    /// The arena that it serves, if it serves one.
    pub(crate) arena: Option<&'a dyn Arena>,
}

impl std::fmt::Debug for Leader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Leader").finish_non_exhaustive()
    }
}

impl Leader<'_> {
    /// Carries out a run, new or resumed, with the fitness that the cluster serves.
    pub fn run(&mut self, mut neat: Neat<'_>) -> Result<Outcome, Error> {
        if let Some(threads) = self.threads {
            neat = neat.threads(threads);
        }
        let arena = self.arena;
        if let Some(arena) = arena {
            neat = neat.in_arena(arena);
        }
        neat.evaluate_with(|run| {
            if let Some(arena) = arena {
                arena.check(run.shape())?;
            }
            self.evaluator(run.settings())
        })
    }

    /// The cluster as the evaluator of a [`Run`](neatwork::Run) with these settings, whose genomes
    /// may be any that encode a network.
    pub fn evaluator<'s, G: Express>(
        &'s mut self,
        settings: &Settings,
    ) -> Result<impl Evaluator<G> + use<'s, G>, Error> {
        let terms = Terms {
            task: settings.task.clone(),
            checksum: settings.task.checksum()?,
            substrate: settings.hyperneat_substrate()?,
        };
        let local = self.factory.make(&terms).map_err(|error| match error.downcast::<Error>() {
            Ok(error) => *error,
            Err(error) => neatwork::evolve::Error::Fitness(error).into(),
        })?;
        self.scheduler.begin_run();
        Ok(Networks { scheduler: &mut self.scheduler, terms, local })
    }

    /// For each rank, how many of the latest run's evaluations it made since the run began or was
    /// resumed. Rank 0 makes none unless it is alone.
    pub fn rank_evaluations(&self) -> &[u64] {
        &self.scheduler.evaluations
    }
}

struct Networks<'a> {
    scheduler: &'a mut Scheduler,
    terms: Terms,
    /// For a task's longer tests, and for everything if rank 0 is alone.
    local: Box<dyn Evaluator<FlatWiring> + 'a>,
}

impl<G: Express> Evaluator<G> for Networks<'_> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        if self.scheduler.is_alone() {
            let networks: Vec<_> = batch.genomes().iter().map(FlatWiring::of).collect();
            let ended = self.local.evaluate(&batch.with_genomes(&networks), results);
            self.scheduler.evaluations[0] += results.len() as u64;
            return ended;
        }
        let (mut wiring, mut flat) = (Wiring::default(), FlatWiring::default());
        let pack = |genome: &G, bytes: &mut Vec<u8>| {
            genome.wire(&mut wiring);
            flat.copy(&wiring);
            append(&flat, bytes);
        };
        self.scheduler.evaluate(batch, &self.terms, pack, results)
    }

    fn test(&mut self, genome: &G) -> TestResult {
        self.local.test(&FlatWiring::of(genome))
    }

    fn is_deterministic(&self) -> bool {
        self.local.is_deterministic()
    }

    fn is_indirect(&self) -> bool {
        self.local.is_indirect()
    }
}
