//! Gymnasium's Acrobot-v1, with the dynamics of Sutton and Barto's book.

use std::f32::consts::PI;

use neatwork_core::{Frame, Role, Seed, Spec, Stage, Symbol};
use neatwork_math::{Lanes, Mask, cos, sin};

use super::{held, picture, wrapped};
use crate::{Episodes, LaneStep, LaneTask};

const GRAVITY: f32 = 9.8;
const MAX_SPINS: [f32; 2] = [4.0 * PI, 9.0 * PI];
const GOAL_HEIGHT: f32 = 1.0;
const START_SPREAD: f32 = 0.1;
const TIME_STEP: f32 = 0.2;
const STEPS: u64 = 500;

/// Swing the tip of a hanging two-link arm above a line, with a motor at the elbow only. The state
/// is both angles and then both spins. The first largest of three outputs picks a torque of −1, 0
/// or 1, and each action that does not get there costs 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Acrobot;

impl Acrobot {
    /// Its arena.
    pub fn arena(self) -> Episodes {
        let inputs = [
            "cos shoulder",
            "sin shoulder",
            "cos elbow",
            "sin elbow",
            "shoulder spin",
            "elbow spin",
        ];
        Episodes::in_lanes(self).named(&inputs, &["back", "rest", "forward"])
    }
}

/// The state's rate of change, for links of unit length, mass and moment of inertia.
#[inline(always)]
fn slope<L: Lanes>([shoulder, elbow, spin1, spin2]: [L; 4], torque: L) -> [L; 4] {
    let (sin2, cos2) = (sin(elbow), cos(elbow));
    let (inertia, coupling) = (cos2 + 3.5, cos2 * 0.5 + 1.25);
    let pull2 = sin(shoulder + elbow) * (0.5 * GRAVITY);
    let pull1 = sin(shoulder) * (1.5 * GRAVITY) + pull2 - (spin2 * 0.5 + spin1) * spin2 * sin2;
    let share = coupling / inertia;
    let second = (torque + share * pull1 - spin1 * spin1 * sin2 * 0.5 - pull2)
        / (-(coupling * share) + 1.25);
    [spin1, spin2, -(coupling * second + pull1) / inertia, second]
}

/// `state + rate × time`
#[inline(always)]
fn plus<L: Lanes>(mut state: [L; 4], rate: [L; 4], time: f32) -> [L; 4] {
    for variable in 0..4 {
        state[variable] = state[variable] + rate[variable] * time;
    }
    state
}

impl LaneTask for Acrobot {
    const VARIABLES: usize = 4;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(6, 3, STEPS)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        let mut rng = seed.rng();
        state.fill_with(|| rng.within(START_SPREAD));
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        for joint in 0..2 {
            inputs[2 * joint] = cos(state[joint]);
            inputs[2 * joint + 1] = sin(state[joint]);
            inputs[4 + joint] = state[2 + joint];
        }
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let zero = state[0].splat(0.0);
        let rests = outputs[0].below(outputs[1]);
        let goes_forward = rests.select(outputs[1], outputs[0]).below(outputs[2]);
        let torque = goes_forward.select(zero + 1.0, rests.select(zero, zero - 1.0));

        // One classic Runge-Kutta step: each slope's weight, and how far ahead the next is taken.
        let start = [state[0], state[1], state[2], state[3]];
        let (mut end, mut probe) = (start, start);
        for (weight, ahead) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)] {
            let rate = slope(probe, torque);
            end = plus(end, rate, weight * (TIME_STEP / 6.0));
            probe = plus(start, rate, ahead * TIME_STEP);
        }
        for joint in 0..2 {
            state[joint] = wrapped(end[joint]);
            state[2 + joint] = held(end[2 + joint], MAX_SPINS[joint]);
        }
        let done = (zero + GOAL_HEIGHT).below(-cos(state[0]) - cos(state[0] + state[1]));
        LaneStep { reward: done.select(zero, zero - 1.0), done }
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let mut stage = picture::pivot(2.0);
        stage.scenery.line(Role::Goal, [[-2.0, GOAL_HEIGHT], [2.0, GOAL_HEIGHT]]);
        let about = "With a motor at the elbow only, the champion must swing the arm's tip above the line, and soon.";
        let key = [
            (Role::Agent, Symbol::Line, "upper arm"),
            (Role::Accent, Symbol::Line, "forearm"),
            (Role::Goal, Symbol::Line, "line to cross"),
        ];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        let elbow = picture::rod(frame, Role::Agent, [0.0; 2], PI - state[0], 1.0);
        let [_, height] = picture::rod(frame, Role::Accent, elbow, PI - state[0] - state[1], 1.0);
        let side = if height > GOAL_HEIGHT { "above" } else { "below" };
        frame.status = format!("The tip is {side} the line.");
    }
}
