//! A layered network as a genome: its structure is fixed, and its weights evolve.

use neatwork_core::{Distance, Genome, Grow, Rng, Size, Weights};
use serde::{Deserialize, Serialize};

use crate::Mlp;

/// What a population of layered networks shares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MlpPool {
    /// Every member has this one's layers.
    pub template: Mlp,
    /// The standard deviation of a mutation, which moves every weight.
    pub step: f32,
}

impl Genome for Mlp {
    type Context = MlpPool;

    fn random(pool: &mut MlpPool, rng: &mut Rng) -> Self {
        let mut mlp = pool.template.clone();
        mlp.randomise(rng);
        mlp
    }

    fn mutate(&mut self, pool: &MlpPool, rng: &mut Rng) {
        for weight in &mut self.weights {
            *weight = Some(*weight + pool.step * rng.normal())
                .filter(|moved| moved.is_finite())
                .unwrap_or(*weight);
        }
    }

    fn cross(&mut self, other: &Self, _: &MlpPool, rng: &mut Rng) {
        self.weights
            .iter_mut()
            .zip(&other.weights)
            .for_each(|(own, &theirs)| *own = [*own, theirs][rng.index(2)]);
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }

    fn belongs(&self, pool: &MlpPool) -> bool {
        (self.shape(), self.layers()) == (pool.template.shape(), pool.template.layers())
    }

    fn size(&self) -> Size {
        Size {
            hidden_nodes: self.layers().iter().rev().skip(1).map(|(units, _)| units).sum(),
            connections: self.weights.len(),
        }
    }
}

/// The mean gap between weights.
impl Distance for Mlp {
    fn distance(&self, other: &Self, _: &MlpPool) -> f64 {
        let gaps = self
            .weights
            .iter()
            .zip(&other.weights)
            .map(|(&a, &b)| (f64::from(a) - f64::from(b)).abs());
        gaps.sum::<f64>() / self.weights.len() as f64
    }
}

impl Weights for Mlp {
    fn weights(&self) -> &[f32] {
        &self.weights
    }

    fn set_weights(&mut self, weights: &[f32]) {
        assert!(weights.iter().all(|weight| weight.is_finite()), "weights must be finite");
        self.weights.copy_from_slice(weights);
    }
}

impl Grow for Mlp {
    fn grow(&mut self, _: &mut MlpPool, _: &mut Rng) {}
}
