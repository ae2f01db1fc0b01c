//! Running a search with an evaluator, which can also test and confirm its champions.

use neatwork_core::{Evaluation, Seed, Verdict};

use crate::{
    Batch, Champion, Error, Evaluator, Flow, Noise, Observer, Record, Search, StopReason, Strategy,
    Ticket, batch::Purpose, podium::beats, search::Stream,
};

/// Uncounted tests come at most once a generation and once in this many evaluations, as in the
/// published counts.
const EVALUATIONS_PER_TEST: u64 = 50;
/// How often a winner is scored again to see whether it was lucky, while noise is not known of.
const RECHECKS: usize = 8;

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<G> {
    /// The best candidate. Under noise its fitness is the mean of fresh evaluations that had no
    /// part in choosing it.
    pub champion: Champion<G>,
    /// Why it ended.
    pub stop: StopReason,
    /// See [`Search::evaluations`].
    pub evaluations: u64,
    /// See [`Search::generations`].
    pub generations: u64,
    /// Actions simulated in those evaluations.
    pub steps: u64,
    /// Candidates given the task's longer test, or a confirmation under noise.
    pub tests: u64,
    /// Evaluations outside the count, spent on detecting noise and confirming champions.
    pub confirmations: u64,
}

impl<S: Strategy> Search<S> {
    /// Runs until the goal or `observer` says to stop. After an error the search still has its
    /// [champion](Search::champion), and can go on.
    pub fn run(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        mut observer: impl Observer,
    ) -> Result<Outcome<S::Genome>, Error> {
        loop {
            if let Some(stop) = self.stop_reason() {
                return self.conclude(evaluator, stop);
            }
            if self.step(evaluator)?.is_some_and(|record| observer.observe(&record) == Flow::Stop) {
                return self
                    .conclude(evaluator, self.stop_reason().unwrap_or(StopReason::Requested));
            }
        }
    }

    /// Evaluates one batch, within the budget and no further than a solution. Returns the
    /// generation's record if that ends the generation or the run.
    pub fn step(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
    ) -> Result<Option<Record>, Error> {
        // A failure may have cut the last generation's test short.
        if self.test_contender(evaluator)? {
            return Ok(Some(self.record()));
        }
        self.open_generation();
        let budget = self
            .goal
            .evaluation_budget()
            .and_then(|budget| budget.checked_sub(self.counts.evaluations));
        let most = budget
            .filter(|&left| left > 0)
            .and_then(|left| left.try_into().ok())
            .unwrap_or(usize::MAX);
        let wants_all =
            self.goal.keep_going || !self.is_last_stage() || self.podium.is_noisy(&self.goal);
        let batch = self.batch(
            most,
            if wants_all { Purpose::Selection } else { Purpose::FirstSolution(&self.goal) },
        );
        let mut results = Vec::new();
        let mut ended = evaluate(evaluator, &batch, &mut results);
        if let Err((index, failure)) = self.strategy.vet(&results) {
            results.truncate(index);
            ended = Err(Error::Unusable(failure));
        }

        self.refuse_all_nan(&results)?;
        let is_watched = self.may_hide_noise(evaluator) && self.is_last_stage();
        for evaluation in &mut results {
            if is_watched
                && !self.podium.noise_seen
                && !self.podium.is_solved()
                && self.goal.is_met_by(evaluation)
            {
                let seed = self.stream(Stream::Confirmation).derive(self.counts.confirmations);
                self.podium.noise_seen =
                    self.varies(evaluator, self.next_member(), evaluation.fitness, seed)?;
                self.counts.confirmations += RECHECKS as u64;
            }
            self.accept(evaluation);
            if self.podium.is_solved() && !self.goal.keep_going {
                return Ok(Some(self.record()));
            }
        }
        ended?;
        self.test_contender(evaluator)?;
        Ok((self.is_generation_told() || self.stop_reason().is_some()).then(|| self.record()))
    }

    /// The outcome so far, from the search's own scores. `None` until one is a number.
    pub fn outcome(&self, stop: StopReason) -> Option<Outcome<S::Genome>> {
        Some(Outcome {
            champion: self.champion()?.clone(),
            stop,
            evaluations: self.evaluations(),
            generations: self.generations(),
            steps: self.counts.steps,
            tests: self.counts.tests,
            confirmations: self.counts.confirmations,
        })
    }

    /// The outcome, with a noisy champion scored afresh. The search is not changed, so it can go
    /// on as if it had never stopped.
    pub fn conclude(
        &self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        stop: StopReason,
    ) -> Result<Outcome<S::Genome>, Error> {
        let mut outcome = self.outcome(stop).ok_or(match self.counts.evaluations {
            0 => Error::NothingScored,
            _ => Error::AllNan { generation: self.generation },
        })?;
        let (seed, count) = (self.stream(Stream::Report), self.goal.confirmations);
        let Outcome { champion, confirmations, .. } = &mut outcome;
        let mut noisy = self.podium.is_noisy(&self.goal);
        if self.may_hide_noise(evaluator)
            && self.podium.agreements < 2
            && self.counts.confirmations == 0
        {
            noisy = self.varies(
                evaluator,
                &champion.genome,
                champion.evaluation.fitness,
                seed.derive(0),
            )?;
            *confirmations += RECHECKS as u64;
        }
        if !noisy {
            return Ok(outcome);
        }
        let mut fresh_mean = |genome: &S::Genome, round| {
            *confirmations += count as u64;
            self.repeat(evaluator, genome, count, seed.derive(round))
                .map(|results| mean_of_numbers(&results))
        };
        let rival = self.podium.leader.as_ref().filter(|leader| leader.genome != champion.genome);
        if let Some(rival) = rival.filter(|_| !champion.evaluation.is_solved()) {
            let orient = |fitness| self.goal.objective.orient(fitness);
            if orient(fresh_mean(&rival.genome, 1)?) > orient(fresh_mean(&champion.genome, 1)?) {
                champion.clone_from(rival);
            }
        }
        champion.evaluation.fitness = fresh_mean(&champion.genome, 2)?;
        Ok(outcome)
    }

    /// Whether [`Search::step`] has returned the current generation's record.
    #[doc(hidden)]
    pub fn is_generation_recorded(&self) -> bool {
        match self.stop_reason() {
            Some(_) => self.generations() == self.generation,
            None => self.is_generation_told() && !self.is_test_due(),
        }
    }

    fn is_test_due(&self) -> bool {
        let since = self.counts.evaluations - self.counts.tested_at;
        self.podium.contender.is_some()
            && self.is_generation_told()
            && since >= EVALUATIONS_PER_TEST
    }

    /// Evaluates one genome `count` times, each under a seed of its own.
    fn repeat(
        &self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        genome: &S::Genome,
        count: usize,
        seed: Seed,
    ) -> Result<Vec<Evaluation>, Error> {
        const COPIES: usize = 64;
        let copies = vec![genome.clone(); count.min(COPIES)];
        let (mut all, mut results) = (Vec::with_capacity(count), Vec::new());
        while all.len() < count {
            let ticket = Ticket { seed, first: all.len(), count: (count - all.len()).min(COPIES) };
            let batch = Batch {
                genomes: &copies[..ticket.count],
                ticket,
                stage: self.stage(),
                purpose: Purpose::Confirmation,
            };
            evaluate(evaluator, &batch, &mut results)?;
            all.append(&mut results);
        }
        Ok(all)
    }

    fn varies(
        &self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        genome: &S::Genome,
        fitness: f64,
        seed: Seed,
    ) -> Result<bool, Error> {
        Ok(self
            .repeat(evaluator, genome, RECHECKS, seed)?
            .iter()
            .any(|again| again.fitness != fitness))
    }

    fn may_hide_noise(&self, evaluator: &dyn Evaluator<S::Genome>) -> bool {
        self.goal.noise == Noise::Detect && !self.podium.noise_seen && !evaluator.is_deterministic()
    }

    /// Tests the contender if a test is due, and says whether one was. The results decide the
    /// champion and when to stop, and never guide the search.
    fn test_contender(&mut self, evaluator: &mut dyn Evaluator<S::Genome>) -> Result<bool, Error> {
        let Some(mut contender) =
            self.podium.contender.as_ref().filter(|_| self.is_test_due()).cloned()
        else {
            return Ok(false);
        };
        let noisy = self.podium.is_noisy(&self.goal);
        if noisy {
            contender.evaluation = self.race(evaluator, &contender.genome)?;
        }
        self.podium.take_contender();
        self.counts.tests += 1;
        self.counts.tested_at = self.counts.evaluations;
        if contender.evaluation.verdict == Verdict::Promising
            && evaluator.passes_test(&contender.genome)
        {
            contender.evaluation.verdict = Verdict::Solved;
        }
        let holder = if noisy { &mut self.podium.confirmed } else { &mut self.podium.leader };
        if !contender.evaluation.fitness.is_nan()
            && beats(&contender.evaluation, holder.as_ref(), &self.goal)
        {
            *holder = Some(contender);
        }
        self.note_solution();
        Ok(true)
    }

    /// Scores a genome afresh in doubling rounds, and gives it up, as NaN, once it falls behind
    /// both the champion and the target.
    fn race(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        genome: &S::Genome,
    ) -> Result<Evaluation, Error> {
        let orient = |fitness| self.goal.objective.orient(fitness);
        let target = self.goal.target_score().unwrap_or(f64::INFINITY);
        let held = self
            .podium
            .confirmed
            .as_ref()
            .map_or(f64::NEG_INFINITY, |held| orient(held.evaluation.fitness));
        let seed = self.stream(Stream::Confirmation).derive(self.counts.confirmations);
        let mut results = Vec::new();
        let mut in_the_running = true;
        while in_the_running && results.len() < self.goal.confirmations {
            let round = results.len().max(2).min(self.goal.confirmations - results.len());
            results.extend(self.repeat(
                evaluator,
                genome,
                round,
                seed.derive(results.len() as u64),
            )?);
            let mean = Evaluation::mean(results.iter().cloned());
            let score = orient(mean.fitness);
            in_the_running = score > held || score >= target || mean.verdict > Verdict::Unsolved;
        }
        self.counts.confirmations += results.len() as u64;
        if !in_the_running {
            return Ok(Evaluation::new(f64::NAN));
        }
        let mean = Evaluation::mean(results.iter().cloned());
        let squares: f64 = results
            .iter()
            .map(|one| (one.fitness - mean.fitness) * (one.fitness - mean.fitness))
            .sum();
        let standard_error = (squares / (results.len() * (results.len() - 1)) as f64).sqrt();
        let reaches_target =
            self.goal.target.is_some() && orient(mean.fitness) - standard_error >= target;
        Ok(if self.is_last_stage() {
            mean.solved_if(reaches_target)
        } else {
            Evaluation::new(mean.fitness)
        })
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

fn mean_of_numbers(results: &[Evaluation]) -> f64 {
    Evaluation::mean(results.iter().filter(|result| !result.fitness.is_nan()).cloned()).fitness
}
