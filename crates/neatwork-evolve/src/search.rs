//! Ask and tell.

use neatwork_core::{Checked, Evaluation, Genome, Seed, Size};
use serde::{Deserialize, Serialize};

use crate::{
    Batch, Champion, Error, GoalSettings, Record, StopReason, Strategy, Ticket, Workers,
    batch::Purpose,
    error::{COUNTER_LIMIT, consistent},
    podium::Podium,
    workers::CHUNK,
};

/// The independent random streams of a run.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Breeding,
    Episodes,
    Confirmation,
    Report,
}

/// A strategy, with its goal, its counts and its champion.
#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "S: Serialize, S::Genome: Serialize"))]
#[serde(bound(deserialize = "S: Deserialize<'de>, S::Genome: Deserialize<'de>"))]
pub struct Search<S: Strategy> {
    pub(crate) strategy: S,
    pub(crate) goal: Checked<GoalSettings>,
    seed: Seed,
    /// Counted from 1.
    pub(crate) generation: u64,
    /// Of the current generation's members, as far as they have been told.
    scores: Vec<f64>,
    /// The generation in which each stage after the first began.
    stage_starts: Vec<u64>,
    pub(crate) counts: Counts,
    pub(crate) podium: Podium<S::Genome>,
    #[serde(skip)]
    workers: Workers,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub evaluations: u64,
    pub steps: u64,
    pub tests: u64,
    pub confirmations: u64,
    /// `evaluations` at the last test.
    pub tested_at: u64,
    /// `evaluations` at the first solution.
    pub solved_at: Option<u64>,
    /// NaN results since the last number.
    nan_streak: u64,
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
        strategy.start(seed.derive(Stream::Breeding as u64).derive(0), &workers);
        let (scores, counts, podium) = (Vec::new(), Counts::default(), Podium::EMPTY);
        Ok(Self {
            strategy,
            goal,
            seed,
            generation: 1,
            scores,
            stage_starts: Vec::new(),
            counts,
            podium,
            workers,
        })
    }

    /// The candidates to evaluate next. Asking again gives the same ones, until they are told.
    ///
    /// That is a whole generation, unless [`Search::step`] left one part done.
    pub fn ask(&mut self) -> Batch<'_, S::Genome> {
        self.open_generation();
        self.batch(usize::MAX, Purpose::Selection)
    }

    /// Takes one result for each member of the batch, in order. On an error nothing changes.
    pub fn tell<R: Into<Evaluation>>(
        &mut self,
        ticket: Ticket,
        results: impl IntoIterator<Item = R>,
    ) -> Result<Record, Error> {
        if self.is_generation_told() || ticket != self.batch(usize::MAX, Purpose::Selection).ticket
        {
            return Err(Error::StaleBatch);
        }
        let mut results: Vec<Evaluation> = results.into_iter().map(R::into).collect();
        if results.len() != ticket.count {
            return Err(Error::Count { expected: ticket.count, actual: results.len() });
        }
        self.strategy.vet(&results).map_err(|(_, failure)| Error::Unusable(failure))?;
        self.refuse_all_nan(&results)?;
        results.iter_mut().for_each(|evaluation| self.accept(evaluation));
        Ok(self.record())
    }

    /// Why the goal says to stop, if it does. Ask and tell go on working regardless.
    pub fn stop_reason(&self) -> Option<StopReason> {
        let generations = self.generation - u64::from(!self.is_generation_told());
        if self.podium.is_solved() && !self.goal.keep_going {
            Some(StopReason::Solved)
        } else if self
            .goal
            .evaluation_budget()
            .is_some_and(|budget| self.counts.evaluations >= budget)
        {
            Some(StopReason::Evaluations)
        } else if self.goal.max_generations.is_some_and(|budget| generations >= budget) {
            Some(StopReason::Generations)
        } else {
            None
        }
    }

    /// The best so far.
    pub fn champion(&self) -> Option<&Champion<S::Genome>> {
        self.podium.champion()
    }

    /// Each candidate with a behaviour that set a record, up to the last 1,000, oldest first.
    pub fn records(&self) -> impl Iterator<Item = &Champion<S::Genome>> {
        self.podium.records.iter()
    }

    /// How many members of the current generation have been told.
    #[doc(hidden)]
    pub fn told(&self) -> usize {
        self.scores.len()
    }

    /// The evaluations so far, in ask order, up to and including the first solver unless the goal
    /// is to keep going.
    pub fn evaluations(&self) -> u64 {
        self.counts.solved_at.filter(|_| !self.goal.keep_going).unwrap_or(self.counts.evaluations)
    }

    /// The generations that have been evaluated, wholly or in part.
    pub fn generations(&self) -> u64 {
        self.generation - u64::from(self.scores.is_empty())
    }

    /// Whether every member of the current generation has been told.
    pub(crate) fn is_generation_told(&self) -> bool {
        self.scores.len() == self.strategy.candidates().len()
    }

    /// The record of the current generation, as far as it has been told.
    pub fn record(&self) -> Record {
        let numbers = || self.scores.iter().copied().filter(|score| !score.is_nan());
        let count = numbers().count();
        let members = self.strategy.candidates();
        let Size { hidden_nodes: hidden, connections } = self.total_size();
        let orient = |score| self.goal.objective.orient(score);
        let share = 1.0 / count as f64;
        Record {
            generation: self.generation,
            stage: self.stage(),
            evaluations: self.evaluations(),
            generation_best: orient(numbers().reduce(f64::max).unwrap_or(f64::NAN)),
            mean: orient(
                numbers().map(|score| score * share).reduce(|a, b| a + b).unwrap_or(f64::NAN),
            ),
            nans: self.scores.len() - count,
            best: self.champion().map_or(f64::NAN, |champion| champion.evaluation.fitness),
            champion_size: self
                .champion()
                .map(|champion| champion.genome.size())
                .unwrap_or_default(),
            mean_hidden_nodes: hidden as f64 / members.len() as f64,
            mean_connections: connections as f64 / members.len() as f64,
            species: self.strategy.species(),
        }
    }

    fn total_size(&self) -> Size {
        let add = |a: Size, b: Size| Size {
            hidden_nodes: a.hidden_nodes + b.hidden_nodes,
            connections: a.connections + b.connections,
        };
        let members = self.strategy.candidates();
        let mut sums = vec![Size::default(); members.len().div_ceil(4 * CHUNK)];
        let chunks = sums.iter_mut().zip(members.chunks(4 * CHUNK));
        self.workers
            .for_population(members.len() / 4)
            .for_each(chunks, |(sum, chunk)| *sum = chunk.iter().map(Genome::size).fold(*sum, add));
        sums.into_iter().fold(Size::default(), add)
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

    /// Only then can the task be solved.
    pub(crate) fn is_last_stage(&self) -> bool {
        self.stage() == self.goal.stages - 1
    }

    /// The seed that it started from.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// What it aims for.
    pub fn goal(&self) -> &GoalSettings {
        &self.goal
    }

    /// Changes budgets or the target. The objective cannot turn round once anything is scored.
    pub fn set_goal(&mut self, goal: GoalSettings) -> Result<(), Error> {
        let goal = Checked::new(goal)?;
        if goal.objective != self.goal.objective && self.counts.evaluations > 0 {
            let value = format!("{:?}", goal.objective).to_lowercase();
            return Err(neatwork_core::Error::setting(
                "goal.objective",
                value,
                "what the run began with",
            )
            .into());
        }
        self.podium.retarget(&self.goal, &goal);
        self.counts.solved_at = self.counts.solved_at.filter(|_| self.podium.is_solved());
        self.goal = goal;
        Ok(())
    }

    /// The strategy, with the current generation.
    pub fn strategy(&self) -> &S {
        &self.strategy
    }

    /// The strategy, to change its settings for the generations to come.
    pub fn strategy_mut(&mut self) -> &mut S {
        &mut self.strategy
    }

    /// The threads that breed.
    pub fn workers(&self) -> &Workers {
        &self.workers
    }

    /// Changes the threads that breed. A deserialised search has all cores.
    pub fn set_workers(&mut self, workers: Workers) {
        self.workers = workers;
    }

    pub(crate) fn stream(&self, stream: Stream) -> Seed {
        self.seed.derive(stream as u64)
    }

    /// Breeding waits until here, so that the last generation is never bred for nothing.
    pub(crate) fn open_generation(&mut self) {
        if !self.is_generation_told() {
            return;
        }
        let bar = self
            .goal
            .next_stage_at
            .filter(|_| !self.is_last_stage())
            .map(|bar| self.goal.objective.orient(bar));
        if bar.is_some_and(|bar| self.scores.iter().any(|&score| score >= bar)) {
            self.stage_starts.push(self.generation + 1);
            self.strategy.forget_scores();
            self.podium.forget_scores();
        } else {
            let seed = self.stream(Stream::Breeding).derive(self.generation);
            self.strategy.advance(&self.scores, seed, &self.workers);
        }
        self.scores.clear();
        self.generation += 1;
    }

    pub(crate) fn batch<'a>(&'a self, most: usize, purpose: Purpose<'a>) -> Batch<'a, S::Genome> {
        let first = self.scores.len();
        let waiting = &self.strategy.candidates()[first..];
        let count = waiting.len().min(most);
        let seed = self.stream(Stream::Episodes).derive(self.generation);
        Batch {
            genomes: &waiting[..count],
            ticket: Ticket { seed, first, count },
            stage: self.stage(),
            purpose,
        }
    }

    /// The member whose result comes next.
    pub(crate) fn next_member(&self) -> &S::Genome {
        &self.strategy.candidates()[self.scores.len()]
    }

    pub(crate) fn refuse_all_nan(&self, results: &[Evaluation]) -> Result<(), Error> {
        let size = self.strategy.candidates().len();
        let streak = self.counts.nan_streak + results.len() as u64;
        let patience = if self.champion().is_some() { self.strategy.nan_patience() } else { 0 };
        if self.scores.len() + results.len() == size
            && streak >= patience.max(size as u64)
            && results.iter().all(|result| result.fitness.is_nan())
        {
            return Err(Error::AllNan { generation: self.generation });
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn accept(&mut self, evaluation: &mut Evaluation) {
        let (index, score) = (self.scores.len(), self.goal.objective.orient(evaluation.fitness));
        self.strategy.note(index, evaluation.behaviour.as_deref(), score);
        let genome = &self.strategy.candidates()[index];
        self.scores.push(score);
        self.counts.evaluations += 1;
        self.counts.steps = self.counts.steps.saturating_add(evaluation.steps);
        self.counts.nan_streak =
            if evaluation.fitness.is_nan() { self.counts.nan_streak + 1 } else { 0 };
        self.podium.consider(genome, evaluation, self.generation, &self.goal, self.is_last_stage());
        self.note_solution();
    }

    #[inline]
    pub(crate) fn note_solution(&mut self) {
        let Counts { solved_at, evaluations, .. } = self.counts;
        self.counts.solved_at = self.podium.is_solved().then(|| solved_at.unwrap_or(evaluations));
    }

    fn check(&self) -> Result<(), Error> {
        let Counts { evaluations, tests, confirmations, tested_at, nan_streak, .. } = self.counts;
        let size = self.strategy.candidates().len();
        consistent(size > 0 && self.scores.len() <= size, "it has more scores than members")?;
        let counters = [self.generation, evaluations, tests, confirmations, nan_streak];
        let in_range = counters.iter().all(|&count| count < COUNTER_LIMIT);
        consistent(
            in_range && self.generation > 0 && tested_at <= evaluations,
            "a count is out of range",
        )
    }

    /// Every genome that it holds outside its strategy, for a caller that checks a loaded search.
    #[doc(hidden)]
    pub fn kept(&self) -> impl Iterator<Item = &S::Genome> {
        let Podium { leader, confirmed, retired, contender, .. } = &self.podium;
        [leader, confirmed, retired, contender]
            .into_iter()
            .flatten()
            .chain(self.records())
            .map(|champion| &champion.genome)
    }
}

neatwork_core::serde_checked!(Search<S: Strategy> where S, S::Genome);
