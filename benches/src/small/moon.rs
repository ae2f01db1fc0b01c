//! A landing in which crashing gently is a trap, with the measures of Gymnasium's `LunarLander-v3`.

use neatwork::{
    core::Rng,
    math::{cos, sin},
    prelude::*,
};

use crate::script::{choice, one_hot};

const TIME_STEP: f32 = 0.02;
const GRAVITY: f32 = 10.0;
/// From the centre of mass, in m. The hull's corners must not touch the ground.
const FEET: [[f32; 2]; 2] = [[-0.85, -0.65], [0.85, -0.65]];
const CORNERS: [[f32; 2]; 4] = [[-0.57, -0.43], [0.57, -0.43], [-0.47, 0.47], [0.47, 0.47]];
/// The moment of inertia for each kg, in m².
const INERTIA: f32 = 0.18;
/// The steps without moving or firing that make a landing.
const REST: u32 = 25;

/// It sees its place, velocity, tilt and spin, and which feet touch. It does nothing or fires one of
/// three engines. Getting nearer, slower and more upright pays, and fuel costs. Coming to rest earns
/// 100, and a crash costs 100.
pub struct Moon;

pub struct Craft {
    place: [f32; 2],
    velocity: [f32; 2],
    tilt: f32,
    spin: f32,
    resting: u32,
    rng: Rng,
}

impl Craft {
    /// Where a point of it lies, from its centre of mass.
    fn arm(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = (sin(self.tilt), cos(self.tilt));
        [cos * x - sin * y, sin * x + cos * y]
    }

    fn touches(&self, point: [f32; 2]) -> bool {
        self.place[1] + self.arm(point)[1] <= 0.0
    }

    fn push(&mut self, [x, y]: [f32; 2], change: [f32; 2]) {
        self.velocity = [self.velocity[0] + change[0], self.velocity[1] + change[1]];
        self.spin += (x * change[1] - y * change[0]) / INERTIA;
    }

    fn readings(&self) -> [f32; 8] {
        let ([x, y], [dx, dy]) = (self.place, self.velocity);
        let [left, right] = FEET.map(|foot| f32::from(self.touches(foot)));
        [0.1 * x, 0.15 * (y - 0.6), 0.2 * dx, 0.133 * dy, self.tilt, 0.4 * self.spin, left, right]
    }

    fn promise(&self) -> f32 {
        let [x, y, dx, dy, tilt, _, left, right] = self.readings();
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        10.0 * (left + right) - 100.0 * (length(x, y) + length(dx, dy) + tilt.abs())
    }
}

impl Moon {
    /// Leans towards the middle, and sinks at a speed that falls with the height.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let turn = (0.5 * inputs[0] + inputs[2]).clamp(-0.4, 0.4) - inputs[4] - 2.0 * inputs[5];
        let lift = 0.5 * inputs[0].abs() - inputs[1] - 1.2 * inputs[3];
        let idle = 0.1 + 10.0 * (inputs[6] + inputs[7]);
        one_hot::<4>(choice(&[idle, turn, lift, -turn])).into()
    }
}

impl Task for Moon {
    type State = Craft;

    fn spec(&self) -> Spec {
        Spec::new(8, 4, 1_000)
    }

    fn reset(&self, seed: Seed) -> Craft {
        let mut rng = seed.rng();
        let velocity = [rng.within(4.0), rng.within(4.0)];
        Craft { place: [0.0, 10.0], velocity, tilt: 0.0, spin: 0.0, resting: 0, rng }
    }

    fn observe(&self, craft: &Craft, inputs: &mut [f32]) {
        inputs.copy_from_slice(&craft.readings());
    }

    fn step(&self, craft: &mut Craft, outputs: &[f32]) -> Step {
        let (before, error) = (craft.promise(), craft.rng.within(1.0));
        let (nozzle, change, fuel) = match choice(outputs) {
            0 => ([0.0; 2], [0.0; 2], 0.0),
            1 => ([0.0, 0.37], [-0.048 - 0.012 * error, 0.0], 0.03),
            2 => ([0.0, -0.2], [craft.rng.within(0.09), 0.35 + 0.17 * error], 0.3),
            _ => ([0.0, 0.37], [0.048 + 0.012 * error, 0.0], 0.03),
        };
        craft.push(craft.arm(nozzle), craft.arm(change));
        craft.velocity[1] -= GRAVITY * TIME_STEP;
        for arm in FEET.map(|foot| craft.arm(foot)) {
            let depth = -craft.place[1] - arm[1];
            if depth >= 0.0 {
                // A damped spring that gives way under a hard landing, on slippery ground.
                let sinking = -craft.velocity[1] - craft.spin * arm[0];
                let sliding = craft.velocity[0] - craft.spin * arm[1];
                let support = (3.0 * depth + 0.1 * sinking).clamp(0.0, 0.22);
                let grip = 0.15 * support;
                craft.push(arm, [(-0.2 * sliding).clamp(-grip, grip), support]);
            }
        }
        craft.place = [0, 1].map(|axis| craft.place[axis] + craft.velocity[axis] * TIME_STEP);
        craft.tilt += craft.spin * TIME_STEP;

        let is_still = fuel == 0.0 && craft.velocity.iter().all(|speed| speed.abs() < 0.01);
        craft.resting = if is_still { craft.resting + 1 } else { 0 };
        if craft.place[0].abs() >= 10.0 || CORNERS.iter().any(|&corner| craft.touches(corner)) {
            Step::Done(-100.0)
        } else if craft.resting >= REST {
            Step::Done(100.0)
        } else {
            Step::Continue((craft.promise() - before - fuel).into())
        }
    }
}
