//! Putting a generation together from the strategy's candidates and validation's checks.

use neatwork_core::{Evaluation, Genome};

use super::{Progress, Recalled, Recheck, Search, Stream};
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
                checks: self
                    .progress
                    .checks
                    .partition_point(|one| one.purpose() == Purpose::Validation),
                scoring: &self.local.scoring,
            },
            ticket: BatchTicket { seed, first, count },
            ends_on: self.stops_early().then_some(&self.goal),
            steps_left: self.steps_left().map(|left| left.max(1)),
            workers: &self.local.workers,
            pause: &self.local.pause,
            prefetch: |genomes| genomes.iter().for_each(Genome::prefetch),
        }
    }

    /// Whether the budgets allow another call. Past them, a caller who goes on has none.
    pub(super) fn has_budget(&self) -> bool {
        self.allows(self.progress.generation + u64::from(self.are_all_told()))
    }

    /// The steps that the current generation may still take.
    pub(super) fn steps_left(&self) -> Option<u64> {
        let limit = self.progress.step_limit?.min(self.goal.max_total_steps?);
        Some(limit.saturating_sub(self.steps()))
    }

    pub(super) fn horizon(&self, generation: u64) -> Horizon {
        let (counts, needs) = (&self.progress.counts, self.strategy.needs());
        let population = needs.population;
        let has_budget = self.allows(generation);
        let last = self.goal.max_generations.filter(|_| has_budget);
        let generations_left = last.map(|last| last + 1 - generation);
        let candidates = self.strategy.candidates().len() - self.carried;
        let calls = counts.checks_allowed(&self.goal).filter(|_| has_budget);
        let by_generations = generations_left.map(|left| {
            left.saturating_mul(population.unwrap_or(candidates) as u64)
                .saturating_add(counts.calls())
        });
        let is_in_steps = self.goal.max_total_steps.is_some() && counts.steps_per_call > 0.0;
        Horizon {
            generation,
            population,
            candidates,
            calls_made: counts.calls(),
            total_calls: calls
                .map(|[all, _]| all)
                .into_iter()
                .chain(by_generations)
                .min()
                .unwrap_or(u64::MAX),
            calls_left: calls.map(|[_, left]| left),
            candidate_cost: if is_in_steps {
                counts.steps_per_call / counts.check_steps()
            } else {
                1.0
            },
            has_late: !self.ledger.out.is_empty(),
            may_prune: self.goal.prune && self.local.is_prunable,
            seeks_diversity: needs.objectives || needs.behaviour_axes.is_some(),
            generations_left,
        }
    }

    /// The count of steps at which the current generation must stop, unless the budget is spent already.
    fn step_limit(&self) -> Option<u64> {
        let Progress { generation, validation, counts, .. } = &self.progress;
        self.goal.max_total_steps.filter(|_| self.allows(*generation))?;
        let kept_back = || validation.steps_kept_back(&self.horizon(*generation), self.context());
        counts.step_limit(&self.goal, if self.keeps_back() { kept_back() } else { 0 })
    }

    /// Whether the current generation must leave something for later ones.
    fn keeps_back(&self) -> bool {
        self.has_candidates()
            && self.goal.max_generations != Some(self.progress.generation)
            && self.judge().is_none()
    }

    /// Whether the budgets allow a call in that generation.
    fn allows(&self, generation: u64) -> bool {
        self.progress.counts.exhausted(&self.goal).is_none()
            && self.goal.max_generations.is_none_or(|budget| generation <= budget)
    }

    /// How many more of the current generation's members the budget has room for.
    pub(super) fn room(&self) -> usize {
        let Progress { generation, validation, counts, .. } = &self.progress;
        let left = self.members().len() - self.position();
        if left == 0 || !self.allows(*generation) {
            return left;
        }
        let kept_back = || validation.calls_kept_back(&self.horizon(*generation), self.context());
        let kept_back = if self.keeps_back() { kept_back() } else { 0 };
        counts.room(&self.goal, kept_back, self.step_limit()).min(left as u64) as usize
    }

    /// Breeding waits until here, so that the last generation is never bred for nothing.
    #[inline(never)]
    pub(super) fn admit_more(&mut self) {
        if self.room() == 0 {
            self.open_generation();
        }
        // A generation that was planned always gets somewhere, even if it takes a kept-back call.
        self.progress.admitted = self.position() + self.room().max(1);
        self.progress.step_limit = self.step_limit();
    }

    fn open_generation(&mut self) {
        let generation = self.progress.generation + 1;
        let Plan { checks, members } = if self.judge().is_some() {
            self.breed(0);
            Plan::beside_candidates(Vec::new())
        } else {
            self.plan_generation(generation)
        };
        let progress = &mut self.progress;
        (progress.generation, progress.checks, progress.members) = (generation, checks, members);
        progress.check_scores.clear();
        (progress.counts.generation_steps, progress.counts.generation_calls) = (0, 0);
        self.lay_out();
        self.take_judgement();
    }

    /// Has validation plan its checks, and the strategy breed if there is room for candidates.
    fn plan_generation(&mut self, generation: u64) -> Plan<S::Genome> {
        let horizon = self.horizon(generation);
        if self.progress.validation.is_closing_quietly(&horizon, self.context()) {
            self.before_closing.get_or_insert_with(|| self.progress.clone().into());
        } else {
            self.before_closing = None;
        }
        let was_cut = self.progress.step_limit.is_some() && !self.are_all_told();
        let is_final = self.before_closing.is_some();
        let mut nominations = if !is_final && self.has_earned_a_stage() {
            self.stage_starts.push(generation);
            self.forget_scores();
            Nominations::NONE
        } else {
            let (context, told) = (
                self.context().with_goal(),
                if self.has_candidates() { &self.told[..] } else { &[] },
            );
            self.progress.validation.nominate(
                self.strategy.candidates(),
                told,
                &horizon,
                context(&self.goal),
            )
        };
        // A front or an archive scores its members again by itself, and would be lost if the run ended now.
        if self.progress.validation.take_change() && self.collection().len() == 0 {
            self.forget_strategys_scores();
        }
        // Where places need no reserving, the strategy goes first, and has a fresher favourite.
        if horizon.population.is_none() && self.noise() == Noise::Present {
            self.breed(0);
        }
        self.add_kept(&mut nominations, &self.progress, &horizon, self.context());
        let (validation, context) = self.validation();
        let Plan { mut checks, mut members } = validation.plan(nominations, &horizon, context);

        // Candidates that ran out of steps were bred to leave few places, so the checks go alone.
        if let Some((population, last)) = horizon.population.zip(checks.last()).filter(|_| was_cut)
        {
            checks.resize(population, Check::new(&last.genome, 0, CheckKind::Filler));
            members = Members::ChecksAlone;
        }
        // The calls that steps leave are only an estimate, which must not shrink a set population.
        let exact = self.goal.evaluation_budget().map(|all| all.saturating_sub(horizon.calls_made));
        let left =
            horizon.calls_left.and_then(|left| horizon.population.map_or(Some(left), |_| exact));
        checks.truncate(left.map_or(usize::MAX, |left| left.min(u32::MAX.into()) as usize));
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
        Plan { checks, members }
    }

    /// Adds what validation wants of all that the strategy has besides candidates.
    pub(super) fn add_kept(
        &self,
        nominations: &mut Nominations<S::Genome>,
        progress: &Progress<S::Genome>,
        horizon: &Horizon,
        context: Context<'_>,
    ) {
        if progress.validation.noise(context.declared) == Noise::Present {
            nominations.favourite = self.kept().favourite();
            let is_wanted = progress.validation.wants_collection(horizon, context.goal);
            nominations.collection = is_wanted.then(|| self.collection());
        }
    }

    fn has_earned_a_stage(&self) -> bool {
        let bar = self.goal.next_stage_at.filter(|_| !self.is_last_stage());
        let bar = bar.map(|bar| self.goal.objective.orient(bar));
        self.told.len() == self.strategy.candidates().len()
            && bar.is_some_and(|bar| self.told.iter().any(|evaluation| evaluation.fitness >= bar))
    }

    pub(super) fn forget_scores(&mut self) {
        self.progress.validation.forget_scores();
        self.forget_strategys_scores();
    }

    fn forget_strategys_scores(&mut self) {
        self.strategy.forget_scores();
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
            let Progress { counts, generation, .. } = &self.progress;
            next.outlook = counts.outlook(&self.goal, generation + 1);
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
            checks.resize(places, Check::new(&candidates[0], 0, CheckKind::Filler));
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
