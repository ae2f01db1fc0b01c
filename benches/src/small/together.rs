//! Inputs that move together, so that what matters is a small difference between large numbers.

use neatwork::prelude::*;

use crate::{Problem, Seeding, script::command};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("follow", 1_500, [4, 2], follow)
            .with_script(follow_script)
            .scored(-151.0, -8.0),
        Problem::closure("clean-room", 1_000, [3, 1], clean_room)
            .with_script(clean_room_script)
            .scored(-22.1, -3.0),
        Problem::closure("convoy", 3_000, [4, 1], convoy)
            .with_script(convoy_script)
            .with_seeding(Seeding::Own)
            .scored(32.4, 118.0),
    ]
}

/// Pixels a step, along each axis.
const PACE: f32 = 15.0;

/// Keep up with a wandering animal on a large map. The inputs are the follower's x and y and the
/// animal's, in pixels. The score is minus the mean distance.
fn follow(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 60;
    let mut rng = seed.rng();
    let mut own = [12_000.0, 8_000.0].map(|middle| middle + rng.within(800.0));
    let mut animal = own.map(|place| place + rng.within(120.0));
    let (mut velocity, mut total) = ([0.0; 2], 0.0);
    for _ in 0..STEPS {
        let outputs = net.activate(&[own[0], own[1], animal[0], animal[1]]);
        for axis in 0..2 {
            own[axis] += PACE * command(outputs[axis]);
            velocity[axis] = 0.9 * velocity[axis] + rng.within(4.0);
            animal[axis] += velocity[axis];
        }
        total += libm::hypotf(animal[0] - own[0], animal[1] - own[1]);
    }
    -total / f32::from(STEPS)
}

fn follow_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    (0..2).map(|axis| 0.5 + 0.7 * (inputs[2 + axis] - inputs[axis]) / PACE).collect()
}

/// Pascals.
const OVERPRESSURE: f32 = 50.0;
/// Revolutions a minute.
const TOP_FAN_SPEED: f32 = 3_000.0;

/// Hold a room 50 Pa above the weather, with a fan that is slow to speed up, while its leaks vary.
/// The inputs are the pressures inside and outside, and the fan's speed. The score is minus the
/// mean error.
fn clean_room(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 100;
    let mut rng = seed.rng();
    let mut outside = 101_325.0 + rng.within(1_200.0);
    let (mut inside, mut fan, mut leak, mut total) = (outside, 0.0, 0.1 + rng.within(0.07), 0.0);
    for _ in 0..STEPS {
        let wanted = TOP_FAN_SPEED * net.activate(&[inside, outside, fan])[0].clamp(0.0, 1.0);
        fan += 0.3 * (wanted - fan);
        inside += 0.004 * fan - leak * (inside - outside);
        outside += rng.within(1.5);
        if rng.chance(0.03) {
            leak = 0.1 + rng.within(0.07);
        }
        total += (inside - outside - OVERPRESSURE).abs();
    }
    -total / f32::from(STEPS)
}

fn clean_room_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![0.5 + 0.15 * (OVERPRESSURE - inputs[0] + inputs[1]) - 0.2 * inputs[2] / TOP_FAN_SPEED]
}

/// Metres.
const GAP: f32 = 30.0;

/// Drive 30 m behind a lorry whose speed wanders. The inputs are both places along the road and
/// both speeds. Each step earns up to 1, and nothing at 20 m from the right place.
fn convoy(net: &mut dyn Controller, seed: Seed) -> f32 {
    const TIME_STEP: f32 = 0.25;
    let mut rng = seed.rng();
    let (mut place, mut speed) = (5_000.0 + rng.within(300.0), 20.0 + rng.within(6.0));
    let (mut lead, mut lead_speed) = (place + GAP + rng.within(12.0), speed + rng.within(2.0));
    let (mut lead_push, mut total) = (0.0, 0.0);
    for _ in 0..120 {
        let push = 3.0 * command(net.activate(&[place, speed, lead, lead_speed])[0]);
        lead_push = 0.9 * lead_push + rng.within(0.5);
        speed = (speed + push * TIME_STEP).max(0.0);
        lead_speed = (lead_speed + lead_push * TIME_STEP).max(0.0);
        place += speed * TIME_STEP;
        lead += lead_speed * TIME_STEP;
        total += (1.0 - (lead - place - GAP).abs() / 20.0).max(0.0);
    }
    total
}

fn convoy_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![0.5 + 0.4 * (inputs[2] - inputs[0] - GAP) + 0.6 * (inputs[3] - inputs[1])]
}
