//! Evaluators that turn genomes into networks, for closures and for arenas.

use neatwork_arena::{Arena, Candidate, Candidates, Rules};
use neatwork_core::{Evaluation, Seed};
use neatwork_evolve::{Apart, Batch, Desk, Dispatcher, Evaluator, Failure, IntoEvaluation};
use neatwork_genome::Genome;
use neatwork_math::Simd;
use neatwork_net::{Network, Wiring};

use crate::{Error, Evolution};

/// The randomness for one evaluation. Take it from here, and a run repeats exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// A seed that no other evaluation has.
    pub seed: Seed,
    /// A seed that the whole generation has. Networks that meet the same luck are ranked more
    /// truly, so prefer this one for starting positions and opponents.
    pub shared_seed: Seed,
    /// The latest stage of a curriculum to score on, from 0.
    pub stage: usize,
}

impl Trial {
    /// The trial of a batch's member.
    #[inline]
    pub fn of<G>(batch: &Batch<'_, G>, index: usize) -> Self {
        Self { seed: batch.own_seed(index), shared_seed: batch.seed(index), stage: batch.stage() }
    }
}

/// Evaluates every member that `desk` can claim, reusing one network's buffers.
fn work_through<R: IntoEvaluation>(
    desk: &mut Desk<'_>,
    batch: &Batch<'_, Genome>,
    network: &mut Network,
    mut fitness: impl FnMut(&mut Network, Trial) -> R,
) {
    while let Some(index) = desk.claim() {
        network.rewire(|wiring| batch.genomes()[index].wire(wiring));
        desk.finish(index, fitness(network, Trial::of(batch, index)).into_evaluation());
    }
}

/// A closure as an evaluator.
struct Closure<F>(F);

impl<F> Evaluator<Genome> for Closure<F>
where
    F: FnMut(&Batch<'_, Genome>, &mut Vec<Evaluation>) -> Result<(), Failure>,
{
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.0(batch, results)
    }
}

/// On threads, each with a state that is made when first needed and kept for the whole run.
pub(crate) fn shared<S: Send, R: IntoEvaluation>(
    mut dispatcher: Dispatcher,
    init: impl Fn() -> S + Sync,
    fitness: impl Fn(&mut S, &mut Network, Trial) -> R + Sync,
) -> impl Evaluator<Genome> {
    let mut states: Vec<Apart<(Network, Option<S>)>> = Vec::new();
    Closure(move |batch: &Batch<'_, Genome>, results: &mut Vec<Evaluation>| {
        dispatcher.share(batch, &mut states, results, |(network, state), desk| {
            work_through(desk, batch, network, |network, trial| {
                fitness(state.get_or_insert_with(&init), network, trial)
            });
        })
    })
}

/// On the calling thread.
pub(crate) fn local<R: IntoEvaluation>(
    mut dispatcher: Dispatcher,
    mut fitness: impl FnMut(&mut Network, Trial) -> R,
) -> impl Evaluator<Genome> {
    let mut network = Network::default();
    Closure(move |batch: &Batch<'_, Genome>, results: &mut Vec<Evaluation>| {
        dispatcher
            .keep(batch, results, |desk| work_through(desk, batch, &mut network, &mut fitness))
    })
}

/// An arena on threads, each of which fills its own lanes.
pub(crate) struct InArena<'a> {
    arena: &'a dyn Arena,
    rules: Rules,
    dispatcher: Dispatcher,
    wirings: Vec<Apart<Wiring>>,
}

impl<'a> InArena<'a> {
    pub fn new(
        dispatcher: Dispatcher,
        arena: &'a dyn Arena,
        evolution: &Evolution,
        simd: Simd,
    ) -> Result<Self, Error> {
        Error::unless_fitting(arena, evolution.shape())?;
        Ok(Self {
            arena,
            rules: evolution.settings.task.rules(simd),
            dispatcher,
            wirings: Vec::new(),
        })
    }
}

impl Evaluator<Genome> for InArena<'_> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.dispatcher.share(batch, &mut self.wirings, results, |wiring, desk| {
            self.arena.score_all(
                &mut Queue { desk, batch, wiring },
                Rules { stage: batch.stage(), ..self.rules },
            );
        })
    }

    fn passes_test(&mut self, genome: &Genome) -> bool {
        self.arena.test(&genome.network(), self.rules.simd).passed
    }

    fn is_deterministic(&self) -> bool {
        self.arena.spec().deterministic
    }
}

struct Queue<'a, 'b> {
    desk: &'a mut Desk<'b>,
    batch: &'a Batch<'a, Genome>,
    wiring: &'a mut Wiring,
}

impl Candidates for Queue<'_, '_> {
    fn next(&mut self) -> Option<Candidate<'_>> {
        let index = self.desk.claim()?;
        self.batch.genomes()[index].wire(self.wiring);
        Some(Candidate { index, wiring: self.wiring, seed: self.batch.seed(index) })
    }

    fn finish(&mut self, index: usize, evaluation: Evaluation) {
        self.desk.finish(index, Ok(evaluation));
    }

    fn wants(&self, index: usize) -> bool {
        self.desk.wants(index)
    }
}
