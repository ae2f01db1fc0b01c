//! Tasks that are lists of cases: Boolean functions, classification and regression.

use neatwork::{
    core::Rng,
    math::{sigmoid, sin},
    prelude::*,
};

use crate::Problem;

struct Cases {
    inputs: Vec<Vec<f32>>,
    wanted: Vec<Vec<f32>>,
}

impl Cases {
    fn new(inputs: Vec<Vec<f32>>, function: impl Fn(&[f32]) -> Vec<f32>) -> Self {
        Self { wanted: inputs.iter().map(|row| function(row)).collect(), inputs }
    }

    /// Every row of `bits` zeros and ones.
    fn boolean(bits: u32, function: impl Fn(u32) -> Vec<bool>) -> Self {
        let number = |row: &[f32]| row.iter().rev().fold(0, |number, &bit| 2 * number + bit as u32);
        let rows =
            (0..1u32 << bits).map(|row| (0..bits).map(|bit| (row >> bit & 1) as f32).collect());
        Self::new(rows.collect(), |row| function(number(row)).into_iter().map(f32::from).collect())
    }

    fn parity(bits: u32) -> Self {
        Self::boolean(bits, |row| vec![row.count_ones() % 2 == 1])
    }

    /// Rows that are uniform within ±1.
    fn random(count: usize, width: usize, function: impl Fn(&[f32]) -> Vec<f32>) -> Self {
        Self::new(matrix(count, width, 1.0, &mut Seed(0).rng()), function)
    }

    fn problem(
        self,
        name: &'static str,
        budget: u64,
        judge: impl Fn(&[f32], Seed) -> Evaluation + Sync + 'static,
    ) -> Problem {
        let shape = [self.inputs[0].len(), self.wanted[0].len()];
        Problem::closure(name, budget, shape, move |net, seed| {
            let mut errors = Vec::with_capacity(self.wanted.len() * self.wanted[0].len());
            for (row, wanted) in self.inputs.iter().zip(&self.wanted) {
                errors.extend(net.activate(row).iter().zip(wanted).map(|(a, b)| (a - b).abs()));
            }
            judge(&errors, seed)
        })
    }

    /// Fitness is 1 less the mean squared error; solved with `share` on the right side of 0.5.
    fn classify(self, name: &'static str, budget: u64, share: f64) -> Problem {
        self.problem(name, budget, move |errors, _| {
            Evaluation::new(closeness(errors)).solved_if(correct(errors) >= share)
        })
    }

    /// Fitness is only the share of right answers, so it is flat almost everywhere.
    fn count(self, name: &'static str, budget: u64) -> Problem {
        self.problem(name, budget, |errors, _| {
            Evaluation::new(correct(errors)).solved_if(correct(errors) == 1.0)
        })
    }

    /// Solved at a mean squared error of `tolerance`. Fitness carries Gaussian noise of `noise`.
    fn fit(self, name: &'static str, budget: u64, tolerance: f64, noise: f64) -> Problem {
        self.problem(name, budget, move |errors, seed| {
            let fitness = closeness(errors) + noise * f64::from(seed.rng().normal());
            Evaluation::new(fitness).solved_if(closeness(errors) >= 1.0 - tolerance)
        })
    }
}

pub fn closeness(errors: &[f32]) -> f64 {
    1.0 - errors.iter().map(|&error| f64::from(error * error)).sum::<f64>() / errors.len() as f64
}

pub fn correct(errors: &[f32]) -> f64 {
    errors.iter().filter(|&&error| error < 0.5).count() as f64 / errors.len() as f64
}

fn matrix(rows: usize, columns: usize, bound: f32, rng: &mut Rng) -> Vec<Vec<f32>> {
    (0..rows).map(|_| (0..columns).map(|_| rng.within(bound)).collect()).collect()
}

/// Cases labelled by one layer of random weights.
fn taught(count: usize, inputs: usize, outputs: usize, activation: fn(f32) -> f32) -> Cases {
    let teacher = matrix(outputs, inputs, 4.0 / (inputs as f32).sqrt(), &mut Seed(1).rng());
    let dot =
        |weights: &[f32], row: &[f32]| weights.iter().zip(row).map(|(w, x)| w * x).sum::<f32>();
    Cases::random(count, inputs, |row| {
        teacher.iter().map(|weights| activation(0.3 + dot(weights, row))).collect()
    })
}

pub fn problems() -> Vec<Problem> {
    let multiplexer = Cases::boolean(6, |row| vec![row >> (2 + (row & 3)) & 1 == 1]);
    let adder = Cases::boolean(3, |row| vec![row.count_ones() % 2 == 1, row.count_ones() > 1]);
    let disc = Cases::random(96, 2, |p| vec![f32::from(p[0] * p[0] + p[1] * p[1] < 0.6)]);
    let wave = || {
        Cases::random(32, 1, |x| vec![0.5 + 0.4 * sin(4.0 * x[0] + 1.0) * (1.0 - 0.5 * x[0].abs())])
    };
    let plane = || Cases::random(25, 2, |x| vec![0.55 + 0.1 * x[0] - 0.15 * x[1]]);
    vec![
        Cases::boolean(2, |row| vec![row == 3]).classify("and-2", 500, 1.0),
        Cases::boolean(3, |row| vec![row == 7]).classify("and-3", 500, 1.0),
        Cases::parity(3).classify("parity-3", 8_000, 1.0),
        Cases::parity(4).classify("parity-4", 16_000, 1.0),
        multiplexer.classify("multiplexer-6", 37_000, 1.0),
        adder.classify("full adder", 18_000, 1.0),
        disc.classify("disc", 13_000, 0.98),
        plane().fit("plane", 2_000, 1e-4, 0.0),
        wave().fit("wave", 11_000, 5e-4, 0.0),
        Cases::random(48, 2, |x| vec![0.5 + 0.4 * x[0] * x[1]]).fit("product", 40_000, 2e-4, 0.0),
        Cases::parity(2).count("plateau: xor", 3_400),
        Cases::parity(3).count("plateau: parity-3", 18_000),
        Cases::parity(2).fit("noisy: xor", 3_000, 0.02, 0.05),
        plane().fit("noisy: plane", 10_000, 5e-4, 0.002),
        wave().fit("noisy: wave", 20_000, 5e-3, 0.01),
        taught(64, 40, 8, sigmoid).fit("wide: 40 × 8 regression", 100_000, 1e-3, 0.0),
        taught(128, 200, 1, |z| f32::from(z > 0.0)).classify("wide: 200 × 1 classes", 7_000, 0.97),
    ]
}
