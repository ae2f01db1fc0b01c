//! Pareto rank as the score that any strategy selects on.

use neatwork_core::{Checked, Evaluation, Genome, NonDominated, Ranker, Rng};
use serde::{Deserialize, Serialize};

use super::{
    Front, ParetoSettings,
    crowding::least_crowded,
    point_of,
    sorting::{Ties, fronts},
};
use crate::Error;

/// Ranks a generation by non-dominated front, and within one by crowding distance. It also keeps
/// the run's [`Front`].
///
/// Scores compare only within a generation, so give it to a strategy that scores its parents again,
/// such as [`Generational`](crate::Generational).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParetoRanker<G> {
    settings: Checked<ParetoSettings>,
    front: Front<G>,
}

impl<G> ParetoRanker<G> {
    /// A ranker with an empty front.
    pub fn new(settings: ParetoSettings) -> Result<Self, Error> {
        Ok(Self { settings: Checked::new(settings)?, front: Front::default() })
    }

    /// Changes the settings. On an error nothing changes.
    pub fn configure(&mut self, settings: ParetoSettings) -> Result<(), Error> {
        self.settings = Checked::new(settings)?;
        Ok(())
    }
}

impl<G: Genome> Ranker<G> for ParetoRanker<G> {
    /// The whole part of a score counts the fronts behind it, and crowding adds up to a half.
    fn rank(&mut self, genomes: &[G], evaluations: &[Evaluation], _: &mut Rng) -> Vec<f64> {
        self.front.offer(genomes, evaluations, self.settings.front_size);
        let points: Vec<_> = genomes.iter().zip(evaluations).map(|(g, e)| point_of(g, e)).collect();
        let mut scores = vec![f64::NAN; points.len()];
        for (behind, front) in fronts(&points, Ties::Together).iter().rev().enumerate() {
            for (index, distance) in least_crowded(&points, front, usize::MAX) {
                scores[index] = behind as f64 + 0.5 - 0.5 / (1.0 + distance);
            }
        }
        scores
    }

    fn needs_objectives(&self) -> bool {
        true
    }

    fn front(&self, genomes: &[G], evaluations: &[Evaluation]) -> Vec<NonDominated<G>> {
        self.front.preview(genomes, evaluations, self.settings.front_size)
    }

    fn forget_scores(&mut self) {
        self.front = Front::default();
    }
}
