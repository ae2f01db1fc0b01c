//! Tasks that growth is never tuned on.

use neatwork::prelude::*;

use super::{says_yes, share, sign};
use crate::{Problem, script::command};

/// Berries come in two colours, of which one is poisonous for the whole episode. It sees each of 20,
/// eats it or not, tastes it if so, and walks up to 6 steps. The score is the share of right choices.
fn berries(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    let is_red_good = rng.chance(0.5);
    share(20, |_| {
        let is_red = rng.chance(0.5);
        let ([red, blue], is_good) = ([is_red, !is_red].map(f32::from), is_red == is_red_good);
        let eats = says_yes(net, &[red, blue, 0.0]);
        net.activate(&[red, blue, if eats { sign(is_good) } else { 0.0 }]);
        (0..=rng.index(6)).for_each(|_| _ = net.activate(&[0.0; 3]));
        eats == is_good
    })
}

/// Two of 20 random numbers are marked, one in each half. Answer with their mean at the end. The score
/// is minus the mean error of 5 such sequences, after Hochreiter and Schmidhuber's adding problem.
fn adding(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    let error = |_| {
        let (marks, mut mean, mut answer) = ([rng.index(10), 10 + rng.index(10)], 0.0, 0.0);
        net.reset();
        for step in 0..20 {
            let (number, mark) = (rng.within(1.0), f32::from(marks.contains(&step)));
            mean += mark * number / 2.0;
            answer = command(net.activate(&[number, mark])[0]);
        }
        f64::from((answer - mean).abs())
    };
    -(0..5).map(error).sum::<f64>() / 5.0
}

/// A sample of ±1 is followed by a pause of 3 to 8 steps and a probe. Say whether the two are the same.
fn matching(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    share(20, |_| {
        let (sample, probe) = (rng.chance(0.5), rng.chance(0.5));
        net.activate(&[sign(sample), 0.0]);
        (0..3 + rng.index(6)).for_each(|_| _ = net.activate(&[0.0; 2]));
        says_yes(net, &[0.0, sign(probe)]) == (sample == probe)
    })
}

/// A light must stay on for 15 steps after each of 4 presses of a button, and then be off for 10 to 20.
fn timer(net: &mut dyn Controller, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    let press = |_| {
        share(25 + rng.index(11), |&step| says_yes(net, &[f32::from(step == 0)]) == (step < 15))
    };
    (0..4).map(press).sum::<f64>() / 4.0
}

pub fn problems() -> [Problem; 4] {
    [
        Problem::closure("berries", 10_000, [3, 1], berries).scored(0.5, 0.975),
        Problem::closure("adding", 10_000, [2, 1], adding).scored(-0.333, 0.0),
        Problem::closure("matching", 10_000, [2, 1], matching).scored(0.5, 1.0),
        Problem::closure("timer", 2_000, [1, 1], timer).scored(0.5, 1.0),
    ]
    .map(Problem::with_memory)
}
