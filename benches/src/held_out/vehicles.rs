//! Steering: by feedback, by a product of inputs, and towards a prize that gives no hints.

use std::f32::consts::PI;

use neatwork::{
    math::{cos, sin},
    prelude::*,
};

use crate::{Problem, script::command};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("ship", 1_000, [4, 1], ship)
            .with_script(ship_script)
            .with_output_range(-RUDDER, RUDDER)
            .scored(22.9, 104.0),
        Problem::closure("rover", 8_000, [4, 2], rover).with_script(rover_script).scored(0.0, 72.0),
        Problem::closure("parachute", 2_000, [5, 2], parachute)
            .with_script(parachute_script)
            .scored(1.5, 100.0),
    ]
}

/// Degrees.
const RUDDER: f64 = 35.0;

/// Keep a slow-turning ship on its track across a current. The inputs are the metres off the track,
/// the heading in degrees from it, the turn in degrees a minute and the speed in knots. The output
/// is the rudder. Each step earns up to 1, and a half at 30 m off.
fn ship(net: &mut dyn Controller, seed: Seed) -> f32 {
    const TIME_STEP: f32 = 4.0;
    let mut rng = seed.rng();
    let (knots, current) = (14.0 + rng.within(4.0), rng.within(0.5));
    let (mut off, mut heading, mut turn, mut total) =
        (rng.within(200.0), rng.within(15.0), 0.0, 0.0);
    for _ in 0..120 {
        let rudder = net.activate(&[off, heading, turn, knots])[0];
        let steady_turn = 0.1 * knots * rudder.clamp(-RUDDER as f32, RUDDER as f32);
        turn += (steady_turn - turn) * TIME_STEP / 30.0 + rng.within(1.0);
        heading += turn / 60.0 * TIME_STEP;
        off += (0.514 * knots * sin(heading.to_radians()) + current) * TIME_STEP;
        total += 30.0 / (30.0 + off.abs());
    }
    total
}

fn ship_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![-4.0 * inputs[0] - 14.0 * inputs[1] - 2.0 * inputs[2]]
}

/// Drive to one flag after another with two tracks. The inputs are the metres east and north to the
/// flag, and the heading's cosine and sine. The score is the metres made good.
fn rover(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let mut heading = rng.within(PI);
    let mut flag = || {
        let (bearing, distance) = (rng.within(PI), 15.0 + rng.within(7.0));
        [distance * cos(bearing), distance * sin(bearing)]
    };
    let ([mut east, mut north], mut total) = (flag(), 0.0);
    for _ in 0..80 {
        let (along, before) = ([cos(heading), sin(heading)], libm::hypotf(east, north));
        let outputs = net.activate(&[east, north, along[0], along[1]]);
        let (left, right) = (command(outputs[0]), command(outputs[1]));
        east -= (left + right) / 2.0 * along[0];
        north -= (left + right) / 2.0 * along[1];
        heading += 0.3 * (right - left);
        let after = libm::hypotf(east, north);
        total += before - after;
        if after < 2.0 {
            [east, north] = flag();
        }
    }
    total
}

/// Turns whichever end is nearer towards the flag.
fn rover_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    let ahead = inputs[0] * inputs[2] + inputs[1] * inputs[3];
    let turn = libm::atanf((inputs[1] * inputs[2] - inputs[0] * inputs[3]) / ahead);
    [-turn, turn].map(|turn| 0.5 + 0.6 * ahead.signum() + turn).into()
}

/// Steer a parachute from 300 m onto a pad. The inputs are the metres east and north of the pad,
/// the height and the wind. Landing within 25 m earns 100, and nothing else earns anything.
fn parachute(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let mut place = [(); 2].map(|()| rng.within(120.0));
    let mut wind = [(); 2].map(|()| rng.within(2.5));
    for height in (1..=60u8).rev().map(|step| 5.0 * f32::from(step)) {
        let outputs = net.activate(&[place[0], place[1], height, wind[0], wind[1]]);
        for axis in 0..2 {
            wind[axis] += rng.within(0.2);
            place[axis] += 6.0 * command(outputs[axis]) + wind[axis];
        }
    }
    if libm::hypotf(place[0], place[1]) < 25.0 { 100.0 } else { 0.0 }
}

fn parachute_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    (0..2).map(|axis| 0.5 - (0.5 * inputs[axis] + inputs[3 + axis]) / 12.0).collect()
}
