//! A search distribution over plain vectors that adapts its size and shape.

use neatwork_core::rand::Rng;
use serde::{Deserialize, Serialize};

use crate::{
    ranking::{rank, weigh},
    shape::{Origin, Shape},
    vectors::{self, add_scaled, dot, squared_length},
};

/// The directions that a diagonal shape is stretched along. The first remembers this many samples
/// for each coordinate, and stretches by this many times its excess length.
const DIRECTIONS: usize = 4;
const DIRECTION_MEMORY: f64 = 16.0;
const STRETCH: f64 = 3.0;
/// Each later one remembers the first factor longer, and stretches the second factor less.
const DIRECTION_FACTORS: [f64; 2] = [4.0, 1.5];
/// The diagonal learns at this share of its usual rate, or its jitter would blur the directions.
const DIAGONAL_RATE: f64 = 0.3;
/// In more dimensions than this, random directions are nearly at right angles anyway.
const FEW_DIMENSIONS: usize = 64;
/// No number of a sound distribution is this large, and no normal draw the second.
const HUGE: f64 = 1e30;
const MAX_DRAW: f64 = 100.0;

/// How samples are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sampling {
    /// Each by itself, which explores best.
    Independent,
    /// In pairs of opposites, whose difference shows a slope. In few dimensions the pairs lie at
    /// right angles (Wang, Emmerich and Bäck, 2014).
    Mirrored,
}

/// How fast a distribution adapts, as multiples of the published rates. Noise calls for less.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// That of the mean.
    pub mean: f64,
    /// That of the step size.
    pub step: f64,
    /// That of the covariance.
    pub shape: f64,
}

impl Default for Rates {
    /// For exact scores. The published rate of the covariance suits longer runs than most.
    fn default() -> Self {
        Self { mean: 1.0, step: 1.0, shape: 1.7 }
    }
}

/// A point to be scored. It keeps its own offset from the mean, so it can be told late.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    point: Vec<f32>,
    draw: Vec<f64>,
}

impl Sample {
    /// Its coordinates, which are finite.
    pub fn point(&self) -> &[f32] {
        &self.point
    }

    /// Whether a distribution of `size` could have drawn it.
    pub fn fits(&self, size: usize) -> bool {
        [self.point.len(), self.draw.len()] == [size; 2]
            && self.point.iter().all(|x| x.is_finite())
            && self.draw.iter().all(|z| z.abs() < MAX_DRAW)
    }
}

/// A normal distribution that moves towards its best samples, and adapts its size and shape.
///
/// Samples are `mean + step × shape × z`, for a standard normal z. This is Beyer and Sendhoff's matrix
/// adaptation (2017): CMA-ES on a square root of the covariance, which needs no decomposition. Bad
/// samples shrink it, as in active CMA, and the learning rates are Akimoto and Hansen's (2020). In many
/// dimensions the shape is diagonal, times a few stretched directions as in Loshchilov, Glasmachers and
/// Beyer's LM-MA-ES (2019).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distribution {
    pub(crate) mean: Vec<f64>,
    pub(crate) step: f64,
    shape: Shape,
    /// A fading sum of the mean's moves, in terms of z.
    path: Vec<f64>,
    /// For a diagonal shape, more such sums, each fading more slowly than the last.
    #[serde(default)]
    directions: Vec<Vec<f64>>,
}

/// Fades a path at `rate`, and adds a move so that under random selection it stays standard normal.
fn accumulate(path: &mut [f64], shift: &[f64], mass: f64, rate: f64) {
    path.iter_mut().for_each(|x| *x *= 1.0 - rate);
    add_scaled(path, shift, (mass * rate * (2.0 - rate)).sqrt());
}

impl Distribution {
    /// A round distribution with a standard deviation of `step`. For up to `full_limit` coordinates
    /// it learns a full covariance, at a cost that grows with their square.
    pub fn new(mean: Vec<f64>, step: f64, full_limit: usize) -> Self {
        let (shape, directions) = (Shape::Full(Vec::new()), Vec::new());
        let empty = Self { mean: Vec::new(), step, shape, path: Vec::new(), directions };
        let origins = vec![Origin::New(1.0); mean.len()];
        empty.extended(mean, &origins, full_limit)
    }

    /// A copy around `mean`, whose coordinates have these origins. Old ones keep their shape.
    pub(crate) fn extended(&self, mean: Vec<f64>, origins: &[Origin], full_limit: usize) -> Self {
        let extend = |path: &Vec<f64>| {
            let entry = |origin: &Origin| match *origin {
                Origin::Old(index) => path[index],
                Origin::New(_) => 0.0,
            };
            origins.iter().map(entry).collect()
        };
        Self {
            shape: self.shape.extended(self.mean.len(), origins, mean.len() <= full_limit),
            path: vec![0.0; mean.len()],
            directions: self.directions.iter().map(extend).collect(),
            step: self.step,
            mean,
        }
    }

    /// Its centre, which is its best guess.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The root mean square of the coordinates' standard deviations.
    pub fn spread(&self) -> f64 {
        self.step * (squared_length(self.shape.entries()) / self.mean.len().max(1) as f64).sqrt()
    }

    /// Turns draws of z, which lie end to end, into offsets from the mean.
    fn transform(&self, draws: &mut Vec<f64>) {
        let size = self.mean.len();
        let (n, mut rate) = (size as f64, STRETCH / size as f64);
        for path in &self.directions {
            // A path no longer than a random walk's is no evidence of a direction.
            let excess = 1.0 - n / dot(path, path);
            for draw in draws.chunks_mut(size.max(1)).filter(|_| excess > 0.0) {
                add_scaled(draw, path, rate * excess * dot(path, draw));
            }
            rate /= DIRECTION_FACTORS[1];
        }
        self.shape.apply(draws, size);
    }

    /// Draws `count` samples.
    pub fn ask(&self, count: usize, sampling: Sampling, rng: &mut impl Rng) -> Vec<Sample> {
        let signs: &[f64] = if sampling == Sampling::Mirrored { &[1.0, -1.0] } else { &[1.0] };
        let (size, mut draws) = (self.mean.len(), Vec::new());
        (0..count.div_ceil(signs.len())).for_each(|_| vectors::draw(&mut draws, size, rng));
        if sampling == Sampling::Mirrored && (2..FEW_DIMENSIONS).contains(&size) {
            draws.chunks_mut(size * size).for_each(|block| vectors::orthogonalise(block, size));
        }
        let mut offsets = draws.clone();
        self.transform(&mut offsets);
        let sample = |index: usize| {
            let (start, sign) = (index / signs.len() * size, signs[index % signs.len()]);
            let coordinate = |(mean, offset): (&f64, &f64)| {
                (mean + sign * self.step * offset).clamp(-HUGE, HUGE) as f32
            };
            Sample {
                point: self.mean.iter().zip(&offsets[start..]).map(coordinate).collect(),
                draw: draws[start..][..size].iter().map(|z| sign * z).collect(),
            }
        };
        (0..count).map(sample).collect()
    }

    /// Learns from its samples and their scores, of which more is better and NaN is worst. Only their
    /// order counts, so if all tie it learns nothing. Says whether it learnt.
    pub fn tell(&mut self, told: &[(Sample, f64)], rates: Rates) -> bool {
        let (size, n) = (self.mean.len(), self.mean.len() as f64);
        let told = Vec::from_iter(told.iter().filter(|(sample, _)| sample.draw.len() == size));
        let ranking = rank(told.iter().map(|(_, score)| *score));
        if size == 0 || ranking.first().map(|best| best.0) == ranking.last().map(|worst| worst.0) {
            return false;
        }
        let weights = weigh(&ranking);
        let lines = lines(told.iter().map(|(sample, _)| sample).zip(weights.iter().copied()));
        // The effective number of good draws.
        let mass = 1.0 / weights.iter().map(|weight| weight.max(0.0) * weight).sum::<f64>();

        let mut shift = vec![0.0; size];
        for line in lines.iter().filter(|line| line.pull != 0.0) {
            add_scaled(&mut shift, line.draw, line.pull);
        }
        let mut direction = shift.clone();
        self.transform(&mut direction);
        add_scaled(&mut self.mean, &direction, rates.mean * self.step);

        // A path longer than a random walk's calls for a larger step.
        let fade = (mass + 2.0) / (n + mass + 5.0);
        accumulate(&mut self.path, &shift, mass, fade);
        let expected = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let damping = 1.0 + fade + 2.0 * (((mass - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let excess = squared_length(&self.path).sqrt() / expected - 1.0;
        self.step *= libm::exp((rates.step * fade / damping * excess).min(1.0));
        if rates.shape <= 0.0 {
            return true;
        }

        let count = told.len() as f64;
        let (freedom, pace) = match self.shape {
            Shape::Full(_) => ((n + 1.0) / 2.0, 1.0),
            Shape::Diagonal(_) => {
                self.directions.resize_with(DIRECTIONS, || vec![0.0; size]);
                let mut rate = (count / (DIRECTION_MEMORY * n)).min(0.5);
                for direction in &mut self.directions {
                    accumulate(direction, &shift, mass, rate);
                    rate /= DIRECTION_FACTORS[0];
                }
                (1.0, DIAGONAL_RATE)
            }
        };
        let usual = pace / (2.0 * (freedom + 1.0) * libm::pow(n + 1.0, 0.75) + mass / 2.0);
        let path_rate = usual * rates.shape.min(1.0);
        let draw_rate =
            rates.shape * usual * (mass + 1.0 / mass - 2.0 + count / (2.0 * (count + 5.0)));
        let draw_rate = draw_rate.min(1.0 - path_rate) / 2.0;
        let terms = lines.iter().map(|line| (line.draw, draw_rate * line.stretch));
        let terms = Vec::from_iter(terms.chain([(&self.path[..], path_rate / 2.0)]));
        self.shape.adapt(1.0 - path_rate / 2.0, &terms);
        true
    }

    /// Whether it has `size` coordinates, and numbers that can be sampled from.
    pub fn is_sound(&self, size: usize) -> bool {
        let entries = self.shape.entries();
        let expected =
            if let Shape::Full(_) = self.shape { size.saturating_mul(size) } else { size };
        let vectors = || [&self.mean, &self.path].into_iter().chain(&self.directions);
        let is_small = |numbers: &[f64]| numbers.iter().fold(true, |all, x| all & (x.abs() < HUGE));
        (1.0 / HUGE..HUGE).contains(&self.step)
            && entries.len() == expected
            && is_small(entries)
            && self.directions.len() <= DIRECTIONS
            && vectors().all(|vector| vector.len() == size && is_small(vector))
    }
}

/// A draw, with how far it pulls the mean and how much it stretches the shape.
struct Line<'a> {
    draw: &'a [f64],
    pull: f64,
    stretch: f64,
}

/// A draw and its mirror act along one line, so they are merged, which halves the work.
fn lines<'a>(weighted: impl Iterator<Item = (&'a Sample, f64)>) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    for (Sample { draw, .. }, weight) in weighted {
        // A bad draw counts as if of average length, so that no one draw can flatten the shape.
        let length = || draw.len() as f64 / squared_length(draw).max(f64::MIN_POSITIVE);
        let (pull, stretch) =
            if weight < 0.0 { (0.0, weight * length()) } else { (weight, weight) };
        match lines.last_mut() {
            Some(line) if line.draw.iter().zip(draw).all(|(a, b)| *a == -b) => {
                (line.pull, line.stretch) = (line.pull - pull, line.stretch + stretch);
            }
            _ => lines.push(Line { draw, pull, stretch }),
        }
    }
    lines
}
