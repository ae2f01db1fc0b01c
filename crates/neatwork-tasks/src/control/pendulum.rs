//! Gymnasium's Pendulum-v1.

use std::f32::consts::PI;

use neatwork_core::{Frame, Role, Seed, Spec, Stage, Symbol};
use neatwork_math::{Lanes, cos, sin};

use super::{command, held, picture, wrapped};
use crate::{Episodes, LaneStep, LaneTask};

/// The angular acceleration from gravity when level (3g / 2l), and from a unit of torque (3 / ml²).
const GRAVITY_EFFECT: f32 = 15.0;
const TORQUE_EFFECT: f32 = 3.0;
const MAX_TORQUE: f32 = 2.0;
const MAX_SPIN: f32 = 8.0;
const SPIN_COST: f32 = 0.1;
const TORQUE_COST: f32 = 0.001;
const TIME_STEP: f32 = 0.05;
const STEPS: u64 = 200;

/// Swing a pendulum up from any angle and hold it there, with a motor too weak to lift it. The
/// state is θ, which is 0 upright, and θ̇. Each of 200 actions costs θ² + 0.1 θ̇² + 0.001 torque².
#[derive(Clone, Copy, Debug, Default)]
pub struct Pendulum;

impl Pendulum {
    /// Its arena.
    pub fn arena(self) -> Episodes {
        Episodes::in_lanes(self).named(&["cos angle", "sin angle", "spin"], &["torque"])
    }
}

impl LaneTask for Pendulum {
    const VARIABLES: usize = 2;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(3, 1, STEPS)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        let mut rng = seed.rng();
        state.copy_from_slice(&[rng.within(PI), rng.within(1.0)]);
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        inputs.copy_from_slice(&[cos(state[0]), sin(state[0]), state[1]]);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let (angle, spin, torque) = (state[0], state[1], command(outputs[0]) * MAX_TORQUE);
        let cost = angle * angle + spin * spin * SPIN_COST + torque * torque * TORQUE_COST;
        let acceleration = sin(angle) * GRAVITY_EFFECT + torque * TORQUE_EFFECT;
        state[1] = held(spin + acceleration * TIME_STEP, MAX_SPIN);
        state[0] = wrapped(angle + state[1] * TIME_STEP);
        LaneStep { reward: -cost, done: angle.mask(0) }
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let about = "The champion must swing the pendulum up and hold it there, with a motor too weak to lift it.";
        let key = [
            (Role::Accent, Symbol::Line, "pendulum"),
            (Role::Solid, Symbol::Disc, "motor"),
            (Role::Faint, Symbol::Line, "upright"),
        ];
        let mut stage = picture::pivot(1.0);
        stage.scenery.line(Role::Faint, [[0.0, 0.0], [0.0, 1.1]]);
        Some(stage.explained(about, &key))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        picture::rod(frame, Role::Accent, [0.0; 2], -state[0], 1.0);
        frame.status = picture::tilt("pendulum", state[0]);
    }
}
