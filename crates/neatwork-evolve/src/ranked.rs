//! A strategy that selects on a ranker's scores in place of fitness.

use neatwork_core::{Archived, Evaluation, NonDominated, Ranker, Rng};
use serde::{Deserialize, Serialize};

use crate::{Next, SpeciesId, SpeciesSize, Strategy};

/// Any strategy, selecting on any [`Ranker`]'s scores. The champion is still the best by fitness.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ranked<S, R> {
    /// What breeds.
    pub strategy: S,
    /// What it is told to reward.
    pub ranker: R,
}

impl<S: Strategy, R: Ranker<S::Genome>> Strategy for Ranked<S, R> {
    type Genome = S::Genome;

    fn start(&mut self, next: Next<'_>) {
        self.strategy.start(next);
    }

    fn candidates(&self) -> &[S::Genome] {
        self.strategy.candidates()
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        self.strategy.advance_by(&mut self.ranker, evaluations, next);
    }

    fn forget_scores(&mut self) {
        self.ranker.forget_scores();
        self.strategy.forget_scores();
    }

    fn population(&self) -> Option<usize> {
        self.strategy.population()
    }

    fn watched(&self) -> usize {
        self.strategy.watched()
    }

    fn episode(&self, index: usize) -> u32 {
        self.strategy.episode(index)
    }

    fn behaviour_axes(&self) -> Option<usize> {
        self.strategy.behaviour_axes().or(self.ranker.needs_behaviour().then_some(1))
    }

    fn archive(&self, _: &[Evaluation], most: usize) -> Vec<Archived<S::Genome>> {
        self.ranker.archive(most)
    }

    fn needs_objectives(&self) -> bool {
        self.ranker.needs_objectives()
    }

    fn front(&self, told: &[Evaluation]) -> Vec<NonDominated<S::Genome>> {
        self.ranker.front(self.strategy.candidates(), told)
    }

    fn fits(&self, genome: &S::Genome) -> bool {
        self.strategy.fits(genome)
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        self.strategy.species_of(index)
    }

    fn species(&self) -> Vec<SpeciesSize> {
        self.strategy.species()
    }
}

/// A ranker's stream, apart from those that a strategy derives from small numbers.
pub(crate) fn ranking_rng(next: Next<'_>) -> Rng {
    next.seed.derive(u64::MAX - 1).rng()
}

/// Gives each member a random score for life: a control for experiments. NaN still ranks last.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RandomRanker;

impl<G> Ranker<G> for RandomRanker {
    fn rank(&mut self, _: &[G], evaluations: &[Evaluation], rng: &mut Rng) -> Vec<f64> {
        let draw = |one: &Evaluation| if one.fitness.is_nan() { f64::NAN } else { rng.unit() };
        evaluations.iter().map(draw).collect()
    }

    fn rank_newcomers(
        &mut self,
        genomes: &[G],
        evaluations: &[Evaluation],
        known: &[f64],
        rng: &mut Rng,
    ) -> Vec<f64> {
        [known, &self.rank(&genomes[known.len()..], &evaluations[known.len()..], rng)].concat()
    }
}
