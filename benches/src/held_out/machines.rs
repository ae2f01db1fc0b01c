//! Continuous control of machines.

use neatwork::{
    math::{cos, sin},
    prelude::*,
};

use crate::{Problem, Seeding, script::command};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("crane", 400, [5, 1], crane)
            .with_script(crane_script)
            .scored(-7.68, -1.15),
        Problem::closure("scooter", 500, [4, 1], scooter)
            .with_script(scooter_script)
            .scored(24.4, 465.0),
        Problem::closure("battery", 2_000, [3, 1], battery)
            .with_script(battery_script)
            .with_output_range(-POWER, POWER)
            .with_seeding(Seeding::Own)
            .scored(0.0, 500.0),
    ]
}

const GRAVITY: f32 = 9.81;

/// Bring a load on a 6 m rope to a bay. The inputs are the trolley's place in m and its speed, the
/// rope's angle in degrees and its rate, and the bay's place. The score is minus the mean of the
/// load's distance from the bay and its swing, in m.
fn crane(net: &mut dyn Controller, seed: Seed) -> f32 {
    const ROPE: f32 = 6.0;
    const TIME_STEP: f32 = 0.2;
    const STEPS: u16 = 120;
    let mut rng = seed.rng();
    let [mut place, bay] = [(); 2].map(|()| 20.0 + rng.within(12.0));
    let (mut speed, mut angle, mut spin, mut total) = (0.0, rng.within(0.15), 0.0f32, 0.0);
    for _ in 0..STEPS {
        let inputs = [place, speed, angle.to_degrees(), spin.to_degrees(), bay];
        let push = 1.5 * command(net.activate(&inputs)[0]) - 0.3 * speed;
        spin += (rng.within(0.3) - GRAVITY * sin(angle) - push * cos(angle)) / ROPE * TIME_STEP;
        speed += push * TIME_STEP;
        angle += spin * TIME_STEP;
        place += speed * TIME_STEP;
        let swing = ROPE * sin(angle);
        total += (place + swing - bay).abs() + swing.abs();
    }
    -total / f32::from(STEPS)
}

fn crane_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![
        0.5 + 0.3 * (inputs[4] - inputs[0]) - 0.6 * inputs[1] + 0.06 * inputs[2] + 0.01 * inputs[3],
    ]
}

/// Ride a self-balancing scooter. The inputs are its lean in degrees and the rate of that, its
/// speed in km/h and its battery's volts. Each step upright earns 1, and up to 1 more for speed.
/// It falls at a lean of 20 degrees, and its motor weakens as it gets faster.
fn scooter(net: &mut dyn Controller, seed: Seed) -> f32 {
    const TIME_STEP: f32 = 0.04;
    const TOP_SPEED: f32 = 6.0;
    let mut rng = seed.rng();
    let volts = 38.0 + rng.within(4.0);
    let (mut lean, mut spin, mut speed, mut total) = (rng.within(0.08), 0.0f32, 0.0, 0.0);
    for _ in 0..250 {
        let inputs = [lean.to_degrees(), spin.to_degrees(), 3.6 * speed, volts];
        let push = 0.2 * volts * command(net.activate(&inputs)[0]) - speed;
        spin += (GRAVITY * sin(lean) - push * cos(lean) + rng.within(1.5)) * TIME_STEP;
        lean += spin * TIME_STEP;
        speed += push * TIME_STEP;
        if lean.abs().to_degrees() > 20.0 {
            break;
        }
        total += 1.0 + (speed / TOP_SPEED).clamp(-1.0, 1.0);
    }
    total
}

fn scooter_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    let speed = inputs[2] / 3.6;
    let lean = (2.0 * inputs[3] - 30.0 - 8.0 * speed).clamp(-8.0, 8.0);
    let push = 0.17 * inputs[0] + 0.6 * (inputs[0] - lean) + 0.15 * inputs[1];
    vec![0.5 + 2.5 * (push + speed) / inputs[3]]
}

/// Kilowatts.
const POWER: f64 = 250.0;

/// Trade with a battery of 1,000 kWh for a week. The inputs are the price of a MWh, which spikes
/// now and then, the charge and the hour. The output is the power bought. The score is the profit.
fn battery(net: &mut dyn Controller, seed: Seed) -> f32 {
    const EFFICIENCY: f32 = 0.85;
    let mut rng = seed.rng();
    let (mut charge, mut mood, mut profit) = (0.0f32, 0.0, 0.0);
    for hour in (0..24u8).cycle().take(7 * 24).map(f32::from) {
        mood = 0.8 * mood + 6.0 * rng.normal();
        let spike = if rng.chance(0.02) { 200.0 } else { 0.0 };
        let price = 90.0 + 35.0 * sin((hour - 11.0) * std::f32::consts::TAU / 24.0) + mood + spike;
        let power = net.activate(&[price, charge, hour])[0].clamp(-POWER as f32, POWER as f32);
        let stored = power.clamp(-charge, 1_000.0 - charge);
        charge += stored;
        profit -= price / 1_000.0 * if stored > 0.0 { stored / EFFICIENCY } else { stored };
    }
    profit
}

/// Buys in the small hours, and sells at a good price or in the evening.
fn battery_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    let (price, hour) = (inputs[0], inputs[2]);
    let buys = price < 90.0 && (3.0..10.0).contains(&hour);
    let sells = price > 135.0 || price > 105.0 && (16.0..22.0).contains(&hour);
    vec![POWER as f32 * (f32::from(buys) - f32::from(sells))]
}
