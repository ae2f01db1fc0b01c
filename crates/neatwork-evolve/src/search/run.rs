//! The loop over ask and tell.

use neatwork_core::Evaluation;

use super::{Outcome, Search, Stream};
use crate::{
    Batch, BatchTicket, Error, Evaluator, Flow, Noise, Observer, Record, StopReason, Strategy,
    batch::Trials, budget::Horizon, validation::Context, validation::Nominations,
};

/// [`Search::confirm`] closes as a run would that had this many times
/// [`GoalSettings::confirmations`](crate::GoalSettings::confirmations) calls. That takes four or five times them.
const CONFIRMING_RUN: u64 = 28;

impl<S: Strategy> Search<S> {
    /// Runs until the goal or `observer` says to stop. After an error the search still has its
    /// [champion](Search::champion), and can go on.
    pub fn run(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        mut observer: impl Observer,
    ) -> Result<Outcome<S::Genome>, Error> {
        while self.stop_reason().is_none() {
            if self.step(evaluator)?.is_some_and(|record| observer.observe(&record) == Flow::Stop) {
                break;
            }
        }
        self.outcome(self.stop_reason().unwrap_or(StopReason::Requested))
    }

    /// Asks, evaluates and tells once. The evaluator may return a leading part of the batch. Gives
    /// the generation's record if that ends it.
    pub fn step(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
    ) -> Result<Option<Record>, Error> {
        self.set_deterministic(evaluator.is_deterministic());
        self.set_takes_seeds(evaluator.takes_seeds());
        let before = self.evaluations();
        // A test is left over only if an interrupt or a failure came before it.
        let had_test = self.pending_test().is_some() && self.local.recheck.is_none();
        if !had_test {
            let mut results = std::mem::take(&mut self.local.results);
            let mut ended = evaluate(evaluator, &self.ask(), &mut results);
            if let Err((index, error)) = self.screen(&mut results, self.checks_in_batch()) {
                results.truncate(index);
                ended = Err(error);
            }
            self.accept(&mut results)?;
            results.clear();
            self.local.results = results;
            ended?;
        }
        let mut has_news = self.evaluations() > before;
        if let Some(genome) = self.pending_test()
            && (had_test || !self.local.pause.is_interrupted())
        {
            self.tell_test(evaluator.test(genome));
            has_news = true;
        }
        Ok((has_news && self.is_generation_over()).then(|| self.record()))
    }

    /// The outcome that the run would have if it closed now: under noise, with a last choice of
    /// champion, pruning, fresh figures for a front or an archive, and a last check.
    /// The calls are added to the outcome's counts, whatever the budget.
    /// The search is not changed, so it can go on as if it had never stopped.
    pub fn confirm(
        &self,
        evaluator: &mut dyn Evaluator<S::Genome>,
    ) -> Result<Outcome<S::Genome>, Error> {
        let stop = self.stop_reason().unwrap_or(StopReason::Requested);
        let (mut progress, mut context) = (self.progress.clone(), self.context());
        if evaluator.is_deterministic() && context.declared == Noise::Detect {
            context.declared = Noise::Absent;
        }
        let free = Horizon {
            population: None,
            total_calls: CONFIRMING_RUN * self.goal.confirmations as u64,
            calls_left: Some(u64::MAX),
            generations_left: None,
            ..self.horizon(progress.generation + 1)
        };
        let (candidates, told) = (self.strategy.candidates(), self.told_with_carried());
        let mut nominations = progress.validation.nominate(candidates, told, &free, context);
        progress.validation.prepare_to_close(self.collection().len(), &free, context);
        let mut spent = 0;
        for generation in progress.generation + 1.. {
            if progress.validation.is_over(&self.goal, progress.counts.evaluations) {
                break;
            }
            let allowed = progress.validation.closing_calls(&free, &self.goal).unwrap_or(1);
            let Some(left) = allowed.checked_sub(spent).filter(|&left| left > 0) else { break };
            let calls_made = progress.counts.calls();
            let horizon = Horizon { generation, calls_made, calls_left: Some(left), ..free };
            let context = Context { generation, ..context };
            let mut nominations = std::mem::replace(&mut nominations, Nominations::NONE);
            self.add_kept(&mut nominations, &progress, &horizon, context);
            let mut checks = progress.validation.plan(nominations, &horizon, context).checks;
            checks.truncate(left as usize);
            let (genomes, scoring): (Vec<_>, Vec<_>) =
                checks.iter().map(|check| (check.genome.clone(), check.scoring())).unzip();
            let (stage, seed) =
                (self.stage(), self.stream(Stream::Confirmation).derive(generation));
            let mut first = 0;
            while first < checks.len() {
                let batch = Batch {
                    genomes: &genomes[first..],
                    trials: Trials::Generation { stage, checks: checks.len(), scoring: &scoring },
                    ticket: BatchTicket { seed, first, count: checks.len() - first },
                    ends_on: None,
                    steps_left: None,
                    ..self.batch()
                };
                let mut results = Vec::new();
                evaluate(evaluator, &batch, &mut results)?;
                self.mark_failures(&mut results);
                for (index, result) in results.iter().enumerate() {
                    progress.counts.add(result);
                    let check = &checks[first + index];
                    progress.validation.accept(check, batch.trial(index), result, context);
                }
                first += results.len();
            }
            progress.counts.confirmations += checks.len() as u64;
            progress.validation.settle(context);
            spent += checks.len().max(1) as u64;
        }
        self.outcome_of(&progress, stop)
    }
}

/// [`Evaluator::evaluate`], held to its contract.
fn evaluate<G>(
    evaluator: &mut dyn Evaluator<G>,
    batch: &Batch<'_, G>,
    results: &mut Vec<Evaluation>,
) -> Result<(), Error> {
    let ended = evaluator.evaluate(batch, results).map_err(Error::Fitness);
    let (expected, actual) = (batch.genomes.len(), results.len());
    if actual > expected || actual == 0 && ended.is_ok() {
        results.clear();
        return Err(Error::Count { expected, actual });
    }
    ended
}
