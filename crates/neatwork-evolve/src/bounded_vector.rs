//! A list of numbers in a box, with the operators that are usual for several objectives.

use neatwork_core::{Genome, Rng};
use serde::{Deserialize, Serialize};

use crate::Error;

/// No bound is larger than this, so that no step overflows.
const MAX_BOUND: f32 = 1e30;

/// The least and greatest value of each number of a [`BoundedVector`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Bounds(Vec<[f32; 2]>);

impl Bounds {
    /// One `[low, high]` for each number, within ±10³⁰.
    pub fn new(bounds: Vec<[f32; 2]>) -> Result<Self, Error> {
        let bounds = Self(bounds);
        bounds.check().map(|()| bounds)
    }

    fn check(&self) -> Result<(), Error> {
        let is_sound =
            |&[low, high]: &[f32; 2]| -MAX_BOUND <= low && low <= high && high <= MAX_BOUND;
        let (key, value, allowed) = match self.0.iter().position(|pair| !is_sound(pair)) {
            Some(index) => (
                format!("bounds[{index}]"),
                format!("{:?}", self.0[index]),
                "two numbers within ±1e30, the lower first",
            ),
            None if self.0.is_empty() => ("bounds".into(), "[]".into(), "one pair or more"),
            None => return Ok(()),
        };
        Err(neatwork_core::Error::setting(&key, value, allowed).into())
    }
}

neatwork_core::serde_checked!(Bounds);

/// Numbers within [`Bounds`], with Deb and Agrawal's simulated binary crossover and polynomial
/// mutation. A step past a bound stops at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundedVector(pub Vec<f32>);

/// A number above 0 and up to 1, as both operators draw it for a distribution index of 15: the 16th
/// root of a uniform one.
#[inline]
fn near_one(rng: &mut Rng) -> f32 {
    ((1.0 - rng.unit()) as f32).sqrt().sqrt().sqrt().sqrt()
}

impl Genome for BoundedVector {
    type Context = Bounds;

    fn random(bounds: &mut Bounds, rng: &mut Rng) -> Self {
        let draw = |&[low, high]: &[f32; 2]| (low + (high - low) * rng.unit() as f32).min(high);
        Self(bounds.0.iter().map(draw).collect())
    }

    /// Moves one number, on average.
    fn mutate(&mut self, bounds: &Bounds, rng: &mut Rng) {
        for (x, &[low, high]) in self.0.iter_mut().zip(&bounds.0) {
            if rng.index(bounds.0.len()) == 0 {
                let step = [-1.0, 1.0][rng.index(2)] * (1.0 - near_one(rng));
                *x = (*x + step * (high - low)).clamp(low, high);
            }
        }
    }

    /// Half of the numbers land near one parent's or the other's, at a distance in proportion to
    /// theirs.
    fn cross(&mut self, other: &Self, bounds: &Bounds, rng: &mut Rng) {
        for ((x, &y), &[low, high]) in self.0.iter_mut().zip(&other.0).zip(&bounds.0) {
            let inward = near_one(rng);
            let spread = [inward, -inward, 1.0 / inward, -1.0 / inward][rng.index(4)];
            let crossed = ((*x + y + spread * (*x - y)) / 2.0).clamp(low, high);
            *x = [*x, crossed][rng.index(2)];
        }
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
    }

    fn belongs(&self, bounds: &Bounds) -> bool {
        self.0.len() == bounds.0.len()
            && self.0.iter().zip(&bounds.0).all(|(x, [low, high])| (low..=high).contains(&x))
    }
}
