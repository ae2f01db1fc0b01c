//! Ask and tell, one network at a time.

use neatwork_core::Evaluation;
use neatwork_evolve::{Failure, IntoEvaluation, Ticket, Trial};
use neatwork_net::Network;

use super::{Run, SerdeStrategy};
use crate::{Error, Phenotype};

/// A network that is waiting for its fitness.
#[derive(Debug)]
#[non_exhaustive]
pub struct Candidate<P = Network> {
    /// The network, with a fresh memory.
    pub network: P,
    /// Its seeds, and whether it is there for [validation](neatwork_evolve::Purpose::Validation).
    pub trial: Trial,
    /// What to [tell](Run::tell_one) its fitness with.
    pub ticket: Ticket,
}

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Run<S, P> {
    /// One network to evaluate, whatever others are still out. There is none once the run has a
    /// [reason to stop](Run::stop_reason) or its budget is all out, and none while the search must
    /// hear results first.
    ///
    /// A run that was saved with tickets out gives those again first. A ticket that stays out far
    /// longer than others is given up on, and stays spent from the budget.
    pub fn ask_one(&mut self) -> Option<Candidate<P>> {
        let (ticket, trial) = self.next_ticket()?;
        let (genome, substrate) =
            (self.state.search.genome_of(ticket)?, self.state.substrate.as_ref());
        let (network, watch) = P::member(genome, trial.is_watched && substrate.is_none());
        self.watches.extend(watch.map(|watch| (ticket, watch)));
        Some(Candidate { network: network.on(substrate), trial, ticket })
    }

    pub(crate) fn next_ticket(&mut self) -> Option<(Ticket, Trial)> {
        if self.stop_reason().is_some() {
            return None;
        }
        let (search, settings) = (&mut self.state.search, &self.state.settings);
        search.label_tickets(|| settings.checksum().into());
        self.is_breeding = true;
        let asked = search.ask_one().map(|one| (one.ticket, one.trial));
        self.is_breeding = false;
        let records = search.take_ended();
        if !records.is_empty() {
            self.watches.retain(|&ticket, _| search.genome_of(ticket).is_some());
        }
        let kept = records.iter().try_for_each(|record| self.after_results(Some(record), &mut []));
        let kept = kept.and(self.after_results(None, &mut [])).and(self.finish_if_stopped());
        self.failed_save = self.failed_save.take().or(kept.err());
        asked
    }

    /// Takes what a fitness closure would return for any ticket that is out. A ticket that was told
    /// already or is another run's, a result that the search cannot use, and an `Err`, are errors
    /// that change nothing. After the errors that [`Run::tell`] names, the result has been taken.
    pub fn tell_one(&mut self, ticket: Ticket, result: impl IntoEvaluation) -> Result<(), Error> {
        self.refuse_self_play()?;
        self.take_result(ticket, result.into_evaluation())
    }

    pub(crate) fn take_result(
        &mut self,
        ticket: Ticket,
        result: Result<Evaluation, Failure>,
    ) -> Result<(), Error> {
        self.check_unchanged()?;
        let mut result = result.map_err(neatwork_evolve::Error::Fitness)?;
        self.add_readings(&mut result, self.watches.get(&ticket));
        let end_point = result.behaviour.is_some().then(|| result.clone());
        let (was_over, had_stopped) =
            (self.search().is_generation_over(), self.stop_reason().is_some());
        self.state.search.tell_one(ticket, result)?;
        self.watches.remove(&ticket);
        self.state.end_points.add(end_point.as_slice(), &self.state.settings);
        self.test_in_built_in_task()?;
        let record =
            (!was_over && self.search().is_generation_over()).then(|| self.search().record());
        self.after_results(record.as_ref(), &mut [])?;
        // Results may trickle in after a stop, and need not each be saved.
        if !had_stopped || self.search().tickets_out() == 0 {
            self.finish_if_stopped()?;
        }
        self.failed_save.take().map_or(Ok(()), Err)?;
        self.refuse_if_stopped_empty()
    }
}
