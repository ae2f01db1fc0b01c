//! Taking results in.

use neatwork_core::{BehaviourError, Evaluation, TestResult};

use super::{Progress, Recheck, Search};
use crate::{
    BatchTicket, Champion, Error, MAX_OBJECTIVES, Needs, Noise, Purpose, Record, Strategy,
    champion::beats,
    validation::{Check, CheckKind, Context, Members},
};

const KEPT_RECORDS: usize = 1000;
/// A search can take long to find a small feasible region. So it gives up on a fitness that has only
/// ever been NaN no sooner than after this many calls, and this many generations.
const NAN_CALLS: u64 = 10_000;
const NAN_GENERATIONS: u64 = 16;

impl<S: Strategy> Search<S> {
    /// Takes one result for each member of the batch, in order. On an error nothing changes.
    pub fn tell<R: Into<Evaluation>>(
        &mut self,
        ticket: BatchTicket,
        results: impl IntoIterator<Item = R>,
    ) -> Result<Record, Error> {
        let mut results: Vec<Evaluation> = results.into_iter().map(R::into).collect();
        if ticket != self.batch().ticket || ticket.count == 0 {
            return Err(Error::StaleBatch);
        }
        if results.len() != ticket.count {
            return Err(Error::Count { expected: ticket.count, actual: results.len() });
        }
        self.screen(&mut results, self.checks_in_batch()).map_err(|(_, error)| error)?;
        self.accept(&mut results)?;
        Ok(self.record())
    }

    /// A genome that waits for the task's longer test. [`Search::step`] sees to that by itself.
    pub fn pending_test(&self) -> Option<&S::Genome> {
        let due = self.progress.validation.tests.due(self.evaluations());
        let is_time = self.are_all_told() || !self.ledger.out.is_empty();
        due.filter(|_| is_time).map(|candidate| &candidate.genome)
    }

    /// Takes the result of the [pending test](Search::pending_test). It decides the champion and
    /// when to stop, and never guides the search.
    pub fn tell_test(&mut self, result: TestResult) {
        let (validation, context) = self.validation();
        validation.accept_test(result, context);
    }

    /// Makes each failure a NaN, and finds the first result that the strategy cannot use. The first
    /// results are those of `checks`.
    pub(super) fn screen(
        &self,
        results: &mut [Evaluation],
        checks: usize,
    ) -> Result<(), (usize, Error)> {
        self.mark_failures(results);
        let faults = [
            self.check_objectives(results),
            self.check_behaviours(results, checks).map_err(|(index, error)| (index, error.into())),
            self.check_readings(results),
        ];
        let first = faults.into_iter().filter_map(Result::err).min_by_key(|&(index, _)| index);
        first.map_or(Ok(()), Err)
    }

    /// How many of the batch's first members are checks.
    pub(super) fn checks_in_batch(&self) -> usize {
        match (&self.local.recheck, &self.local.recalled) {
            (Some(_), _) => 1,
            (None, Some(recalled)) => recalled.checks,
            (None, None) => self.progress.checks.len() - self.progress.check_scores.len(),
        }
    }

    fn check_readings(&self, results: &[Evaluation]) -> Result<(), (usize, Error)> {
        // A judge may have players of several shapes.
        let Some(expected) = self.local.input_count.filter(|_| self.judge().is_none()) else {
            return Ok(());
        };
        for (index, result) in results.iter().enumerate().filter(|(_, one)| one.has_inputs()) {
            let actual = result.inputs.as_ref().map_or(expected, |inputs| inputs.ranges.len());
            if actual != expected {
                return Err((index, Error::ReadingCount { expected, actual }));
            }
        }
        Ok(())
    }

    /// A lone infinity, in place of the objectives or the behaviour that the strategy needs, says
    /// that the candidate failed.
    pub(super) fn mark_failures(&self, results: &mut [Evaluation]) {
        let Needs { objectives: needs_objectives, behaviour_axes, .. } = self.strategy.needs();
        if !needs_objectives && behaviour_axes.is_none() {
            return;
        }
        let mut count = self.objective_count;
        for result in results.iter_mut().filter(|result| !result.fitness.is_nan()) {
            let actual = result.objectives().len();
            let is_worst = self.goal.objective.orient(result.fitness) == f64::NEG_INFINITY;
            let has_failed = if needs_objectives {
                // Where all have a single fitness, the best infinity is a score like any other.
                actual <= 1 && result.fitness.is_infinite() && (is_worst || count != Some(actual))
            } else {
                is_worst && result.behaviour.is_none()
            };
            if has_failed {
                result.fitness = f64::NAN;
            } else {
                count.get_or_insert(actual);
            }
        }
    }

    /// Only a result that scored a number needs as many objectives as the rest.
    fn check_objectives(&self, results: &[Evaluation]) -> Result<(), (usize, Error)> {
        if !self.strategy.needs().objectives {
            // This is a mistake in the program, which the first result shows as well as any.
            return match results.first().map_or(0, |result| result.objectives().len()) {
                0 | 1 => Ok(()),
                count => Err((0, Error::UnwantedObjectives(count))),
            };
        }
        let mut count = self.objective_count;
        for (index, result) in results.iter().enumerate().filter(|(_, one)| !one.fitness.is_nan()) {
            let actual = result.objectives().len();
            let expected = *count.get_or_insert(actual);
            if actual > MAX_OBJECTIVES {
                return Err((index, Error::TooManyObjectives(actual)));
            }
            if actual != expected {
                return Err((index, Error::ObjectiveCount { expected, actual }));
            }
        }
        Ok(())
    }

    /// Only a candidate that scored a number needs a behaviour.
    fn check_behaviours(
        &self,
        results: &[Evaluation],
        checks: usize,
    ) -> Result<(), (usize, BehaviourError)> {
        let Some(axes) = self.strategy.needs().behaviour_axes else { return Ok(()) };
        let mut length = self.behaviour_length;
        for (index, result) in results.iter().enumerate().skip(checks) {
            if result.fitness.is_nan() {
                continue;
            }
            let behaviour = result.behaviour.as_deref().unwrap_or_default();
            BehaviourError::check(behaviour, length).map_err(|error| (index, error))?;
            if !behaviour.len().is_multiple_of(axes) {
                let error = BehaviourError::Length { expected: axes, actual: behaviour.len() };
                return Err((index, error));
            }
            length = Some(behaviour.len());
        }
        Ok(())
    }

    /// Refuses results that end a batch and show that the run can never get anywhere.
    pub(super) fn check_hope(&self, results: &[Evaluation]) -> Result<(), Error> {
        let Progress { counts, generation, .. } = &self.progress;
        if results.len() < self.batch_size() {
            return Ok(());
        }
        if results.iter().all(|result| result.fitness.is_nan()) {
            let calls = counts.evaluations + results.len() as u64;
            let is_hopeless = counts.failures == counts.evaluations
                && calls >= NAN_CALLS
                && *generation >= NAN_GENERATIONS;
            return if is_hopeless { Err(Error::AllNan { evaluations: calls }) } else { Ok(()) };
        }
        if self.goal.max_total_steps.is_some()
            && counts.steps == 0
            && results.iter().all(|result| result.steps == 0)
        {
            return Err(Error::NoSteps);
        }
        Ok(())
    }

    /// Takes a leading part of the batch, which has been checked.
    #[inline(never)]
    pub(super) fn accept(&mut self, results: &mut Vec<Evaluation>) -> Result<(), Error> {
        if results.is_empty() {
            return Ok(());
        }
        if let Some(recheck) = self.local.recheck.take() {
            self.accept_recheck(recheck, &results[0]);
            return Ok(());
        }
        self.check_hope(results)?;
        if let Some(recalled) = self.local.recalled.take() {
            let told = recalled.numbers.into_iter().zip(results.drain(..));
            told.for_each(|(number, result)| self.accept_ticket(number, result));
            self.take_judgement();
            return Ok(());
        }
        for result in results.drain(..self.checks_in_batch().min(results.len())) {
            self.accept_check(&result);
        }
        for (result, place) in results.iter_mut().zip(self.position()..) {
            let is_watched = self.local.scoring.get(place).is_some_and(|one| one.is_watched);
            self.accept_inputs(result, is_watched);
        }
        self.accept_candidates(self.told.len(), results);
        if self.told.is_empty() {
            std::mem::swap(&mut self.told, results);
        } else {
            self.told.append(results);
        }
        self.after_accepting();
        self.take_judgement();
        Ok(())
    }

    pub(super) fn after_accepting(&mut self) {
        if self.steps_left() == Some(0) {
            self.turn_the_rest_away();
        }
        let is_batch_told = self.position() == self.progress.admitted;
        let counts = &mut self.progress.counts;
        if is_batch_told && counts.generation_steps > 0 {
            counts.steps_per_call = counts.generation_steps as f64 / counts.generation_calls as f64;
        }
        if self.noise() == Noise::Present {
            self.before_closing = None;
        }
    }

    fn turn_the_rest_away(&mut self) {
        let Progress { checks, check_scores, .. } = &self.progress;
        let has_cut_checks =
            check_scores.len() < checks.len() && self.position() < self.progress.admitted;
        self.progress.admitted = self.position();
        if has_cut_checks {
            let (validation, context) = self.validation();
            validation.settle(context);
        }
    }

    fn accept_check(&mut self, result: &Evaluation) {
        let place = self.progress.check_scores.len();
        let (trial, check) = (self.batch().trial(0), self.progress.checks[place].clone());
        let score = self.count_check(check.purpose(), result);
        self.progress.check_scores.push(score);
        let is_last = place + 1 == self.progress.checks.len();
        let (validation, context) = self.validation();
        validation.accept(&check, trial, result, context);
        if is_last {
            validation.settle(context);
        }
    }

    /// Counts the call, and returns its score.
    pub(super) fn count_check(&mut self, purpose: Purpose, result: &Evaluation) -> f64 {
        self.progress.counts.add_check(purpose, result);
        self.goal.objective.orient(result.fitness)
    }

    #[inline]
    pub(super) fn accept_inputs(&mut self, result: &mut Evaluation, is_watched: bool) {
        if !is_watched {
            // Readings that were not asked for must not change the run.
            result.inputs = None;
            return;
        }
        let has_inputs = result.has_inputs() || self.local.assumed_inputs.is_some();
        // A judge knows which of its players the assumption is about.
        if !result.has_inputs() && self.judge().is_none() {
            result.inputs = self.local.assumed_inputs.clone().map(Box::new);
        }
        self.progress.counts.has_watched = true;
        self.progress.counts.has_inputs |= has_inputs;
    }

    /// Counts and orients the results of the candidates from `first` on, and looks for a champion.
    pub(super) fn accept_candidates(&mut self, first: usize, results: &mut [Evaluation]) {
        let (context, objective) = (self.context().with_goal()(&self.goal), self.goal.objective);
        let generation = context.generation;
        let needs_behaviour = self.strategy.needs().behaviour_axes.is_some();
        let is_judged = self.judge().is_some();
        let Progress { counts, validation, .. } = &mut self.progress;
        let candidates = &self.strategy.candidates()[first..];
        if !results.is_empty() {
            validation.note_candidates();
        }
        for (genome, result) in candidates.iter().zip(&mut *results) {
            counts.add(result);
            if is_judged {
                result.fitness = objective.orient(result.fitness);
                continue;
            }
            validation.consider(
                genome,
                result,
                Context { evaluations: counts.evaluations, ..context },
            );
            if let Some(behaviour) = result.behaviour.as_ref().filter(|_| !result.fitness.is_nan())
            {
                if needs_behaviour {
                    self.behaviour_length = Some(behaviour.len());
                }
                if beats(result, self.records.back(), objective) {
                    self.records.drain(..self.records.len().saturating_sub(KEPT_RECORDS - 1));
                    self.records.push_back(Champion::new(
                        genome.clone(),
                        result.clone(),
                        generation,
                    ));
                }
            }
            result.fitness = objective.orient(result.fitness);
        }
        if self.strategy.needs().objectives {
            for result in results.iter_mut().filter(|result| !result.fitness.is_nan()) {
                self.objective_count = Some(result.objectives().len());
                result.objectives_mut().iter_mut().for_each(|x| *x = objective.orient(*x));
            }
        }
    }

    /// A different score means another task. The call then becomes a generation of its own.
    fn accept_recheck(&mut self, recheck: Recheck<S::Genome>, result: &Evaluation) {
        let Recheck { genome: [genome], trial: [trial], expected } = recheck;
        if self.progress.validation.agrees(expected, result.fitness) {
            return;
        }
        let is_new = self.is_generation_over();
        self.forget_scores();
        let progress = &mut self.progress;
        progress.generation += u64::from(is_new);
        progress.checks = vec![Check::new(&genome, 0, CheckKind::Filler)];
        progress.check_scores.clear();
        (progress.members, progress.admitted) = (Members::ChecksAlone, 1);
        self.before_closing = None;
        let score = self.count_check(Purpose::Validation, result);
        self.progress.check_scores.push(score);
        self.lay_out();
        let (validation, context) = self.validation();
        validation.restart(&genome, trial, result, context);
    }
}
