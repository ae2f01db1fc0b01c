//! Gymnasium's CartPole-v1, after Barto, Sutton and Anderson (1983).

use neatwork_core::{Frame, Seed, Spec, Stage};
use neatwork_math::{Lanes, Mask, sin_cos_small};

use super::picture;
use crate::{Episodes, LaneStep, LaneTask};

const GRAVITY: f32 = 9.8;
const POLE_MASS: f32 = 0.1;
const TOTAL_MASS: f32 = 1.1;
const HALF_LENGTH: f32 = 0.5;
const FORCE: f32 = 10.0;
const TIME_STEP: f32 = 0.02;
const TRACK_LIMIT: f32 = 2.4;
const ANGLE_LIMIT: f32 = 12f32.to_radians();
const START_SPREAD: f32 = 0.05;
const STEPS: u64 = 500;

/// Keep a pole up for 500 actions, by pushing its cart right (an output above 0.5) or left. The
/// state is x, ẋ, θ and θ̇, and the reward is 1 for each action.
#[derive(Clone, Copy, Debug, Default)]
pub struct CartPole;

impl CartPole {
    /// Its arena.
    pub fn arena(self) -> Episodes {
        Episodes::in_lanes(self).named(&["x", "x speed", "angle", "spin"], &["push right"])
    }
}

impl LaneTask for CartPole {
    const VARIABLES: usize = 4;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(4, 1, STEPS)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        let mut rng = seed.rng();
        state.fill_with(|| rng.within(START_SPREAD));
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        inputs.copy_from_slice(state);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let (x, speed, angle, spin) = (state[0], state[1], state[2], state[3]);
        let force = x.splat(0.5).below(outputs[0]).select(x.splat(FORCE), x.splat(-FORCE));
        let (sin, cos) = sin_cos_small(angle);
        let push = (force + spin * spin * sin * (POLE_MASS * HALF_LENGTH)) / TOTAL_MASS;
        let inertia = (cos * cos * (-POLE_MASS / TOTAL_MASS) + 4.0 / 3.0) * HALF_LENGTH;
        let angular = (sin * GRAVITY - cos * push) / inertia;
        let linear = push - angular * cos * (POLE_MASS * HALF_LENGTH / TOTAL_MASS);
        state.copy_from_slice(&[
            x + speed * TIME_STEP,
            speed + linear * TIME_STEP,
            angle + spin * TIME_STEP,
            spin + angular * TIME_STEP,
        ]);
        let upright = state[0].within(TRACK_LIMIT) & state[2].within(ANGLE_LIMIT);
        LaneStep { reward: x.splat(1.0), done: !upright }
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let about = format!(
            "The champion pushes the cart left or right, and must keep the pole within 12° of upright for {STEPS} steps."
        );
        Some(picture::track(TRACK_LIMIT, [-0.3, 1.3]).explained(about, picture::CART_KEY))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        picture::cart(frame, state[0], state[2], 2.0 * HALF_LENGTH);
        frame.status = match (state[0].within(TRACK_LIMIT), state[2].within(ANGLE_LIMIT)) {
            (false, _) => picture::OFF_TRACK,
            (true, false) => "The pole has tipped too far.",
            (true, true) => "The pole is up.",
        }
        .into();
    }
}
