//! Inputs whose spread says little about their use.

use neatwork::prelude::*;

use crate::Problem;

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("delivery", 2_000, [2, 1], delivery)
            .with_script(delivery_script)
            .with_output_range(f64::NEG_INFINITY, f64::INFINITY)
            .scored(-1_400.0, -45.0),
        Problem::closure("tank", 1_000, [3, 1], tank).with_script(tank_script).scored(-177.0, -4.0),
        Problem::closure("hover", 2_000, [6, 1], hover)
            .with_script(hover_script)
            .scored(-20.1, -2.1),
    ]
}

/// What the level's sensor reads when it hears no echo.
const NO_ECHO: f32 = 10_000.0;

/// Hold a draining tank at a wanted level with a valve. The inputs are the level in m, which reads
/// 10,000 once in 100 steps, the wanted level, and the supply's pressure in kPa, which reads 0 once
/// in 200. The score is minus the mean error in cm.
fn tank(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 100;
    let mut rng = seed.rng();
    let (wanted, supply) = (5.0 + rng.within(2.0), 400.0 + rng.within(60.0));
    let (mut level, mut drain, mut total) = (wanted + rng.within(1.0), 0.1, 0.0);
    for _ in 0..STEPS {
        let sensed_level = if rng.chance(0.01) { NO_ECHO } else { level + rng.within(0.02) };
        let sensed_supply = if rng.chance(0.005) { 0.0 } else { supply };
        let valve = net.activate(&[sensed_level, wanted, sensed_supply])[0].clamp(0.0, 1.0);
        drain = (drain + rng.within(0.015)).clamp(0.03, 0.17);
        level = (level + valve * supply / 1_600.0 - drain).clamp(0.0, 10.0);
        total += 100.0 * (level - wanted).abs();
    }
    -total / f32::from(STEPS)
}

/// Repeats its last answer when there is no echo.
fn tank_script(inputs: &[f32], valve: &mut f32) -> Vec<f32> {
    if inputs[0] < NO_ECHO {
        *valve = 0.4 + 5.0 * (inputs[1] - inputs[0]);
    }
    vec![*valve]
}

const GRAVITY: f32 = 9.81;
/// In m/s², at full throttle.
const THRUST: f32 = 14.0;

/// Take off and hover at a wanted height. The height and the climb hardly vary until the throttle
/// passes 0.7. The other inputs are the wanted height, gravity with its rounding errors, a constant
/// 1,200, and a radio's hiss of ±5,000. The score is minus the mean error in m.
fn hover(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 100;
    const TIME_STEP: f32 = 0.2;
    let mut rng = seed.rng();
    let wanted = 20.0 + rng.within(10.0);
    let (mut height, mut climb, mut total) = (0.0f32, 0.0, 0.0);
    for _ in 0..STEPS {
        let gravity = if rng.chance(0.5) { GRAVITY.next_down() } else { GRAVITY.next_up() };
        let [sensed_height, sensed_climb] = [height, climb].map(|value| value + rng.within(0.01));
        let inputs = [sensed_height, sensed_climb, wanted, gravity, 1_200.0, rng.within(5_000.0)];
        let thrust = THRUST * net.activate(&inputs)[0].clamp(0.0, 1.0);
        climb += (thrust - GRAVITY - 0.2 * climb + rng.within(1.0)) * TIME_STEP;
        height += climb * TIME_STEP;
        if height <= 0.0 {
            (height, climb) = (0.0, 0.0);
        }
        total += (height - wanted).abs();
    }
    -total / f32::from(STEPS)
}

fn hover_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![GRAVITY / THRUST + 0.5 * (inputs[2] - inputs[0]) - 0.35 * inputs[1]]
}

/// Tell the seconds that a delivery takes from its metres and its parcels, on 16 new ones in each
/// episode. The answers lie far from where a network starts. The score is minus the mean error.
fn delivery(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let mut error = || {
        let inputs = [4_000.0 + rng.within(3_000.0), 1.0 + rng.index(5) as f32];
        let seconds = delivery_script(&inputs, &mut 0.0)[0] + rng.within(100.0);
        (net.activate(&inputs)[0] - seconds).abs()
    };
    -(0..16).map(|_| error()).sum::<f32>() / 16.0
}

fn delivery_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![330.0 + 0.2 * inputs[0] + 90.0 * inputs[1]]
}
