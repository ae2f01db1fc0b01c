//! Layers' functions and losses, with their derivatives.

use neatwork_math::{Lanes, exp};
use neatwork_net::Activation;
use serde::{Deserialize, Serialize};

/// What a layer does with its sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transfer {
    /// The logistic function.
    Sigmoid,
    /// The hyperbolic tangent.
    Tanh,
    /// max(z, 0)
    Relu,
    /// Nothing.
    Identity,
    /// Exponentials, scaled to sum to 1 over the layer.
    Softmax,
}

impl Transfer {
    /// The function of each node, unless the nodes depend on each other.
    pub(crate) fn activation(self) -> Option<Activation> {
        match self {
            Self::Sigmoid => Some(Activation::Sigmoid),
            Self::Tanh => Some(Activation::Tanh),
            Self::Relu => Some(Activation::Relu),
            Self::Identity => Some(Activation::Identity),
            Self::Softmax => None,
        }
    }

    /// Turns sums into outputs, for cases of `units` each.
    #[inline(always)]
    pub(crate) fn apply<L: Lanes>(self, zero: L, values: &mut [f32], units: usize) {
        let Some(activation) = self.activation() else {
            return values.chunks_mut(units).for_each(softmax);
        };
        let mut chunks = values.chunks_exact_mut(L::WIDTH);
        for chunk in &mut chunks {
            let mut sums = zero;
            sums.lanes_mut().copy_from_slice(chunk);
            chunk.copy_from_slice(activation.apply(sums).lanes());
        }
        chunks.into_remainder().iter_mut().for_each(|z| *z = activation.apply(*z));
    }

    /// Turns the loss's slopes by outputs into those by sums, for cases of `units` each.
    #[inline(always)]
    pub(crate) fn pull_back(self, outputs: &[f32], slopes: &mut [f32], units: usize) {
        let pairs = slopes.iter_mut().zip(outputs);
        match self {
            Self::Sigmoid => pairs.for_each(|(slope, y)| *slope = *slope * y * (1.0 - y)),
            Self::Tanh => pairs.for_each(|(slope, y)| *slope *= 1.0 - y * y),
            Self::Relu => pairs.for_each(|(slope, &y)| *slope *= f32::from(y > 0.0)),
            Self::Identity => {}
            Self::Softmax => {
                for (slopes, outputs) in slopes.chunks_mut(units).zip(outputs.chunks(units)) {
                    let shared: f32 = slopes.iter().zip(outputs).map(|(slope, y)| slope * y).sum();
                    slopes
                        .iter_mut()
                        .zip(outputs)
                        .for_each(|(slope, y)| *slope = (*slope - shared) * y);
                }
            }
        }
    }
}

fn softmax(values: &mut [f32]) {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|z| *z = exp(*z - most));
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

/// What training makes small, as a mean over the cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// Half the sum of the squared errors.
    SquaredError,
    /// Over a softmax's classes, or else over each output as a probability of its own.
    CrossEntropy,
}

impl Loss {
    /// One case's loss. `last` is the output layer's function. Errors are multiplied by any `scales`.
    pub(crate) fn of(
        self,
        last: Transfer,
        outputs: &[f32],
        targets: &[f32],
        scales: &[f64],
    ) -> f64 {
        let surprise =
            |target: f32, y: f32| -f64::from(target) * libm::log(f64::from(y).clamp(1e-30, 1.0));
        let term = |((&y, &target), scale): ((&f32, &f32), &f64)| match (self, last) {
            (Self::SquaredError, _) => {
                let error = (f64::from(y) - f64::from(target)) * scale;
                0.5 * error * error
            }
            (Self::CrossEntropy, Transfer::Softmax) => surprise(target, y),
            (Self::CrossEntropy, _) => surprise(target, y) + surprise(1.0 - target, 1.0 - y),
        };
        outputs
            .iter()
            .zip(targets)
            .zip(scales.iter().chain(std::iter::repeat(&1.0)))
            .map(term)
            .sum()
    }

    /// Writes one case's slopes by the output layer's sums. For cross-entropy the function's own
    /// derivative cancels, which keeps a saturated output learning.
    pub(crate) fn slopes(
        self,
        last: Transfer,
        outputs: &[f32],
        targets: &[f32],
        slopes: &mut [f32],
    ) {
        let mass = if (self, last) == (Self::CrossEntropy, Transfer::Softmax) {
            targets.iter().sum()
        } else {
            1.0
        };
        slopes
            .iter_mut()
            .zip(outputs.iter().zip(targets))
            .for_each(|(slope, (y, target))| *slope = mass * y - target);
        if self == Self::SquaredError {
            last.pull_back(outputs, slopes, outputs.len());
        }
    }
}
