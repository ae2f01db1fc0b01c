//! The run that `Neat` starts.

use neatwork_arena::Arena;
use neatwork_core::Rng;
use neatwork_evolve::{IntoEvaluation, StopReason, Trial};
use neatwork_genome::{GenePool, Genome, Mutation};
use neatwork_math::Simd;
use neatwork_net::Network;
use neatwork_substrate::Substrate;

use crate::{Engine, Error, InArena, LocalClosure, OnSubstrate, Outcome, Run, Settings};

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
pub type Evolution = Run<Engine>;

impl Evolution {
    /// [`Run::confirm_with`] a closure.
    pub fn confirm<R: IntoEvaluation>(
        &self,
        fitness: impl FnMut(&mut Network, Trial) -> R,
    ) -> Result<Outcome, Error> {
        self.confirm_with(&mut OnSubstrate::new(
            LocalClosure::new(fitness),
            self.substrate(),
            Simd::Auto,
        ))
    }

    /// [`Run::confirm_with`] an arena.
    pub fn confirm_in(&self, arena: &dyn Arena) -> Result<Outcome, Error> {
        arena.check(self.shape())?;
        let evaluator = InArena::new(arena, self.settings().task.rules(Simd::Auto));
        self.confirm_with(&mut OnSubstrate::new(evaluator, self.substrate(), Simd::Auto))
    }

    /// Gives a run that was loaded the [mutation](crate::Neat::mutation) that it began with. Do so before
    /// asking for anything: until then it takes no results.
    pub fn restore_mutation(
        &mut self,
        mutation: impl Fn(&mut Genome, &mut GenePool, &mut Rng) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.carry_on(Some(Mutation::new(mutation)), self.settings().clone())
    }

    /// An error comes with the best so far, if there is one.
    pub(crate) fn with_best(&self, ended: Result<Outcome, Error>) -> Result<Outcome, Error> {
        ended.map_err(|error| match self.state.outcome(StopReason::Failed) {
            Ok(best) => Error::Aborted { error: error.into(), best: best.into() },
            Err(_) => error,
        })
    }

    /// The numbers of inputs and outputs.
    pub fn shape(&self) -> (usize, usize) {
        self.substrate().map_or(self.search().strategy().pool().shape(), Substrate::shape)
    }

    /// Changes settings, from the next generation that is bred. The seed, preset, search, map, task,
    /// substrate, output range and objective cannot change, and the inputs' ranges can only under the
    /// default search. On an error nothing changes.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.settings().clone();
        change(&mut settings);
        self.reconfigure(settings)
    }
}
