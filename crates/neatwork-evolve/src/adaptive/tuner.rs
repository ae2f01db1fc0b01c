//! One species: a fixed structure whose weights are being tuned.

use neatwork_core::{Grow, Rng};
use serde::{Deserialize, Serialize};

use super::{AdaptationSettings, gaussian::Gaussian, trend::Trend};
use crate::{SpeciesId, strategy::rank_key};

/// How a species began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Lineage {
    /// From a good earlier one, with its weights.
    Grown,
    /// With fresh weights.
    Restarted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tuner<G> {
    pub id: SpeciesId,
    pub lineage: Lineage,
    /// Its best member so far.
    pub genome: G,
    pub score: Option<f64>,
    pub gaussian: Gaussian,
    pub trend: Trend,
    /// The least samples that it learns from at once.
    pub lesson: usize,
    /// Its members in the current generation.
    pub members: usize,
    pub spent: u64,
    /// The draws since its last lesson, end to end, and the scores of those that were told.
    draws: Vec<f64>,
    scores: Vec<f64>,
}

impl<G: Grow> Tuner<G> {
    pub fn new(
        id: SpeciesId,
        lineage: Lineage,
        genome: G,
        gaussian: Gaussian,
        lesson: usize,
        patience: f64,
    ) -> Self {
        let window = patience * (6.0 + 3.0 * genome.weights().len() as f64 / lesson as f64);
        let (trend, draws, scores) = (Trend::new(window as usize), Vec::new(), Vec::new());
        Self {
            id,
            lineage,
            genome,
            score: None,
            gaussian,
            trend,
            lesson,
            members: 0,
            spent: 0,
            draws,
            scores,
        }
    }

    /// Writes new samples over `members`.
    pub fn sample(&mut self, members: &mut [G], settings: &AdaptationSettings, rng: &mut Rng) {
        let size = self.gaussian.mean.len();
        let (mut direction, mut weights) = (vec![0.0; size], vec![0.0; size]);
        for (member, index) in members.iter_mut().zip(self.scores.len()..) {
            let start = self.draws.len();
            // Mirrored pairs refine faster, but explore less well.
            if index % 2 == 1 && self.lineage == Lineage::Grown {
                self.draws.extend_from_within(start - size..);
                self.draws[start..].iter_mut().for_each(|z| *z = -*z);
            } else {
                self.draws.extend((0..size).map(|_| f64::from(rng.normal())));
            }
            self.gaussian.direct(&self.draws[start..], &mut direction);
            for ((weight, mean), direction) in
                weights.iter_mut().zip(&self.gaussian.mean).zip(&direction)
            {
                *weight = (mean + self.gaussian.step * direction)
                    .clamp(-settings.max_weight, settings.max_weight)
                    as f32;
            }
            member.clone_from(&self.genome);
            member.set_weights(&weights);
        }
        self.members = members.len();
    }

    /// Takes its members' scores, and learns once it has enough. Says whether it should go on.
    pub fn tell(&mut self, members: &[G], scores: &[f64], settings: &AdaptationSettings) -> bool {
        for (member, &score) in members.iter().zip(scores) {
            if self.score.map_or(!score.is_nan(), |best| score > best) {
                self.score = Some(score);
                self.genome.clone_from(member);
            }
        }
        self.scores.extend(scores);
        self.spent = self.spent.saturating_add(scores.len() as u64);
        self.members = 0;
        if self.scores.len() >= self.lesson {
            self.learn();
        }
        self.gaussian.is_sound(self.genome.weights().len())
            && self.gaussian.spread() < settings.max_weight
            && !self.trend.has_stalled(settings.stall)
    }

    pub fn forget_scores(&mut self) {
        (self.score, self.spent) = (None, 0);
        self.trend.clear();
    }

    fn learn(&mut self) {
        let mut ranking: Vec<(u64, usize)> =
            self.scores.iter().map(|&score| rank_key(score)).zip(0..).collect();
        ranking.sort_unstable();
        let [best, median, worst] =
            [0, ranking.len() / 2, ranking.len() - 1].map(|rank| ranking[rank]);
        self.trend.note(self.scores[best.1], self.scores[median.1]);
        // A plateau says nothing about direction, so look further afield.
        if best.0 == worst.0 {
            self.gaussian.step *= 2.0;
        } else {
            self.gaussian.learn(&self.draws, &weigh(&ranking));
            self.gaussian.step *= if best.0 == median.0 { 1.2 } else { 1.0 };
        }
        self.draws.clear();
        self.scores.clear();
    }

    pub fn is_sound(&self, context: &G::Context) -> bool {
        let size = self.genome.weights().len();
        self.genome.belongs(context)
            && self.gaussian.is_sound(size)
            && (4..=crate::MAX_POPULATION).contains(&self.lesson)
            && self.scores.len() < self.lesson
            && self.members.checked_add(self.scores.len()).and_then(|count| count.checked_mul(size))
                == Some(self.draws.len())
            && self.draws.iter().all(|z| z.abs() < 100.0)
    }
}

/// A weight for each sample, from their keys and indices in rank order. The good ones' sum to 1 and
/// the bad ones' to −1. Samples that tie share theirs, so that the order of equals teaches nothing.
fn weigh(ranking: &[(u64, usize)]) -> Vec<f64> {
    let balance = |weights: &mut [f64]| {
        let total = |sign: f64| weights.iter().map(|weight| (weight * sign).max(0.0)).sum::<f64>();
        let (good, bad) = (total(1.0), total(-1.0));
        weights.iter_mut().for_each(|weight| *weight /= if *weight > 0.0 { good } else { bad });
    };
    let middle = (ranking.len() as f64 + 1.0) / 2.0;
    let mut by_rank: Vec<f64> =
        (1..=ranking.len()).map(|rank| libm::log(middle / rank as f64)).collect();
    balance(&mut by_rank);
    let (mut weights, mut by_rank) = (vec![0.0; ranking.len()], by_rank.into_iter());
    for tied in ranking.chunk_by(|a, b| a.0 == b.0) {
        let mean = by_rank.by_ref().take(tied.len()).sum::<f64>() / tied.len() as f64;
        tied.iter().for_each(|&(_, index)| weights[index] = mean);
    }
    balance(&mut weights);
    weights
}
