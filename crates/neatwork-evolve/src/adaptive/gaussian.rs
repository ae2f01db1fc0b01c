//! A search distribution over weight vectors that adapts its size and shape.
//!
//! This is Beyer and Sendhoff's matrix adaptation (2017): CMA-ES on a square root of the
//! covariance, which needs no decomposition. Bad samples shrink it, as in active CMA, and the
//! learning rates are Akimoto and Hansen's (2020). Every sum is a plain loop in a fixed order, so
//! the bits do not depend on the CPU.

use serde::{Deserialize, Serialize};

/// How much faster the shape learns than in the published rates, which suit longer runs.
const HASTE: f64 = 1.7;

/// Samples are `mean + step × shape × z`, for a standard normal z.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Gaussian {
    pub mean: Vec<f64>,
    pub step: f64,
    shape: Shape,
    /// A fading sum of the mean's moves, in terms of z.
    path: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Shape {
    /// A square matrix, column after column.
    Full(Vec<f64>),
    /// Its diagonal alone, at a cost that is linear in the weights.
    Diagonal(Vec<f64>),
}

/// Where a weight of an extended distribution comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// It was at this index.
    Old(usize),
    /// It is new, with this standard deviation.
    New(f64),
}

/// `target += source × factor`
#[inline]
fn add_scaled(target: &mut [f64], source: &[f64], factor: f64) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += source * factor);
}

fn squared_length(vector: &[f64]) -> f64 {
    vector.iter().map(|x| x * x).sum()
}

impl Gaussian {
    /// A round distribution, which keeps a full shape for up to `full_limit` weights.
    pub fn new(mean: Vec<f64>, step: f64, full_limit: usize) -> Self {
        let empty =
            Self { mean: Vec::new(), step, shape: Shape::Full(Vec::new()), path: Vec::new() };
        let origins = vec![Origin::New(step); mean.len()];
        empty.extended(mean, 1.0, &origins, full_limit)
    }

    /// A copy around `mean`, whose weights have these origins. Old ones keep their shape, widened
    /// by a factor.
    pub fn extended(
        &self,
        mean: Vec<f64>,
        widen: f64,
        origins: &[Origin],
        full_limit: usize,
    ) -> Self {
        let (old, new, step) = (self.mean.len(), mean.len(), self.step * widen);
        let shape = match &self.shape {
            Shape::Full(columns) if new <= full_limit => {
                let entry = |index: usize| match (origins[index / new], origins[index % new]) {
                    (Origin::Old(column), Origin::Old(row)) => columns[column * old + row],
                    (Origin::New(deviation), _) if index / new == index % new => deviation / step,
                    _ => 0.0,
                };
                Shape::Full((0..new * new).map(entry).collect())
            }
            _ => {
                let deviations = origins.iter().map(|&origin| match origin {
                    Origin::Old(index) => self.deviation(index) * widen,
                    Origin::New(deviation) => deviation,
                });
                Shape::Diagonal(deviations.map(|deviation| deviation / step).collect())
            }
        };
        Self { path: vec![0.0; new], mean, step, shape }
    }

    /// The standard deviation of one weight.
    fn deviation(&self, index: usize) -> f64 {
        self.step
            * match &self.shape {
                Shape::Full(columns) => columns[index..]
                    .iter()
                    .step_by(self.mean.len())
                    .map(|x| x * x)
                    .sum::<f64>()
                    .sqrt(),
                Shape::Diagonal(diagonal) => diagonal[index].abs(),
            }
    }

    /// The root mean square of the weights' standard deviations.
    pub fn spread(&self) -> f64 {
        let (Shape::Full(entries) | Shape::Diagonal(entries)) = &self.shape;
        self.step * (squared_length(entries) / self.mean.len().max(1) as f64).sqrt()
    }

    /// Writes `shape × z` over `direction`.
    pub fn direct(&self, z: &[f64], direction: &mut [f64]) {
        match &self.shape {
            Shape::Full(columns) => {
                direction.fill(0.0);
                columns
                    .chunks(z.len().max(1))
                    .zip(z)
                    .for_each(|(column, &z)| add_scaled(direction, column, z));
            }
            Shape::Diagonal(diagonal) => {
                direction
                    .iter_mut()
                    .zip(diagonal)
                    .zip(z)
                    .for_each(|((direction, scale), z)| *direction = scale * z);
            }
        }
    }

    /// Learns from draws of z, laid end to end. Each has a weight; the good ones' sum to 1, and the
    /// bad ones' to −1.
    pub fn learn(&mut self, draws: &[f64], weights: &[f64]) {
        let (size, n) = (self.mean.len(), self.mean.len() as f64);
        let draws = || draws.chunks(size.max(1)).zip(weights.iter().copied());
        let good = || draws().filter(|&(_, weight)| weight > 0.0);
        // The effective number of good draws.
        let mass = 1.0 / good().map(|(_, weight)| weight * weight).sum::<f64>();

        let (mut shift, mut direction) = (vec![0.0; size], vec![0.0; size]);
        good().for_each(|(z, weight)| add_scaled(&mut shift, z, weight));
        self.direct(&shift, &mut direction);
        add_scaled(&mut self.mean, &direction, self.step);

        // A path longer than a random walk's calls for a larger step.
        let fade = (mass + 2.0) / (n + mass + 5.0);
        self.path.iter_mut().for_each(|x| *x *= 1.0 - fade);
        add_scaled(&mut self.path, &shift, (mass * fade * (2.0 - fade)).sqrt());
        let expected = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let damping = 1.0 + fade + 2.0 * (((mass - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        self.step *= libm::exp(
            (fade / damping * (squared_length(&self.path).sqrt() / expected - 1.0)).min(1.0),
        );

        let freedom = if let Shape::Full(_) = self.shape { (n + 1.0) / 2.0 } else { 1.0 };
        let count = weights.len() as f64;
        let path_rate = 1.0 / (2.0 * (freedom + 1.0) * libm::pow(n + 1.0, 0.75) + mass / 2.0);
        let draw_rate =
            HASTE * path_rate * (mass + 1.0 / mass - 2.0 + count / (2.0 * (count + 5.0)));
        // A bad draw counts as if of average length, so that no one draw can flatten the shape.
        let terms = draws().map(|(z, weight)| {
            let length =
                if weight < 0.0 { n / squared_length(z).max(f64::MIN_POSITIVE) } else { 1.0 };
            (z, draw_rate.min(1.0 - path_rate) * weight * length / 2.0)
        });
        self.shape =
            self.reshaped(1.0 - path_rate / 2.0, terms.chain([(&self.path[..], path_rate / 2.0)]));
    }

    /// `shape × (kept × I + Σ rate × z zᵀ)`, over the given z and rates.
    fn reshaped<'a>(&self, kept: f64, terms: impl Iterator<Item = (&'a [f64], f64)>) -> Shape {
        let size = self.mean.len();
        match &self.shape {
            Shape::Full(columns) => {
                let mut next: Vec<f64> = columns.iter().map(|x| x * kept).collect();
                let mut direction = vec![0.0; size];
                for (z, rate) in terms {
                    self.direct(z, &mut direction);
                    next.chunks_mut(size.max(1))
                        .zip(z)
                        .for_each(|(column, z)| add_scaled(column, &direction, rate * z));
                }
                Shape::Full(next)
            }
            Shape::Diagonal(diagonal) => {
                let mut factors = vec![kept; size];
                for (z, rate) in terms {
                    factors.iter_mut().zip(z).for_each(|(factor, z)| *factor += rate * z * z);
                }
                Shape::Diagonal(
                    diagonal
                        .iter()
                        .zip(factors)
                        .map(|(scale, factor)| scale * factor.max(0.1))
                        .collect(),
                )
            }
        }
    }

    /// Whether it has `size` weights, and numbers that can be sampled from.
    pub fn is_sound(&self, size: usize) -> bool {
        let (entries, expected) = match &self.shape {
            Shape::Full(columns) => (columns, size.saturating_mul(size)),
            Shape::Diagonal(diagonal) => (diagonal, size),
        };
        [self.mean.len(), self.path.len(), entries.len()] == [size, size, expected]
            && (1e-30..1e30).contains(&self.step)
            && [&self.mean, &self.path, entries].into_iter().flatten().all(|x| x.abs() < 1e30)
    }
}
