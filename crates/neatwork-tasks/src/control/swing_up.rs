//! EvoJAX's cart-pole swing-up (Tang, Tian and Ha, 2022).

use std::f32::consts::{FRAC_PI_2, PI};

use neatwork_core::{Frame, Seed, Spec, Stage};
use neatwork_math::{Lanes, cos, sin};

use super::{command, picture, wrapped};
use crate::{Episodes, LaneStep, LaneTask};

const GRAVITY: f32 = 9.82;
const POLE_MASS: f32 = 0.5;
const TOTAL_MASS: f32 = 1.0;
const LENGTH: f32 = 0.6;
const FRICTION: f32 = 0.1;
const MAX_FORCE: f32 = 10.0;
const TRACK_LIMIT: f32 = 2.4;
const TIME_STEP: f32 = 0.01;
const STEPS: u64 = 1000;
const HANGING: [f32; 4] = [0.0, 0.0, PI, 0.0];
const EASY_DEVIATION: f32 = 0.2;
const HARD_SPREADS: [f32; 4] = [TRACK_LIMIT, 10.0, FRAC_PI_2, 10.0];

/// Swing a pole up on a cart, and balance it in the middle of the track. The state is x, ẋ, θ,
/// which is 0 upright, and θ̇. Each of 1,000 actions earns up to 1, and leaving the track ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwingUp {
    /// It starts near rest.
    Easy,
    /// It starts anywhere on the track, and fast. Some starts cannot be saved.
    Hard,
}

impl SwingUp {
    /// Its arena.
    pub fn arena(self) -> Episodes {
        Episodes::in_lanes(self)
            .named(&["x", "x speed", "cos angle", "sin angle", "spin"], &["push"])
    }
}

impl LaneTask for SwingUp {
    const VARIABLES: usize = 4;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(5, 1, STEPS)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        let mut rng = seed.rng();
        for ((variable, hanging), spread) in state.iter_mut().zip(HANGING).zip(HARD_SPREADS) {
            *variable = match self {
                Self::Easy => hanging + EASY_DEVIATION * rng.normal(),
                Self::Hard => hanging + rng.within(spread),
            };
        }
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        inputs.copy_from_slice(&[state[0], state[1], cos(state[2]), sin(state[2]), state[3]]);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let (x, speed, angle, spin) = (state[0], state[1], state[2], state[3]);
        let (s, c) = (sin(angle), cos(angle));
        let force = command(outputs[0]) * MAX_FORCE - speed * FRICTION;
        let swing = spin * spin * s * (POLE_MASS * LENGTH);
        let mass = c * c * (-3.0 * POLE_MASS) + 4.0 * TOTAL_MASS;
        let linear = (swing * -2.0 + s * c * (3.0 * POLE_MASS * GRAVITY) + force * 4.0) / mass;
        let angular = (swing * c * -3.0 + s * (6.0 * TOTAL_MASS * GRAVITY) + force * c * 6.0)
            / (mass * LENGTH);
        state.copy_from_slice(&[
            x + speed * TIME_STEP,
            speed + linear * TIME_STEP,
            wrapped(angle + spin * TIME_STEP),
            spin + angular * TIME_STEP,
        ]);
        let reward = (cos(state[2]) + 1.0) * 0.5 * cos(state[0] * (FRAC_PI_2 / TRACK_LIMIT));
        LaneStep { reward, done: !state[0].within(TRACK_LIMIT) }
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let about = "The champion pushes the cart, to swing the pole up and balance it in the middle of the track.";
        Some(picture::track(TRACK_LIMIT, [-0.8, 0.8]).explained(about, picture::CART_KEY))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        picture::cart(frame, state[0], -state[2], LENGTH);
        frame.status = if state[0].within(TRACK_LIMIT) {
            picture::tilt("pole", state[2])
        } else {
            picture::OFF_TRACK.into()
        };
    }
}
