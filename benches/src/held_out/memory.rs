//! Tasks in which a rate of change must be inferred.

use std::f32::consts::PI;

use neatwork::{
    math::{cos, sin},
    prelude::*,
};

use crate::{Problem, script::command};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("mast", 1_500, [2, 1], mast)
            .with_memory()
            .with_script(mast_script)
            .scored(-118.0, -9.0),
        Problem::closure("beacon", 10_000, [1, 1], beacon)
            .with_memory()
            .with_script(beacon_script)
            .scored(-135.0, -15.0),
    ]
}

/// Calm a swaying mast with a thruster. The inputs are its sway in mm and the wind in m/s, but not
/// the sway's speed. The score is minus the mean sway.
fn mast(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 100;
    let mut rng = seed.rng();
    let (wind, stiffness) = (12.0 + rng.within(8.0), 0.12 + rng.within(0.04));
    let (mut sway, mut speed, mut total) = (rng.within(300.0), rng.within(60.0), 0.0);
    for _ in 0..STEPS {
        let thrust = 15.0 * command(net.activate(&[sway + rng.within(3.0), wind])[0]);
        speed += thrust + wind * (0.3 + rng.within(0.5)) - stiffness * sway - 0.005 * speed;
        sway += speed;
        total += sway.abs();
    }
    -total / f32::from(STEPS)
}

fn mast_script(inputs: &[f32], last: &mut f32) -> Vec<f32> {
    let speed = inputs[0] - std::mem::replace(last, inputs[0]);
    vec![0.5 - (0.3 * inputs[1] + 0.25 * inputs[0] + 0.8 * speed) / 30.0]
}

/// Find a radio beacon at a steady 3 m a step, knowing only the signal's strength in dBm. The output
/// is the turn. The score is minus the mean distance in m.
fn beacon(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 80;
    let mut rng = seed.rng();
    let (mut x, mut y, mut heading) = (60.0 + rng.within(30.0), 0.0, rng.within(PI));
    let mut total = 0.0;
    for _ in 0..STEPS {
        let distance = libm::hypotf(x, y);
        let strength = -30.0 - 20.0 * libm::log10f(distance + 5.0) + rng.within(0.03);
        heading += 1.5 * command(net.activate(&[strength])[0]);
        (x, y) = (x + 3.0 * cos(heading), y + 3.0 * sin(heading));
        total += distance;
    }
    -total / f32::from(STEPS)
}

/// Turns while the signal weakens.
fn beacon_script(inputs: &[f32], last: &mut f32) -> Vec<f32> {
    let gain = inputs[0] - std::mem::replace(last, inputs[0]);
    vec![if gain < 0.15 { 0.9 } else { 0.5 }]
}
