//! Classic control. The dynamics are the textbook ones, with observations left unscaled.

use neatwork::{
    arena::Rules,
    math::{cos, sin},
    prelude::*,
    tasks::{Cart, single_pole},
};

use crate::Problem;

/// The mean of `episode` over three starts.
fn mean_over(
    starts: [f32; 3],
    episode: fn(&mut dyn Controller, f32) -> f32,
) -> impl Fn(&mut dyn Controller, Seed) -> f32 {
    move |net, _| starts.iter().map(|&start| episode(net, start)).sum::<f32>() / 3.0
}

/// Moore's mountain car. The steps left of 200 on reaching the goal, and 0 for all else.
fn mountain_car(net: &mut dyn Controller, mut position: f32) -> f32 {
    let mut speed = 0.0;
    for step in 0..200 {
        let push = 2.0 * net.activate(&[position, speed])[0] - 1.0;
        speed = (speed + 0.001 * push - 0.0025 * cos(3.0 * position)).clamp(-0.07, 0.07);
        position = (position + speed).max(-1.2);
        if position >= 0.5 {
            return (200 - step) as f32;
        }
        speed = if position <= -1.2 { 0.0 } else { speed };
    }
    0.0
}

/// A pendulum that is too heavy to lift directly. The mean height over 150 steps, from 0 to 1.
fn swing_up(net: &mut dyn Controller, mut angle: f32) -> f32 {
    let (mut spin, mut height) = (0.0, 0.0);
    for _ in 0..150 {
        let (across, up) = (sin(angle), cos(angle));
        let torque = 4.0 * net.activate(&[up, across, spin])[0] - 2.0;
        spin = (spin + 0.05 * (15.0 * across + 3.0 * torque)).clamp(-8.0, 8.0);
        angle += 0.05 * spin;
        height += (1.0 + up) / 300.0;
    }
    height
}

/// The steps that one pole survives, of 500, from a random start and with noisy sensors.
fn shaky_pole(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let mut state = [1.0, 0.5, 0.1, 0.5].map(|bound| rng.within(bound));
    let falls = |_: &u16| {
        let push = net.activate(&state.map(|value| value + rng.within(0.05)))[0];
        Cart::<1>::act(&mut state, push).done
    };
    (0..500).find(falls).unwrap_or(500).into()
}

pub fn problems() -> Vec<Problem> {
    let pole = single_pole();
    vec![
        Problem::closure("single pole", 500, [4, 1], move |net, seed| {
            pole.score(net, seed, Rules::default())
        }),
        Problem::closure("mountain car", 500, [2, 1], mean_over([-0.6, -0.5, -0.4], mountain_car))
            .with_target(70.0),
        Problem::closure("swing-up", 19_000, [3, 1], mean_over([3.0, -2.5, 1.5], swing_up))
            .with_target(0.75),
        Problem::closure("noisy: single pole", 6_000, [4, 1], shaky_pole).with_target(490.0),
    ]
}
