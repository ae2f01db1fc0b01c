//! Gymnasium's MountainCarContinuous-v0, after Moore (1990).

use neatwork_core::{Frame, Point, Role, Seed, Spec, Stage, Symbol};
use neatwork_math::{Lanes, Mask, cos, sin};

use super::{command, held};
use crate::{Episodes, LaneStep, LaneTask};

const POWER: f32 = 0.0015;
const GRAVITY: f32 = 0.0025;
const MAX_SPEED: f32 = 0.07;
const LEFT_END: f32 = -1.2;
const RIGHT_END: f32 = 0.6;
const GOAL: f32 = 0.45;
const START: f32 = -0.5;
const START_SPREAD: f32 = 0.1;
const PRIZE: f32 = 100.0;
const FORCE_COST: f32 = 0.1;
const STEPS: u64 = 999;
/// Half the hills' height, as they are drawn.
const HILL: f32 = 0.45;

/// Rock a weak car out of a valley. The state is its position and speed. The goal is worth 100 and
/// each action costs 0.1 force², so doing nothing beats every attempt that fails.
#[derive(Clone, Copy, Debug, Default)]
pub struct MountainCar;

impl MountainCar {
    /// Its arena.
    pub fn arena(self) -> Episodes {
        Episodes::in_lanes(self).named(&["position", "speed"], &["force"])
    }
}

impl LaneTask for MountainCar {
    const VARIABLES: usize = 2;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(2, 1, STEPS)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        state[0] = START + seed.rng().within(START_SPREAD);
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        inputs.copy_from_slice(state);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let force = command(outputs[0]);
        let zero = force.splat(0.0);
        let speed = held(state[1] + (force * POWER - cos(state[0] * 3.0) * GRAVITY), MAX_SPEED);
        let position = (state[0] + speed).at_least(LEFT_END).at_most(RIGHT_END);
        let hits_wall = position.equals(zero + LEFT_END) & speed.below(zero);
        state.copy_from_slice(&[position, hits_wall.select(zero, speed)]);
        let arrived = (zero + GOAL).below(position) | position.equals(zero + GOAL);
        let done = arrived & !speed.below(zero);
        LaneStep { reward: done.select(zero + PRIZE, zero) - force * force * FORCE_COST, done }
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        const PIECES: u8 = 60;
        let mut stage = Stage::new([LEFT_END - 0.05, 0.0], [RIGHT_END + 0.05, 1.2]);
        let along = |piece| (RIGHT_END - LEFT_END) * f32::from(piece) / f32::from(PIECES);
        stage.scenery.line(Role::Solid, (0..=PIECES).map(|piece| ground(LEFT_END + along(piece))));
        let [x, y] = ground(GOAL);
        stage.scenery.line(Role::Goal, [[x, y], [x, y + 0.15]]);
        let about = "The car is too weak to climb, so the champion must rock it up to the flag, with little force.";
        let key = [(Role::Agent, Symbol::Disc, "car"), (Role::Goal, Symbol::Line, "flag")];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        const RADIUS: f32 = 0.04;
        let [x, y] = ground(state[0]);
        // It stands square to the slope, or it would sink into the hillside.
        let slope = 3.0 * HILL * cos(3.0 * x);
        let lift = RADIUS / (1.0 + slope * slope).sqrt();
        frame.canvas.disc(Role::Agent, [x - slope * lift, y + lift], RADIUS);
        let place = if state[0] >= GOAL { "has reached" } else { "is short of" };
        frame.status = format!("The car {place} the flag.");
    }
}

fn ground(position: f32) -> Point {
    [position, HILL * sin(3.0 * position) + 0.55]
}
