//! An emitter of CMA-MAE (Fontaine and Nikolaidis, 2023): a distribution over one structure's
//! weights, which moves towards the samples that improve the archive most.

use std::ops::Range;

use neatwork_core::{Grow, Rng};
use neatwork_es::{Distribution, Rates, Sample, Sampling};
use serde::{Deserialize, Serialize};

use super::settings::MIN_BATCH;

/// Up to this many weights it learns a full covariance, at a cost that grows with their square.
const FULL_COVARIANCE: usize = 128;
/// It restarts after this many generations in a row that improve nothing.
const PATIENCE: u32 = 3;
/// It restarts once its spread is outside these multiples of the first: it has converged, or it is
/// on a plateau.
const SPREADS: Range<f64> = 1e-6..100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GaussianEmitter<G> {
    /// The structure that all its samples have.
    genome: G,
    gaussian: Distribution,
    /// The generations since a sample last improved the archive.
    idle: u32,
    /// Its members in the current generation, and their draws, which earlier checkpoints lack.
    samples: usize,
    #[serde(default)]
    drawn: Vec<Sample>,
    /// Earlier draws whose results are late, each with its member's index.
    #[serde(default)]
    late: Vec<(usize, Sample)>,
}

impl<G: Grow> GaussianEmitter<G> {
    pub fn around(genome: G, step: f64) -> Self {
        let mean = genome.weights().iter().map(|&weight| weight.into()).collect();
        let gaussian = Distribution::new(mean, step, FULL_COVARIANCE);
        Self { genome, gaussian, idle: 0, samples: 0, drawn: Vec::new(), late: Vec::new() }
    }

    pub fn genome(&self) -> &G {
        &self.genome
    }

    pub fn samples(&self) -> usize {
        self.samples
    }

    /// Adds `count` samples to `members`.
    pub fn sample(&mut self, count: usize, members: &mut Vec<G>, rng: &mut Rng) {
        (self.samples, self.drawn) = (count, self.gaussian.ask(count, Sampling::Independent, rng));
        members.extend(self.drawn.iter().map(|sample| {
            let mut member = self.genome.clone();
            member.set_weights(sample.point());
            member
        }));
    }

    /// Learns from the generation's improvements, among which its new samples begin at `first`, and says
    /// whether it should go on.
    pub fn learn(
        &mut self,
        improvements: &[f64],
        first: usize,
        late: &[usize],
        initial_step: f64,
    ) -> bool {
        let (earlier, mut told) = (std::mem::take(&mut self.late), Vec::new());
        let drawn = (first..first + std::mem::take(&mut self.samples)).zip(self.drawn.drain(..));
        for (index, sample) in earlier.into_iter().chain(drawn) {
            match late.binary_search(&index) {
                Ok(next_index) => self.late.push((next_index, sample)),
                Err(_) => told.push((sample, improvements[index])),
            }
        }
        if told.len() < MIN_BATCH {
            return true;
        }
        let has_improved = told.iter().any(|&(_, improvement)| improvement > 0.0);
        self.idle = if has_improved { 0 } else { self.idle.saturating_add(1) };
        self.gaussian.tell(&told, Rates::default())
            && self.idle < PATIENCE
            && SPREADS.contains(&(self.gaussian.spread() / initial_step))
            && self.is_sound(improvements.len())
    }

    pub fn is_sound(&self, members: usize) -> bool {
        let size = self.genome.weights().len();
        self.gaussian.is_sound(size)
            && self.drawn.iter().all(|sample| sample.fits(size))
            && self.late.iter().all(|(index, sample)| *index < members && sample.fits(size))
    }
}
