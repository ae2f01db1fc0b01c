//! Evaluators for any genome that encodes a network: closures and arenas.

use neatwork_arena::{Arena, Candidate, Candidates, LANES, Rules};
use neatwork_core::{Evaluation, TestResult};
use neatwork_evolve::{Batch, Dispatcher, Evaluator, Failure, IntoEvaluation, Jobs, Trial};
use neatwork_net::{Express, InputWatch, Network, Wiring};

/// Scores a genome's network, and records its inputs if the trial asks for that.
#[inline]
fn score<G: Express>(
    genome: &G,
    trial: Trial,
    network: &mut Network,
    fitness: impl FnOnce(&mut Network) -> Result<Evaluation, Failure>,
) -> Result<Evaluation, Failure> {
    network.rewire(|wiring| genome.wire(wiring));
    if !trial.is_watched {
        return fitness(network);
    }
    let watch = network.watch();
    Ok(with_inputs(fitness(network)?, &watch))
}

fn with_inputs(evaluation: Evaluation, watch: &InputWatch) -> Evaluation {
    if evaluation.has_inputs() { evaluation } else { evaluation.with_inputs(watch.stats()) }
}

/// Evaluates every member that `jobs` can claim, reusing one network's buffers.
fn score_all<G: Express, R: IntoEvaluation>(
    jobs: &mut Jobs<'_>,
    batch: &Batch<'_, G>,
    network: &mut Network,
    mut fitness: impl FnMut(&mut Network, Trial) -> R,
) {
    while let Some(index) = jobs.claim() {
        let trial = batch.trial(index);
        let fitness = |network: &mut Network| fitness(network, trial).into_evaluation();
        jobs.finish(index, score(&batch.genomes()[index], trial, network, fitness));
    }
}

/// A function of a network, run on the batch's threads.
pub struct Closure<S, I, F> {
    init: I,
    fitness: F,
    takes_seeds: bool,
    dispatcher: Dispatcher<(Network, Option<S>)>,
}

impl<S, I, F> std::fmt::Debug for Closure<S, I, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Closure").finish_non_exhaustive()
    }
}

impl<S, I, F> Closure<S, I, F> {
    /// `init` makes a state for each thread when it is first needed, which lasts for the whole run.
    pub fn new<R>(init: I, fitness: F) -> Self
    where
        I: Fn() -> S,
        F: Fn(&mut S, &mut Network, Trial) -> R,
    {
        Self { init, fitness, takes_seeds: true, dispatcher: Dispatcher::default() }
    }

    /// Says that the function never reads its [`Trial`], so that a solver need not be tried in many worlds.
    #[must_use]
    pub fn without_seeds(self) -> Self {
        Self { takes_seeds: false, ..self }
    }
}

impl<G, S, I, F, R> Evaluator<G> for Closure<S, I, F>
where
    G: Express + Sync,
    S: Send,
    I: Fn() -> S + Sync,
    F: Fn(&mut S, &mut Network, Trial) -> R + Sync,
    R: IntoEvaluation,
{
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.dispatcher.share(batch, results, |(network, state), jobs| {
            score_all(jobs, batch, network, |network, trial| {
                (self.fitness)(state.get_or_insert_with(&self.init), network, trial)
            });
        })
    }

    fn takes_seeds(&self) -> bool {
        self.takes_seeds
    }
}

/// A function of a network, run on the calling thread in ask order.
pub struct LocalClosure<F> {
    fitness: F,
    takes_seeds: bool,
    dispatcher: Dispatcher<Network>,
}

impl<F> std::fmt::Debug for LocalClosure<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LocalClosure").finish_non_exhaustive()
    }
}

impl<F> LocalClosure<F> {
    /// `fitness` need not be `Send`, and may change what it holds.
    pub fn new<R>(fitness: F) -> Self
    where
        F: FnMut(&mut Network, Trial) -> R,
    {
        Self { fitness, takes_seeds: true, dispatcher: Dispatcher::default() }
    }

    /// Says that the function never reads its [`Trial`], so that a solver need not be tried in many worlds.
    #[must_use]
    pub fn without_seeds(self) -> Self {
        Self { takes_seeds: false, ..self }
    }
}

impl<G, F, R> Evaluator<G> for LocalClosure<F>
where
    G: Express + Sync,
    F: FnMut(&mut Network, Trial) -> R,
    R: IntoEvaluation,
{
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.dispatcher.keep(batch, results, |network, jobs| {
            score_all(jobs, batch, network, &mut self.fitness)
        })
    }

    fn takes_seeds(&self) -> bool {
        self.takes_seeds
    }
}

/// An arena on the batch's threads, each of which fills its own lanes.
pub struct InArena<A> {
    arena: A,
    rules: Rules,
    dispatcher: Dispatcher<Wiring>,
}

impl<A> std::fmt::Debug for InArena<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("InArena").field("rules", &self.rules).finish_non_exhaustive()
    }
}

impl<A> InArena<A> {
    /// `arena` is a reference to one, or a box. A batch's stage replaces that of `rules`.
    pub fn new(arena: A, rules: Rules) -> Self {
        Self { arena, rules, dispatcher: Dispatcher::for_lanes(LANES) }
    }
}

impl<G, A> Evaluator<G> for InArena<A>
where
    G: Express + Sync,
    A: std::ops::Deref<Target: Arena>,
{
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        let (arena, rules) = (&*self.arena, Rules { stage: batch.stage(), ..self.rules });
        let spec = arena.spec();
        self.dispatcher.share(batch, results, |wiring, jobs| {
            let (shape, watches) = ((spec.inputs, spec.outputs), Vec::new());
            let mut queue = Queue { arena, rules, shape, jobs, batch, wiring, watches };
            arena.score_all(&mut queue, rules);
        })
    }

    fn test(&mut self, genome: &G) -> TestResult {
        self.arena.test(&genome.network(), self.rules.simd)
    }

    fn is_deterministic(&self) -> bool {
        self.arena.spec().deterministic
    }
}

struct Queue<'a, 'b, A: ?Sized, G> {
    arena: &'a A,
    rules: Rules,
    shape: (usize, usize),
    jobs: &'a mut Jobs<'b>,
    batch: &'a Batch<'a, G>,
    wiring: &'a mut Wiring,
    /// The watched members that the arena has in hand.
    watches: Vec<(usize, InputWatch)>,
}

impl<A: Arena + ?Sized, G: Express> Candidates for Queue<'_, '_, A, G> {
    fn next(&mut self) -> Option<Candidate<'_>> {
        loop {
            let index = self.jobs.claim()?;
            let (genome, trial) = (&self.batch.genomes()[index], self.batch.trial(index));
            genome.wire(self.wiring);
            let shape = (self.wiring.inputs(), self.wiring.outputs().len());
            let seed = trial.episode_seed();
            if shape != self.shape {
                let error = neatwork_arena::Error::Shape { task: self.shape, network: shape };
                self.jobs.finish(index, Err(error.into()));
            } else if trial.is_watched && !self.arena.records_inputs() {
                let alone = |network: &mut Network| Ok(self.arena.score(network, seed, self.rules));
                self.jobs.finish(index, score(genome, trial, &mut Network::default(), alone));
            } else {
                if trial.is_watched {
                    self.watches.push((index, self.wiring.watch()));
                }
                return Some(Candidate { index, wiring: self.wiring, seed });
            }
        }
    }

    fn finish(&mut self, index: usize, mut evaluation: Evaluation) {
        if let Some(at) = self.watches.iter().position(|&(watched, _)| watched == index) {
            evaluation = with_inputs(evaluation, &self.watches.swap_remove(at).1);
        }
        self.jobs.finish(index, Ok(evaluation));
    }

    fn wants(&self, index: usize) -> bool {
        self.jobs.wants(index)
    }

    fn most_at_once(&self) -> usize {
        self.jobs.most_in_hand()
    }
}
