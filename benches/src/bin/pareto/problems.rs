//! Zitzler, Deb and Thiele's problems and DTLZ2, all minimised over numbers from 0 to 1.

use std::f64::consts::{FRAC_PI_2, PI};

#[derive(Clone, Copy)]
pub struct Problem {
    pub name: &'static str,
    /// As many as pymoo gives it.
    pub variables: usize,
    pub objectives: fn(&[f32]) -> Vec<f64>,
}

pub const ZDT2: Problem =
    Problem { name: "ZDT2", variables: 30, objectives: |x| zdt(x, |_, ratio| ratio * ratio) };

pub const ALL: [Problem; 4] = [
    Problem { name: "ZDT1", variables: 30, objectives: |x| zdt(x, |_, ratio| ratio.sqrt()) },
    ZDT2,
    Problem {
        name: "ZDT3",
        variables: 30,
        objectives: |x| zdt(x, |first, ratio| ratio.sqrt() + ratio * libm::sin(10.0 * PI * first)),
    },
    Problem { name: "DTLZ2", variables: 10, objectives: dtlz2 },
];

/// `shape` takes the first objective, and its ratio to the distance function.
fn zdt(x: &[f32], shape: fn(f64, f64) -> f64) -> Vec<f64> {
    let first = f64::from(x[0]);
    let rest: f64 = x[1..].iter().copied().map(f64::from).sum();
    let distance = 1.0 + 9.0 * rest / (x.len() - 1) as f64;
    vec![first, distance * (1.0 - shape(first, first / distance))]
}

fn dtlz2(x: &[f32]) -> Vec<f64> {
    let squares = x[2..].iter().map(|&x| f64::from(x) - 0.5).map(|gap| gap * gap);
    let radius = 1.0 + squares.sum::<f64>();
    let [(sin_a, cos_a), (sin_b, cos_b)] =
        [0, 1].map(|i| libm::sincos(FRAC_PI_2 * f64::from(x[i])));
    vec![radius * cos_a * cos_b, radius * cos_a * sin_b, radius * sin_a]
}
