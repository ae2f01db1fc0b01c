//! Putting a generation together from the strategy's candidates and validation's checks.

use neatwork_core::{Evaluation, Genome};

use super::{Recalled, Recheck, Search, Stream};
use crate::{
    Batch, BatchTicket, Next, Noise, Purpose, SpeciesId, Strategy, Trial,
    batch::Trials,
    budget::Horizon,
    validation::{Check, CheckKind, Context, Members, Nominations, Plan},
};

impl<S: Strategy> Search<S> {
    /// The genomes to evaluate next. Asking again gives the same ones, until they are told.
    ///
    /// That is a whole generation, unless the budget has no room for one or part has been told. If
    /// [tickets](Search::ask_one) are out, it is their genomes.
    pub fn ask(&mut self) -> Batch<'_, S::Genome> {
        if !self.ledger.out.is_empty() {
            self.local.recalled = Some(self.recall());
        } else if self.local.recheck.is_none() && self.batch_size() == 0 {
            self.admit_more();
        }
        self.batch()
    }

    fn recall(&self) -> Recalled<S::Genome> {
        let (mut numbers, candidates): (Vec<u64>, Vec<u64>) =
            self.ledger.out.keys().partition(|number| self.ledger.out[number].candidate.is_none());
        let checks = numbers.len();
        numbers.extend(candidates);
        let members = numbers.iter().filter_map(|&number| self.candidate(number));
        let (genomes, trials) = members.map(|one| (one.genome.clone(), one.trial)).unzip();
        Recalled { numbers, genomes, trials, checks }
    }

    /// Has the champion scored once more before anything else, in a batch of its own, in case the
    /// task has changed since the search was saved. If it has, all scores are forgotten. If not, the
    /// call leaves no trace, not even in the counts. Nothing is asked if the budget is spent.
    pub fn recheck(&mut self) {
        if !self.has_budget() {
            return;
        }
        let seed = self.stream(Stream::Recheck).derive(self.evaluations());
        let fresh = Trial {
            seed: seed.derive(0),
            shared_seed: seed,
            episode: 0,
            stage: self.stage(),
            purpose: Purpose::Validation,
            is_watched: false,
        };
        let reference = self.progress.validation.reference(self.context());
        self.local.recheck = reference.map(|(genome, expected, trial)| Recheck {
            genome: [genome.clone()],
            trial: [trial.unwrap_or(fresh)],
            expected,
        });
    }

    /// The species of each of the current generation's [members](Search::members).
    pub fn member_species(&self) -> impl ExactSizeIterator<Item = SpeciesId> {
        (0..self.members().len()).map(|place| match place.checked_sub(self.progress.checks.len()) {
            Some(candidate) => self.kept().species_of(self.carried + candidate),
            None => SpeciesId::NONE,
        })
    }

    /// The members that [`Search::ask`] gives. Past the budget that is all that were admitted.
    pub(super) fn batch_size(&self) -> usize {
        match self.waiting() {
            0 => self.progress.admitted - self.position(),
            waiting => waiting,
        }
    }

    pub(super) fn batch(&self) -> Batch<'_, S::Genome> {
        if let Some(Recheck { genome, trial, .. }) = &self.local.recheck {
            return Batch::new(genome, trial);
        }
        if let Some(Recalled { numbers, genomes, trials, .. }) = &self.local.recalled {
            let (workers, pause) = (&self.local.workers, &self.local.pause);
            let seed = numbers.iter().fold(self.seed, |seed, &number| seed.derive(number));
            let ticket = BatchTicket { seed, first: 0, count: numbers.len() };
            return Batch { workers, pause, ticket, ..Batch::new(genomes, trials) };
        }
        let (first, count) = (self.position(), self.batch_size());
        let seed = self.stream(Stream::Episodes).derive(self.progress.generation);
        Batch {
            genomes: &self.members()[first..first + count],
            trials: Trials::Generation {
                stage: self.stage(),
                checks: self.progress.checks.len(),
                scoring: &self.local.scoring,
            },
            ticket: BatchTicket { seed, first, count },
            ends_on: self.stops_early().then_some(&self.goal),
            workers: &self.local.workers,
            pause: &self.local.pause,
            prefetch: |genomes| genomes.iter().for_each(Genome::prefetch),
        }
    }

    /// Whether the budgets allow another call. Past them, a caller who goes on has none.
    pub(super) fn has_budget(&self) -> bool {
        let finished = self.progress.generation - u64::from(!self.are_all_told());
        self.progress.counts.exhausted(&self.goal).is_none()
            && self.goal.max_generations.is_none_or(|budget| finished < budget)
    }

    pub(super) fn horizon(&self, generation: u64) -> Horizon {
        let has_budget = self.progress.counts.exhausted(&self.goal).is_none()
            && self.goal.max_generations.is_none_or(|budget| generation <= budget);
        let last = self.goal.max_generations.filter(|_| has_budget);
        Horizon {
            generation,
            population: self.strategy.needs().population,
            candidates: self.strategy.candidates().len() - self.carried,
            calls_made: self.progress.counts.calls(),
            calls_left: self.progress.counts.calls_left(&self.goal).filter(|_| has_budget),
            generations_left: last.map(|last| last + 1 - generation),
        }
    }

    /// How many more of the current generation's members the budget has room for.
    pub(super) fn room(&self) -> usize {
        let horizon = self.horizon(self.progress.generation);
        let kept_back = match self.progress.members {
            Members::WithCandidates => {
                self.progress.validation.calls_kept_back(&horizon, self.context())
            }
            Members::ChecksAlone => 0,
        };
        let room = horizon.calls_left.unwrap_or(u64::MAX).saturating_sub(kept_back);
        room.min((self.members().len() - self.position()) as u64) as usize
    }

    /// Breeding waits until here, so that the last generation is never bred for nothing.
    #[inline(never)]
    pub(super) fn admit_more(&mut self) {
        if self.room() == 0 {
            self.open_generation();
        }
        // A generation that was planned always gets somewhere, even if it takes a kept-back call.
        self.progress.admitted = self.position() + self.room().max(1);
    }

    fn open_generation(&mut self) {
        let generation = self.progress.generation + 1;
        let horizon = self.horizon(generation);
        if self.progress.validation.is_closing_quietly(&horizon, self.declared_noise()) {
            self.before_closing.get_or_insert_with(|| self.progress.clone().into());
        } else {
            self.before_closing = None;
        }
        let is_final = self.before_closing.is_some();
        let nominations = if !is_final && self.has_earned_a_stage() {
            self.stage_starts.push(generation);
            self.forget_scores();
            Nominations::NONE
        } else {
            self.nominate(self.context())
        };
        // Where places need no reserving, the strategy goes first, and has a fresher favourite.
        if horizon.population.is_none() && self.noise() == Noise::Present {
            self.breed(0);
        }
        let favourite = (self.noise() == Noise::Present).then(|| self.kept().favourite());
        let (validation, context) = self.validation();
        let Plan { mut checks, mut members } =
            validation.plan(nominations, favourite.flatten(), &horizon, context);

        checks.truncate(
            horizon.calls_left.map_or(usize::MAX, |left| left.min(u32::MAX.into()) as usize),
        );
        if horizon.population.is_some_and(|population| checks.len() >= population) {
            members = Members::ChecksAlone;
        }
        if members == Members::WithCandidates {
            self.before_closing = None;
            self.breed(horizon.population.map_or(0, |_| checks.len()));
            // Candidates that the budget cut short are scored afresh, unless that would void tickets.
            if self.carried == 0 && self.ledger.candidates_out().next().is_none() {
                self.told.clear();
            }
            self.carried = self.told.len();
            self.fit_to_population(&mut checks);
        }
        let progress = &mut self.progress;
        (progress.generation, progress.checks, progress.members) = (generation, checks, members);
        progress.check_scores.clear();
        (progress.counts.generation_steps, progress.counts.generation_calls) = (0, 0);
        self.lay_out();
    }

    pub(super) fn nominate(&self, context: Context<'_>) -> Nominations<S::Genome> {
        let told = self.told_with_carried();
        self.progress.validation.nominate(self.strategy.candidates(), told, context)
    }

    fn has_earned_a_stage(&self) -> bool {
        let bar = self.goal.next_stage_at.filter(|_| !self.is_last_stage());
        let bar = bar.map(|bar| self.goal.objective.orient(bar));
        self.told.len() == self.strategy.candidates().len()
            && bar.is_some_and(|bar| self.told.iter().any(|evaluation| evaluation.fitness >= bar))
    }

    pub(super) fn forget_scores(&mut self) {
        self.strategy.forget_scores();
        self.progress.validation.forget_scores();
        self.told.clear();
        self.records.clear();
        self.ledger.give_up_all();
        self.carried = 0;
    }

    /// Has the strategy make new candidates, if all of its last ones have been given out.
    fn breed(&mut self, reserved: usize) {
        if self.told.len() == self.strategy.candidates().len() {
            let seed = self.stream(Stream::Breeding).derive(self.progress.generation);
            let late = Vec::from_iter(self.ledger.candidates_out());
            let mut next = Next::new(seed, &self.local.workers);
            (next.reserved, next.noise, next.late) = (reserved, self.noise(), &late);
            self.strategy.advance(&self.told, next);
            assert!(
                self.strategy.candidates().len() > late.len(),
                "a strategy must make candidates"
            );
            self.told.clear();
            self.told.resize_with(late.len(), || Evaluation::new(f64::NAN));
            self.carried = late.len();
            self.ledger.move_to_front();
        }
    }

    /// Candidates that are scored again were bred for an earlier number of checks.
    fn fit_to_population(&self, checks: &mut Vec<Check<S::Genome>>) {
        let candidates = &self.strategy.candidates()[self.carried..];
        let Some(population) = self.strategy.needs().population else { return };
        let places = population.saturating_sub(candidates.len());
        if places <= self.progress.checks.len() && places != checks.len() {
            let genome = candidates[0].clone();
            checks.resize(places, Check { genome, episode: 0, kind: CheckKind::Filler });
        }
    }

    pub(super) fn lay_out(&mut self) {
        let (checks, local) = (&self.progress.checks, &mut self.local);
        let candidates = match self.progress.members {
            Members::WithCandidates => &self.strategy.candidates()[self.carried..],
            Members::ChecksAlone => &[],
        };
        local.scoring.clear();
        local.scoring.extend(checks.iter().map(Check::scoring));
        local.scoring.extend(self.strategy.scoring().into_iter().skip(self.carried));
        let count = if checks.is_empty() { 0 } else { checks.len() + candidates.len() };
        let mut members = checks.iter().map(|check| &check.genome).chain(candidates).take(count);
        local.genomes.truncate(count);
        local.genomes.iter_mut().zip(&mut members).for_each(|(old, new)| old.clone_from(new));
        local.genomes.extend(members.cloned());
    }
}
