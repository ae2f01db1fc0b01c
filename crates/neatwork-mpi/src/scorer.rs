//! The kinds of fitness that a cluster serves.

use neatwork::{
    Neat, Outcome, Trial,
    core::Evaluation,
    evolve::{Failure, IntoEvaluation},
    math::{MAX_WIDTH, Simd},
    net::Network,
    tasks::{Arena, Rules, score_networks},
};

use crate::message::Terms;

/// One thread's way to score a parcel. It pushes the results in order, as far as any failure.
pub type Seat<'a> = Box<
    dyn FnMut(&Terms, &mut [(Network, Trial)], &mut Vec<Evaluation>) -> Result<(), Failure> + 'a,
>;

pub trait Scorer: Sync {
    /// Carries out a run on rank 0.
    fn run(&self, neat: Neat<'_>) -> Result<Outcome, neatwork::Error>;

    fn seat(&self) -> Seat<'_>;

    /// How many networks a thread can score side by side.
    fn lanes(&self) -> usize {
        MAX_WIDTH
    }
}

pub struct Closure<'a, S, F> {
    pub init: Box<dyn Fn() -> S + Sync + 'a>,
    pub fitness: F,
}

impl<S: Send, R: IntoEvaluation, F> Scorer for Closure<'_, S, F>
where
    F: Fn(&mut S, &mut Network, Trial) -> R + Sync,
{
    fn run(&self, neat: Neat<'_>) -> Result<Outcome, neatwork::Error> {
        neat.run_with(&self.init, &self.fitness)
    }

    fn seat(&self) -> Seat<'_> {
        let mut state = (self.init)();
        Box::new(move |_, members, results| {
            for (network, trial) in members {
                results.push((self.fitness)(&mut state, network, *trial).into_evaluation()?);
            }
            Ok(())
        })
    }

    fn lanes(&self) -> usize {
        1
    }
}

pub struct InArena<'a>(pub &'a dyn Arena, pub Simd);

impl InArena<'_> {
    fn score(&self, terms: &Terms, members: &[(Network, Trial)]) -> Vec<Evaluation> {
        let stage = members.first().map_or(0, |(_, trial)| trial.stage);
        let entries = members.iter().map(|(network, trial)| (network, trial.shared_seed));
        score_networks(self.0, entries, Rules { stage, ..terms.task.rules(self.1) })
    }
}

impl Scorer for InArena<'_> {
    fn run(&self, neat: Neat<'_>) -> Result<Outcome, neatwork::Error> {
        neat.run_in(self.0)
    }

    fn seat(&self) -> Seat<'_> {
        Box::new(|terms, members, results| {
            *results = self.score(terms, members);
            Ok(())
        })
    }
}

pub struct BuiltIn(pub Simd);

impl Scorer for BuiltIn {
    fn run(&self, neat: Neat<'_>) -> Result<Outcome, neatwork::Error> {
        neat.solve()
    }

    fn seat(&self) -> Seat<'_> {
        let mut built: Option<(Terms, Box<dyn Arena>)> = None;
        Box::new(move |terms, members, results| {
            let (_, arena) = match &mut built {
                Some(built) if built.0 == *terms => built,
                _ if terms.task.checksum()? != terms.checksum => {
                    return Err(
                        "the task's file differs from rank 0's; give every machine the same one"
                            .into(),
                    );
                }
                stale => stale.insert((terms.clone(), terms.task.arena()?)),
            };
            *results = InArena(&**arena, self.0).score(terms, members);
            Ok(())
        })
    }
}
