//! The simplest genome: a list of numbers.

use neatwork_core::{Checked, Distance, Genome, Rng, Weights, settings};
use serde::{Deserialize, Serialize};

use crate::Error;

settings! {
    /// How plain vectors start and mutate.
    pub struct VectorSettings in "vector" {
        /// How many numbers a vector has.
        length: usize = 1, from 1, to 10_000_000;
        /// New vectors are uniform within plus or minus this.
        spread: f64 = 1.0, from 0, to 1e6;
        /// The standard deviation of a mutation, which moves every number.
        step: f64 = 0.1, from 0, to 1e6;
    }
}

impl VectorSettings {
    /// The context of a population of such vectors.
    pub fn checked(self) -> Result<Checked<Self>, Error> {
        Ok(Checked::new(self)?)
    }
}

/// A plain weight vector, with Gaussian mutation, uniform crossover and Euclidean distance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vector(pub Vec<f32>);

impl Genome for Vector {
    type Context = Checked<VectorSettings>;

    fn random(settings: &mut Self::Context, rng: &mut Rng) -> Self {
        Self((0..settings.length).map(|_| rng.within(settings.spread as f32)).collect())
    }

    fn mutate(&mut self, settings: &Self::Context, rng: &mut Rng) {
        self.0.iter_mut().for_each(|x| *x += settings.step as f32 * rng.normal());
    }

    fn cross(&mut self, other: &Self, _: &Self::Context, rng: &mut Rng) {
        self.0.iter_mut().zip(&other.0).for_each(|(x, &y)| *x = [*x, y][rng.index(2)]);
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
    }

    fn belongs(&self, settings: &Self::Context) -> bool {
        self.0.len() == settings.length && self.0.iter().all(|x| x.is_finite())
    }
}

impl Distance for Vector {
    fn distance(&self, other: &Self, _: &Self::Context) -> f64 {
        let gaps = self.0.iter().zip(&other.0).map(|(&x, &y)| f64::from(x) - f64::from(y));
        gaps.map(|gap| gap * gap).sum::<f64>().sqrt()
    }
}

/// A vector has no structure to add, so [`Adaptive`](crate::Adaptive) is CMA-ES with restarts.
impl neatwork_core::Grow for Vector {
    fn grow(&mut self, _: &mut Self::Context, _: &mut Rng) {}
}

impl Weights for Vector {
    fn weights(&self) -> &[f32] {
        &self.0
    }

    fn set_weights(&mut self, weights: &[f32]) {
        self.0.copy_from_slice(weights);
    }
}
