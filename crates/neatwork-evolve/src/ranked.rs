//! A strategy that selects on a ranker's scores in place of fitness.

use neatwork_core::{Archived, Evaluation, NonDominated, Ranker, Rng, Tessellation};
use serde::{Deserialize, Serialize};

use crate::{Kept, Needs, Next, Rankable, Scoring, SpeciesId, SpeciesSize, Strategy};

/// Any [`Rankable`] strategy, selecting on any [`Ranker`]'s scores. The champion is still the best by fitness.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ranked<S, R> {
    /// What breeds.
    pub strategy: S,
    /// What it is told to reward.
    pub ranker: R,
}

impl<S: Rankable, R: Ranker<S::Genome>> Strategy for Ranked<S, R> {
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

    fn needs(&self) -> Needs {
        let own = self.strategy.needs();
        let behaviour_axes = own.behaviour_axes.or(self.ranker.needs_behaviour().then_some(1));
        Needs { behaviour_axes, objectives: self.ranker.needs_objectives(), ..own }
    }

    fn scoring(&self) -> Vec<Scoring> {
        self.strategy.scoring()
    }

    fn kept(&self) -> Option<&dyn Kept<S::Genome>> {
        Some(self)
    }
}

/// It has no favourite, which would be one for the ranker's scores and not for fitness.
impl<S: Rankable, R: Ranker<S::Genome>> Kept<S::Genome> for Ranked<S, R> {
    fn archive(
        &self,
        _: &[Evaluation],
        most: usize,
    ) -> (Vec<Archived<S::Genome>>, Option<Tessellation>) {
        (self.ranker.archive(most), None)
    }

    fn front(&self, told: &[Evaluation]) -> Vec<NonDominated<S::Genome>> {
        self.ranker.front(self.strategy.candidates(), told)
    }

    fn species(&self) -> Vec<SpeciesSize> {
        self.strategy.kept().map_or_else(Vec::new, Kept::species)
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        self.strategy.kept().map_or(SpeciesId::NONE, |kept| kept.species_of(index))
    }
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
