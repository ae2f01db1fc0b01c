//! Ask and tell.

mod ask;
mod judged;
mod kept;
mod ledger;
mod outcome;
mod run;
mod saved;
mod tell;
mod tickets;
#[doc(hidden)]
pub mod v1;

use std::collections::VecDeque;

pub use kept::NEWEST_ENTRIES;
use ledger::Ledger;
use neatwork_core::{Checked, Evaluation, Genome, InputStats, Seed};
pub use outcome::Outcome;
use serde::{Deserialize, Serialize};

use crate::{
    Champion, Error, GoalSettings, Kept, Next, Noise, Pause, Record, Scoring, StopReason, Strategy,
    Trial, Workers,
    budget::Counts,
    validation::{Check, Context, Members, Validation},
};

/// The independent random streams of a run.
#[derive(Clone, Copy)]
enum Stream {
    Breeding,
    Episodes,
    Recheck,
    Confirmation,
}

/// What a strategy keeps that keeps nothing.
struct Nothing;

impl<G> Kept<G> for Nothing {}

/// A strategy, with its goal, its counts and its champion.
#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "S: Serialize, S::Genome: Serialize"))]
#[serde(bound(deserialize = "S: Deserialize<'de>, S::Genome: Deserialize<'de>"))]
pub struct Search<S: Strategy> {
    strategy: S,
    goal: Checked<GoalSettings>,
    seed: Seed,
    /// Whether the task says that it has no noise.
    is_deterministic: bool,
    progress: Progress<S::Genome>,
    /// The results of the strategy's first candidates, oriented so that more is better. NaN stands in
    /// for one whose ticket is out.
    told: Vec<Evaluation>,
    /// How many of those candidates were given out in earlier generations.
    #[serde(default)]
    carried: usize,
    #[serde(default = "Ledger::default")]
    ledger: Ledger<S::Genome>,
    /// The length of every behaviour, once the strategy has needed one.
    behaviour_length: Option<usize>,
    /// The number of objectives in every evaluation, once the strategy has needed them.
    #[serde(default)]
    objective_count: Option<usize>,
    /// The generation in which each stage after the first began.
    stage_starts: Vec<u64>,
    records: VecDeque<Champion<S::Genome>>,
    /// Where a run without noise stood before its closing checks. A larger budget goes on from
    /// there, so that the run is the same as one that had it from the start.
    before_closing: Option<Box<Progress<S::Genome>>>,
    #[serde(skip, default = "Local::new")]
    local: Local<S::Genome>,
}

/// All that a generation of checks can change.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Progress<G> {
    /// Counted from 1.
    generation: u64,
    counts: Counts,
    validation: Validation<G>,
    /// The current generation's first members.
    checks: Vec<Check<G>>,
    /// Their scores, as far as they have been told.
    check_scores: Vec<f64>,
    members: Members,
    /// How many of the generation's members the budget has let in.
    admitted: usize,
    /// The count of steps at which the rest of those are turned away.
    #[serde(default)]
    step_limit: Option<u64>,
}

/// What is not saved.
#[derive(Debug)]
struct Local<G> {
    workers: Workers,
    pause: Pause,
    /// Whether the fitness can read its trials, and whether the genomes allow pruning.
    takes_seeds: bool,
    is_prunable: bool,
    input_count: Option<usize>,
    assumed_inputs: Option<InputStats>,
    /// The generation's members side by side, if it has checks.
    genomes: Vec<G>,
    scoring: Vec<Scoring>,
    /// A batch's results, kept for its capacity.
    results: Vec<Evaluation>,
    recheck: Option<Recheck<G>>,
    recalled: Option<Recalled<G>>,
    /// The tickets that were out when it was saved, and that it has not given again.
    unasked: VecDeque<u64>,
    ended: Vec<Record>,
}

/// The tickets that are out as a batch, with the checks first.
#[derive(Debug)]
struct Recalled<G> {
    numbers: Vec<u64>,
    genomes: Vec<G>,
    trials: Vec<Trial>,
    checks: usize,
}

/// An evaluation that shows whether the task has changed since the search was saved.
#[derive(Debug)]
struct Recheck<G> {
    genome: [G; 1],
    trial: [Trial; 1],
    expected: f64,
}

impl<G> Local<G> {
    fn new() -> Self {
        let (workers, pause) = (Workers::all(), Pause::default());
        Self {
            workers,
            pause,
            takes_seeds: true,
            is_prunable: true,
            input_count: None,
            assumed_inputs: None,
            genomes: Vec::new(),
            scoring: Vec::new(),
            results: Vec::new(),
            recheck: None,
            recalled: None,
            unasked: VecDeque::new(),
            ended: Vec::new(),
        }
    }
}

impl<G: Genome> Progress<G> {
    fn first(noise: Noise) -> Self {
        Self {
            generation: 1,
            counts: Counts::default(),
            validation: Validation::new(noise),
            checks: Vec::new(),
            check_scores: Vec::new(),
            members: Members::WithCandidates,
            admitted: 0,
            step_limit: None,
        }
    }
}

impl<S: Strategy> Search<S> {
    /// Starts a search, and makes its first generation.
    pub fn new(
        mut strategy: S,
        goal: GoalSettings,
        seed: Seed,
        workers: Workers,
    ) -> Result<Self, Error> {
        let goal = Checked::new(goal)?;
        let first = seed.derive(Stream::Breeding as u64).derive(0);
        let mut next = Next::new(first, &workers);
        (next.noise, next.outlook) = (goal.noise, Counts::default().outlook(&goal, 1));
        strategy.start(next);
        let mut search = Self {
            progress: Progress::first(Noise::Detect),
            strategy,
            goal,
            seed,
            is_deterministic: false,
            told: Vec::new(),
            carried: 0,
            ledger: Ledger::default(),
            behaviour_length: None,
            objective_count: None,
            stage_starts: Vec::new(),
            records: VecDeque::new(),
            before_closing: None,
            local: Local { workers, ..Local::new() },
        };
        if search.strategy.candidates().is_empty() {
            return Err(Error::NoCandidates);
        }
        search.lay_out();
        Ok(search)
    }

    /// Why the goal says to stop, if it does. Ask and tell go on working regardless.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.goal_reached().filter(|_| self.local.recheck.is_none())
    }

    fn goal_reached(&self) -> Option<StopReason> {
        let Progress { validation, counts, generation, .. } = &self.progress;
        // Only a stop that is the same however a generation was split into batches may cut it short.
        let is_between_batches = self.waiting() == 0;
        if validation.is_over(&self.goal, counts.evaluations)
            && (is_between_batches || self.stops_early())
        {
            return Some(StopReason::Solved);
        }
        if !self.ledger.out.is_empty() {
            return None;
        }
        let generations = generation - u64::from(!self.are_all_told());
        let spent = counts.exhausted(&self.goal).filter(|_| is_between_batches).or(self
            .goal
            .max_generations
            .filter(|&budget| generations >= budget)
            .map(|_| StopReason::Generations))?;
        let is_solved = validation.is_solved() || validation.believable_claim(&self.goal).is_some();
        Some(if is_solved && !self.goal.keep_going { StopReason::Solved } else { spent })
    }

    /// The best so far.
    pub fn champion(&self) -> Option<&Champion<S::Genome>> {
        self.progress.validation.champion.as_ref()
    }

    /// Each candidate with a behaviour that set a record, up to the last 1,000, oldest first.
    pub fn records(&self) -> impl Iterator<Item = &Champion<S::Genome>> {
        self.records.iter()
    }

    /// How many [objectives](Evaluation::objectives) each evaluation has: 0 if only a fitness.
    pub fn objective_count(&self) -> usize {
        self.objective_count.unwrap_or(0)
    }

    /// The results of the strategy's first candidates, as it is going to be given them.
    pub fn told(&self) -> &[Evaluation] {
        &self.told
    }

    /// The actions that the evaluations have simulated.
    pub fn steps(&self) -> u64 {
        self.progress.counts.steps
    }

    /// How much is spent of the budget that is nearest its end, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        let goal = &self.goal;
        let spending = [
            (self.evaluations(), goal.evaluation_budget()),
            (self.generations(), goal.max_generations),
            (self.steps(), goal.max_total_steps),
        ];
        let shares = spending.iter().filter_map(|&(spent, all)| Some(spent as f64 / all? as f64));
        shares.fold(0.0, f64::max).min(1.0)
    }

    /// The current generation's members: any that validation wants, and then the strategy's.
    pub fn members(&self) -> &[S::Genome] {
        if self.progress.checks.is_empty() {
            &self.strategy.candidates()[self.carried..]
        } else {
            &self.local.genomes
        }
    }

    /// The calls of the fitness so far, validation included.
    pub fn evaluations(&self) -> u64 {
        self.progress.counts.evaluations
    }

    /// The generations that have been evaluated, wholly or in part.
    pub fn generations(&self) -> u64 {
        self.progress.generation - u64::from(self.position() == 0)
    }

    /// What is known of noise: [`Noise::Detect`] as long as none has been seen.
    pub fn noise(&self) -> Noise {
        self.progress.validation.noise(self.declared_noise())
    }

    /// Says whether the task is known to give a genome the same result under any seed. No call is
    /// then spent on finding out, and a run stops at its first solver.
    pub fn set_deterministic(&mut self, is_deterministic: bool) {
        self.is_deterministic = is_deterministic;
    }

    /// Says whether the fitness [can read its trials](crate::Evaluator::takes_seeds), as it is taken to.
    pub fn set_takes_seeds(&mut self, takes_seeds: bool) {
        self.local.takes_seeds = takes_seeds;
        let (validation, context) = self.validation();
        validation.review_claim(context);
    }

    /// The latest stage that counts, from 0. Without a curriculum that is the last from the start.
    pub fn stage(&self) -> usize {
        let last = self.goal.stages - 1;
        if self.goal.next_stage_at.is_some() { self.stage_starts.len().min(last) } else { last }
    }

    /// The generation in which each stage after the first began.
    pub fn stage_starts(&self) -> &[u64] {
        &self.stage_starts
    }

    /// The seed that it started from.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// What it aims for.
    pub fn goal(&self) -> &GoalSettings {
        &self.goal
    }

    /// Changes budgets or the target, against which the champion is judged anew. The objective
    /// cannot turn round once anything is scored.
    pub fn set_goal(&mut self, goal: GoalSettings) -> Result<(), Error> {
        let goal = Checked::new(goal)?;
        if goal.objective != self.goal.objective && self.evaluations() > 0 {
            let value = format!("{:?}", goal.objective).to_lowercase();
            let allowed = "what the run began with";
            return Err(neatwork_core::Error::setting("goal.objective", value, allowed).into());
        }
        let old = std::mem::replace(&mut self.goal, goal);
        if old.budgets() != self.goal.budgets()
            && let Some(before) = self.before_closing.take()
        {
            self.progress = *before;
            self.lay_out();
        }
        if self.progress.counts.exhausted(&self.goal).is_some() {
            self.progress.admitted = self.position();
        }
        if old.target != self.goal.target {
            self.before_closing = None;
            let (validation, context) = self.validation();
            validation.retarget(context);
            self.take_judgement();
        }
        Ok(())
    }

    /// The strategy, with the current generation's candidates.
    pub fn strategy(&self) -> &S {
        &self.strategy
    }

    /// The strategy, to change its settings for the generations to come.
    pub fn strategy_mut(&mut self) -> &mut S {
        &mut self.strategy
    }

    /// The threads that breed and evaluate.
    pub fn workers(&self) -> &Workers {
        &self.local.workers
    }

    /// Changes the threads. A deserialised search has all cores.
    pub fn set_workers(&mut self, workers: Workers) {
        self.local.workers = workers;
    }

    /// Says when evaluators should return part of a batch.
    pub fn set_pause(&mut self, pause: Pause) {
        self.local.pause = pause;
    }

    /// Says how many [inputs](Evaluation::inputs) a member has, and what to give the strategy for a
    /// [watched](Trial::is_watched) one that comes back without any. Neither is saved.
    pub fn expect_inputs(&mut self, count: usize, assumed: Option<InputStats>) {
        (self.local.input_count, self.local.assumed_inputs) = (Some(count), assumed);
    }

    /// Keeps it from pruning, whatever the goal says, because its genomes are held to rules that pruning
    /// does not know. This is not saved.
    pub fn forbid_pruning(&mut self) {
        self.local.is_prunable = false;
    }

    /// Whether the strategy has had members watched, and has never been given their inputs.
    pub fn saw_no_inputs(&self) -> bool {
        self.progress.counts.has_watched && !self.progress.counts.has_inputs
    }

    fn declared_noise(&self) -> Noise {
        match self.goal.noise {
            _ if self.judge().is_some() => Noise::Present,
            Noise::Detect if self.is_deterministic => Noise::Absent,
            noise => noise,
        }
    }

    /// Whether a batch ends at its first solver.
    fn stops_early(&self) -> bool {
        self.is_deterministic
            && self.noise() == Noise::Absent
            && self.is_last_stage()
            && !self.goal.keep_going
    }

    fn is_last_stage(&self) -> bool {
        self.stage() == self.goal.stages - 1
    }

    fn context(&self) -> Context<'_> {
        Context {
            goal: &self.goal,
            declared: self.declared_noise(),
            takes_seeds: self.local.takes_seeds,
            can_solve: self.is_last_stage(),
            generation: self.progress.generation,
            evaluations: self.evaluations(),
        }
    }

    /// The validation to change, with its context.
    fn validation(&mut self) -> (&mut Validation<S::Genome>, Context<'_>) {
        let context = self.context().with_goal()(&self.goal);
        (&mut self.progress.validation, context)
    }

    fn kept(&self) -> &dyn Kept<S::Genome> {
        self.strategy.kept().unwrap_or(&Nothing)
    }

    fn has_candidates(&self) -> bool {
        self.progress.members == Members::WithCandidates
    }

    /// The candidates' results, carried ones included, unless the current generation is of checks alone.
    fn told_with_carried(&self) -> &[Evaluation] {
        if self.has_candidates() { &self.told } else { &[] }
    }

    fn stream(&self, stream: Stream) -> Seed {
        self.seed.derive(stream as u64)
    }

    /// The candidates' results that belong to the current generation.
    fn told_now(&self) -> &[Evaluation] {
        match self.progress.members {
            Members::WithCandidates => &self.told[self.carried..],
            Members::ChecksAlone => &[],
        }
    }

    /// How many of the generation's members have been told, or have tickets out.
    fn position(&self) -> usize {
        self.progress.check_scores.len() + self.told_now().len()
    }

    fn are_all_told(&self) -> bool {
        self.position() == self.members().len()
    }

    /// How many members are admitted and have neither. A budget that was lowered still holds.
    fn waiting(&self) -> usize {
        let admitted = self.progress.admitted - self.position();
        match self
            .goal
            .evaluation_budget()
            .and_then(|most| most.checked_sub(self.progress.counts.calls()))
        {
            Some(left) if left < admitted as u64 => left as usize,
            _ => admitted,
        }
    }
}
