//! Holding, averaging and associating.

use neatwork::prelude::*;

use super::{says_yes, share, sign};
use crate::{Problem, script::command};

/// A random number comes at each of 100 steps, and one in ten is flagged. Answer with the last that
/// was flagged. The score is minus the mean error.
fn register(net: &mut dyn Controller, seed: Seed) -> f64 {
    let (mut rng, mut held) = (seed.rng(), 0.0);
    let error = |step| {
        let (number, is_flagged) = (rng.within(1.0), step == 0 || rng.chance(0.1));
        held = if is_flagged { number } else { held };
        f64::from((command(net.activate(&[number, is_flagged.into()])[0]) - held).abs())
    };
    -(0..100).map(error).sum::<f64>() / 100.0
}

/// A level drifts for 200 steps, and is seen through heavy noise. The score is minus the mean error.
fn drift(net: &mut dyn Controller, seed: Seed) -> f64 {
    let (mut rng, mut level) = (seed.rng(), 0.0);
    let error = |_| {
        level = 0.995 * level + 0.04 * rng.normal();
        f64::from((command(net.activate(&[level + rng.normal()])[0]) - level).abs())
    };
    -(0..200).map(error).sum::<f64>() / 200.0
}

/// A cue of ±1 is followed by 10 to 30 steps of noise on another input, and is then asked for. The
/// score is the share of 10 answers that are right.
fn long_cue(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    share(10, |_| {
        let cue = rng.chance(0.5);
        net.activate(&[sign(cue), 0.0, 0.0]);
        (0..10 + rng.index(21)).for_each(|_| _ = net.activate(&[0.0, rng.normal(), 0.0]));
        says_yes(net, &[0.0, 0.0, 1.0]) == cue
    })
}

/// The answer to a cue of ±1 is the same or the opposite, by a rule that is reversed once. After
/// each of 30 answers the cue is shown again with a reward of ±1, and a pause follows.
fn reversal(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    let (starts_same, reverses_at) = (rng.chance(0.5), 10 + rng.index(11));
    share(30, |&trial| {
        let cue = rng.chance(0.5);
        let wanted = cue == (starts_same == (trial < reverses_at));
        let is_right = says_yes(net, &[sign(cue), 0.0]) == wanted;
        net.activate(&[sign(cue), sign(is_right)]);
        (0..3).for_each(|_| _ = net.activate(&[0.0; 2]));
        is_right
    })
}

/// A button is pressed at one step in eight. Say at each of 100 steps if its light is on.
fn toggle(net: &mut dyn Controller, seed: Seed) -> f64 {
    let (mut rng, mut is_on) = (seed.rng(), false);
    share(100, |&step| {
        let is_pressed = step == 0 || rng.chance(0.125);
        is_on ^= is_pressed;
        says_yes(net, &[is_pressed.into(), rng.within(1.0)]) == is_on
    })
}

pub fn problems() -> [Problem; 5] {
    [
        Problem::closure("register", 5_000, [2, 1], register).scored(-0.5, 0.0),
        Problem::closure("drift", 2_000, [1, 1], drift).scored(-0.233, -0.135),
        Problem::closure("long-cue", 3_000, [3, 1], long_cue).scored(0.5, 1.0),
        Problem::closure("reversal", 10_000, [2, 1], reversal).scored(0.5, 0.95),
        Problem::closure("toggle", 5_000, [2, 1], toggle).scored(0.47, 1.0),
    ]
    .map(Problem::with_memory)
}
