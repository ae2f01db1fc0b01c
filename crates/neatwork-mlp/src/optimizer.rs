//! From gradients to steps.

use neatwork_math::{Kernel, Lanes, Simd};
use serde::{Deserialize, Serialize};

use crate::{Optimizer, TrainingSettings};

/// What an optimizer carries from step to step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Momentum {
    optimizer: Optimizer,
    steps: u64,
    /// Fading sums of the gradients and of their squares.
    first: Vec<f32>,
    second: Vec<f32>,
}

/// A sum that has faded this far is cut to 0, before it reaches slow subnormal numbers.
fn faded(sum: f32) -> f32 {
    if sum.abs() < 1e-30 { 0.0 } else { sum }
}

impl Momentum {
    pub fn new(optimizer: Optimizer, count: usize) -> Self {
        Self { optimizer, steps: 0, first: vec![0.0; count], second: vec![0.0; count] }
    }

    pub fn suits(&self, optimizer: Optimizer, count: usize) -> bool {
        (self.optimizer, self.first.len(), self.second.len()) == (optimizer, count, count)
    }

    pub fn is_finite(&self) -> bool {
        self.first.iter().chain(&self.second).all(|sum| sum.is_finite())
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], training: &TrainingSettings) {
        Simd::Auto.run(Step { momentum: self, weights, gradient, training });
    }
}

/// No weight's step depends on another's, so the compiler's vectors change no bit.
struct Step<'a> {
    momentum: &'a mut Momentum,
    weights: &'a mut [f32],
    gradient: &'a [f32],
    training: &'a TrainingSettings,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Self { momentum, weights, gradient, training } = self;
        const SQUARES_KEPT: f32 = 0.999;
        momentum.steps = momentum.steps.saturating_add(1);
        let (rate, kept) = (training.learning_rate as f32, training.momentum as f32);
        let terms = weights
            .iter_mut()
            .zip(gradient)
            .zip(momentum.first.iter_mut().zip(&mut momentum.second));
        if momentum.optimizer == Optimizer::Sgd {
            for ((weight, slope), (velocity, _)) in terms {
                *velocity = faded(kept * *velocity + slope);
                *weight -= rate * *velocity;
            }
            return;
        }
        let filled = |kept: f32| 1.0 - libm::powf(kept, momentum.steps as f32);
        let rate = rate * filled(SQUARES_KEPT).sqrt() / filled(kept);
        for ((weight, slope), (first, second)) in terms {
            *first = faded(kept * *first + (1.0 - kept) * slope);
            *second = faded(SQUARES_KEPT * *second + (1.0 - SQUARES_KEPT) * slope * slope);
            *weight -= rate * *first / (second.sqrt() + 1e-8);
        }
    }
}
