//! Continuous control: under noise, nonlinear, with a sparse reward, and among irrelevant inputs.

use std::f32::consts::PI;

use neatwork::{
    core::Rng,
    math::{cos, sin},
    prelude::*,
};

use crate::script::command;

/// Land a rocket from about 100 m in gusts, by noisy readings of its height and speed. Landing
/// earns 100, less 5 for each m/s of impact, and a second of full thrust costs 1.
pub struct Lander;

pub struct Descent {
    height: f32,
    speed: f32,
    reading_errors: [f32; 2],
    rng: Rng,
}

impl Lander {
    const GRAVITY: f32 = 9.8;
    const THRUST: f32 = 16.0;
    const GUST: f32 = 3.0;
    const SENSOR_NOISE: [f32; 2] = [1.0, 0.5];
    const TIME_STEP: f32 = 0.2;
    const PRIZE: f32 = 100.0;
    const IMPACT_COST: f32 = 5.0;

    /// Sinks at a speed that falls with the height.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let wanted_speed = -0.5 - 0.3 * inputs[0];
        vec![Self::GRAVITY / Self::THRUST + 0.25 * (wanted_speed - inputs[1])]
    }
}

impl Task for Lander {
    type State = Descent;

    fn spec(&self) -> Spec {
        Spec::new(2, 1, 100)
    }

    fn reset(&self, seed: Seed) -> Descent {
        let mut rng = seed.rng();
        let (height, speed) = (100.0 + rng.within(30.0), -10.0 + rng.within(10.0));
        Descent { height, speed, reading_errors: [0.0; 2], rng }
    }

    fn observe(&self, state: &Descent, inputs: &mut [f32]) {
        inputs[0] = state.height + state.reading_errors[0];
        inputs[1] = state.speed + state.reading_errors[1];
    }

    fn step(&self, state: &mut Descent, outputs: &[f32]) -> Step {
        let throttle = outputs[0].clamp(0.0, 1.0);
        let gust = Self::GUST * state.rng.normal();
        state.speed += (throttle * Self::THRUST - Self::GRAVITY + gust) * Self::TIME_STEP;
        state.height += state.speed * Self::TIME_STEP;
        state.reading_errors = Self::SENSOR_NOISE.map(|noise| noise * state.rng.normal());
        if state.height <= 0.0 {
            return Step::Done((Self::PRIZE + Self::IMPACT_COST * state.speed).into());
        }
        Step::Continue((-throttle * Self::TIME_STEP).into())
    }
}

/// Bring the tip of a two-link arm to a target, by setting its joints' speeds. It sees the
/// direction of each link and the way to the target. Each step costs the distance left.
pub struct Arm;

pub struct Pose {
    /// Of each link from the x axis.
    angles: [f32; 2],
    target: [f32; 2],
}

impl Pose {
    fn tip([upper, lower]: [f32; 2]) -> [f32; 2] {
        [(cos(upper) + cos(lower)) / 2.0, (sin(upper) + sin(lower)) / 2.0]
    }

    fn way_to_target(&self) -> [f32; 2] {
        let [x, y] = Self::tip(self.angles);
        [self.target[0] - x, self.target[1] - y]
    }
}

impl Arm {
    const MAX_TURN: f32 = 0.25;
    /// Starts and targets are poses within the spread of these angles.
    const HOME: [f32; 2] = [0.0, PI / 2.0];
    const SPREAD: f32 = 1.5;

    /// Follows the gradient of the distance.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let turn = |link: &[f32]| 0.5 + 4.0 * (link[0] * inputs[5] - link[1] * inputs[4]);
        inputs[..4].chunks(2).map(turn).collect()
    }
}

impl Task for Arm {
    type State = Pose;

    fn spec(&self) -> Spec {
        Spec::new(6, 2, 30)
    }

    fn reset(&self, seed: Seed) -> Pose {
        let mut rng = seed.rng();
        let mut angles = || Self::HOME.map(|angle| angle + rng.within(Self::SPREAD));
        Pose { angles: angles(), target: Pose::tip(angles()) }
    }

    fn observe(&self, pose: &Pose, inputs: &mut [f32]) {
        let ([upper, lower], [x, y]) = (pose.angles, pose.way_to_target());
        inputs.copy_from_slice(&[cos(upper), sin(upper), cos(lower), sin(lower), x, y]);
    }

    fn step(&self, pose: &mut Pose, outputs: &[f32]) -> Step {
        for (angle, &output) in pose.angles.iter_mut().zip(outputs) {
            *angle += Self::MAX_TURN * command(output);
        }
        let [x, y] = pose.way_to_target();
        Step::Continue(-f64::from(x * x + y * y).sqrt())
    }
}

/// Bring a drifting boat to rest at its berth. That earns 100, and nothing else earns anything.
pub struct Dock;

impl Dock {
    const DRAG: f32 = 0.5;
    const TIME_STEP: f32 = 0.2;
    /// Of each coordinate and each speed.
    const TOLERANCE: f32 = 0.25;
    const PRIZE: f64 = 100.0;

    /// A spring and a damper.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        (0..2).map(|axis| 0.5 - inputs[axis] - inputs[2 + axis]).collect()
    }
}

impl Task for Dock {
    /// The position and then the velocity.
    type State = [f32; 4];

    fn spec(&self) -> Spec {
        Spec::new(4, 2, 50)
    }

    fn reset(&self, seed: Seed) -> [f32; 4] {
        let mut rng = seed.rng();
        let bearing = rng.within(PI);
        [cos(bearing), sin(bearing), rng.within(0.3), rng.within(0.3)]
    }

    fn observe(&self, state: &[f32; 4], inputs: &mut [f32]) {
        inputs.copy_from_slice(state);
    }

    fn step(&self, state: &mut [f32; 4], outputs: &[f32]) -> Step {
        for axis in 0..2 {
            let force = command(outputs[axis]) - Self::DRAG * state[2 + axis];
            state[2 + axis] += force * Self::TIME_STEP;
            state[axis] += state[2 + axis] * Self::TIME_STEP;
        }
        let is_docked = state.iter().all(|value| value.abs() < Self::TOLERANCE);
        if is_docked { Step::Done(Self::PRIZE) } else { Step::Continue(0.0) }
    }
}

/// Keep a ball at the middle of a beam by tilting it. Three inputs are the ball's place and speed
/// and the tilt, and the other 21 are noise. Each step earns up to 1, until the ball falls off.
pub struct Beam;

pub struct Balance {
    place: f32,
    speed: f32,
    tilt: f32,
    noise_seed: Seed,
}

impl Beam {
    /// The acceleration of a rolling ball for each radian of tilt.
    const ROLL: f32 = 7.0;
    const MAX_TILT: f32 = 0.5;
    const TIME_STEP: f32 = 0.1;

    /// Linear feedback from the three inputs that matter.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        vec![0.5 - inputs[0] - inputs[1] - 3.0 * inputs[2]]
    }
}

impl Task for Beam {
    type State = Balance;

    fn spec(&self) -> Spec {
        Spec::new(24, 1, 60)
    }

    fn reset(&self, seed: Seed) -> Balance {
        let mut rng = seed.rng();
        let (place, speed) = (rng.within(0.6), rng.within(0.4));
        Balance { place, speed, tilt: 0.0, noise_seed: seed.derive(0) }
    }

    fn observe(&self, state: &Balance, inputs: &mut [f32]) {
        let mut rng = state.noise_seed.rng();
        inputs.fill_with(|| rng.within(1.0));
        inputs[..3].copy_from_slice(&[state.place, state.speed, state.tilt]);
    }

    fn step(&self, state: &mut Balance, outputs: &[f32]) -> Step {
        state.tilt += command(outputs[0]) * Self::TIME_STEP;
        state.tilt = state.tilt.clamp(-Self::MAX_TILT, Self::MAX_TILT);
        state.speed += Self::ROLL * state.tilt * Self::TIME_STEP;
        state.place += state.speed * Self::TIME_STEP;
        state.noise_seed = state.noise_seed.derive(0);
        let margin = 1.0 - state.place.abs();
        if margin < 0.0 { Step::Done(0.0) } else { Step::Continue(margin.into()) }
    }
}
