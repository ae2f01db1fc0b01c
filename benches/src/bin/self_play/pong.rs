//! Pong, in which a game is one rally. Each side sees the ball and both paddles as if it were on the left.

use neatwork::prelude::*;

const PADDLE_SPEED: f32 = 0.04;
const STEPS: usize = 1000;

/// The ball's x, y, vx and vy, the player's own paddle, and the other one.
pub type View = [f32; 6];

/// The first player's result. A player gives from 0, for full speed down, to 1.
pub fn rally(
    mut first: impl FnMut(&View) -> f32,
    mut second: impl FnMut(&View) -> f32,
    seed: Seed,
) -> f64 {
    let mut rng = seed.rng();
    let (mut x, mut y, mut paddles) = (0.0f32, rng.within(0.5), [0.0f32; 2]);
    let (mut vx, mut vy) = (if rng.chance(0.5) { 0.06 } else { -0.06 }, rng.within(0.05));
    for _ in 0..STEPS {
        let [left, right] = paddles;
        let moves = [first(&[x, y, vx, vy, left, right]), second(&[-x, y, -vx, vy, right, left])];
        for (paddle, output) in paddles.iter_mut().zip(moves) {
            *paddle = (*paddle + PADDLE_SPEED * (2.0 * output - 1.0)).clamp(-0.8, 0.8);
        }
        (x, y) = (x + vx, y + vy);
        if y.abs() > 1.0 {
            (y, vy) = (2.0 * y.signum() - y, -vy);
        }
        if x.abs() >= 1.0 {
            let distance = y - paddles[usize::from(x > 0.0)];
            if distance.abs() > 0.2 {
                return x.signum().into();
            }
            (x, vx) = (x.signum(), -1.03 * vx);
            vy = (0.5 * vy + 0.35 * distance + rng.within(0.01)).clamp(-0.09, 0.09);
        }
    }
    0.0
}

pub fn game(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    rally(|view| first.activate(view)[0], |view| second.activate(view)[0], seed)
}

fn towards(goal: f32, paddle: f32) -> f32 {
    0.5 + 0.5 * (25.0 * (goal - paddle)).clamp(-1.0, 1.0)
}

/// Follows the ball.
pub fn tracker(&[_, y, _, _, own, _]: &View) -> f32 {
    towards(y, own)
}

/// Goes to where the ball will arrive, and then back to the middle.
pub fn predictor(&[x, y, vx, vy, own, _]: &View) -> f32 {
    let unfolded = y + vy * (x + 1.0) / -vx;
    let arrival = 1.0 - ((unfolded + 1.0).rem_euclid(4.0) - 2.0).abs();
    towards(if vx < 0.0 { arrival } else { 0.0 }, own)
}

/// The share of 1,000 rallies that a network wins against a script.
pub fn share_won(network: &mut Network, script: fn(&View) -> f32) -> f64 {
    let wins = (0..1000).filter(|&game| {
        rally(|view| network.activate(view)[0], script, Seed(u64::MAX).derive(game)) > 0.0
    });
    wins.count() as f64 / 1000.0
}
