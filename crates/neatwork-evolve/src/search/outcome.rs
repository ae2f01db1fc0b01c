//! What a search says of a generation, and of the whole run.

use neatwork_core::{Archived, Genome, NonDominated, Size, Verdict};

use super::{Progress, Search};
use crate::{
    Champion, Error, Measured, Noise, Record, Shortfall, SpeciesId, SpeciesSize, StopReason,
    Strategy, Workers, validation::Results,
};

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<G> {
    /// The best candidate.
    pub champion: Champion<G>,
    /// What it lacks, if it meets the target and has not solved the task.
    pub shortfall: Option<Shortfall>,
    /// The best trade-offs between objectives, from the best in the first to the worst.
    pub front: Vec<Measured<NonDominated<G>>>,
    /// Every elite of a map, or the [newest entries](crate::NEWEST_ENTRIES) of another archive, oldest first.
    pub archive: Vec<Measured<Archived<G>>>,
    /// What is known of noise.
    pub noise: Noise,
    /// Why it ended.
    pub stop: StopReason,
    /// Every call of the fitness.
    pub evaluations: u64,
    /// The evaluations up to the first solution, if there is one.
    pub solved_at: Option<u64>,
    /// How many of the evaluations went to validation.
    pub confirmations: u64,
    /// How many of the evaluations gave NaN.
    pub failures: u64,
    /// See [`Search::generations`].
    pub generations: u64,
    /// Actions simulated in the evaluations.
    pub steps: u64,
    /// Candidates given the task's longer test.
    pub tests: u64,
    /// The episodes of those tests, which are not evaluations.
    pub test_episodes: u64,
}

impl<S: Strategy> Search<S> {
    /// The outcome so far. It is an error until a score is a number.
    #[inline(never)]
    pub fn outcome(&self, stop: StopReason) -> Result<Outcome<S::Genome>, Error> {
        self.outcome_of(&self.progress, stop)
    }

    pub(super) fn outcome_of(
        &self,
        progress: &Progress<S::Genome>,
        stop: StopReason,
    ) -> Result<Outcome<S::Genome>, Error> {
        let (Progress { validation, counts, .. }, context) = (progress, self.context());
        let mut champion = validation.champion.clone().ok_or(match counts.evaluations {
            0 => Error::NothingScored,
            evaluations => Error::AllNan { evaluations },
        })?;
        let claim =
            validation.believable_claim(&self.goal).filter(|_| self.goal_reached().is_some());
        if claim.is_some() {
            champion.evaluation.verdict = Verdict::Solved;
        }
        let Results { front, archive } = self.results(progress);
        Ok(Outcome {
            champion,
            shortfall: validation.shortfall(context).filter(|_| claim.is_none()),
            front,
            archive,
            noise: validation.noise(context.declared),
            stop,
            evaluations: counts.evaluations,
            solved_at: validation.solved_at.or(claim),
            confirmations: counts.confirmations,
            failures: counts.failures,
            generations: self.generations(),
            steps: counts.steps,
            tests: validation.tests.count,
            test_episodes: validation.tests.episodes,
        })
    }

    /// Whether the current generation's [record](Search::record) is final, unless the goal changes.
    pub fn is_generation_over(&self) -> bool {
        let is_finished = self.batch_size() == 0 && self.room() == 0 && self.ledger.out.is_empty();
        let has_stopped = self.goal_reached().is_some() && self.position() > 0;
        is_finished && self.pending_test().is_none() || has_stopped
    }

    /// The scores that have come in during the current generation, and NaN for its tickets that are out.
    fn scores(&self) -> impl Iterator<Item = f64> + Clone {
        let told = self.told_with_carried();
        self.progress.check_scores.iter().copied().chain(told.iter().map(|one| one.fitness))
    }

    /// The record of the current generation, as far as it has been told.
    pub fn record(&self) -> Record {
        let nans = self.scores().filter(|score| score.is_nan()).count();
        let judged = self.judge().map(|judge| judge.scores(&self.told));
        let own = judged.is_none().then(|| self.scores()).into_iter().flatten();
        let numbers = own.chain(judged.iter().flatten().copied()).filter(|score| !score.is_nan());
        let (count, best) = numbers.clone().fold((0, f64::NEG_INFINITY), |(count, best), score| {
            (count + 1, if score > best { score } else { best })
        });
        let candidates = self.strategy.candidates().len() as f64;
        let Size { hidden_nodes, connections } = self.total_size();
        let orient = |score: Option<f64>| self.goal.objective.orient(score.unwrap_or(f64::NAN));
        let share = 1.0 / count as f64;
        let champion = self.champion();
        Record {
            generation: self.progress.generation,
            stage: self.stage(),
            evaluations: self.evaluations(),
            generation_best: orient((count > 0).then_some(best)),
            mean: orient(numbers.map(|score| score * share).reduce(|a, b| a + b)),
            nans: nans.saturating_sub(self.placeholders()),
            best: champion.map_or(f64::NAN, |champion| champion.evaluation.fitness),
            champion_size: champion.map(|champion| champion.genome.size()).unwrap_or_default(),
            mean_hidden_nodes: hidden_nodes as f64 / candidates,
            mean_connections: connections as f64 / candidates,
            species: self.species_sizes(),
        }
    }

    /// Checks are in no species.
    fn species_sizes(&self) -> Vec<SpeciesSize> {
        let (mut sizes, checks) = (self.kept().species(), self.progress.checks.len());
        if sizes.is_empty() || checks == 0 {
            return sizes;
        }
        if !self.has_candidates() {
            sizes.clear();
        }
        match sizes.first_mut() {
            Some(first) if first.id == SpeciesId::NONE => first.members += checks,
            _ => sizes.insert(0, SpeciesSize { id: SpeciesId::NONE, members: checks }),
        }
        sizes
    }

    fn total_size(&self) -> Size {
        let add = |a: Size, b: Size| Size {
            hidden_nodes: a.hidden_nodes + b.hidden_nodes,
            connections: a.connections + b.connections,
        };
        let members = self.strategy.candidates();
        let mut sums = vec![Size::default(); members.len().div_ceil(4 * Workers::CHUNK)];
        let chunks = sums.iter_mut().zip(members.chunks(4 * Workers::CHUNK));
        self.workers()
            .for_population(members.len() / 4)
            .for_each(chunks, |(sum, chunk)| *sum = chunk.iter().map(Genome::size).fold(*sum, add));
        sums.into_iter().fold(Size::default(), add)
    }
}
