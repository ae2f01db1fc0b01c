//! Running self-play, whose evaluations are games.

use neatwork_core::Evaluation;
use neatwork_evolve::{Batch, Evaluator, Failure};
use neatwork_genome::Genome;

use super::Inspector;
use crate::{
    Error, Evolution, Outcome,
    self_play::{Games, Play},
};

/// A function as an evaluator.
struct Plays<F>(F);

impl<F: FnMut(&Batch<'_, Genome>, &mut Vec<Evaluation>) -> Result<(), Failure>> Evaluator<Genome>
    for Plays<F>
{
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.0(batch, results)
    }
}

impl Evolution {
    /// Has `play` give the results of games, until there is a reason to stop.
    pub(crate) fn play(
        &mut self,
        play: &mut Play<'_>,
        observers: &mut [Box<Inspector<'_, Self>>],
    ) -> Result<Outcome, Error> {
        self.run_steps(observers, &mut |state| {
            let Some(league) = state.league() else { return Ok(None) };
            let (round, names) = (&*league.round(state.substrate.as_ref()), &state.names);
            let evaluate = |batch: &Batch<'_, Genome>, results: &mut _| {
                play(&Games { batch, round, names }, results)
            };
            state.search.step(&mut Plays(evaluate))
        })
    }
}
