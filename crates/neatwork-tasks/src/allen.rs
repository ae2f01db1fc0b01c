//! Brooks's Allen: layers run side by side and their forces add, with no planner.

use neatwork_core::{Controller, Evaluation, Frame, Point, Rng, Seed, Spec, Step, Tally, Task};

use crate::{Episodes, LaneTask, OneLane, robot::direction};

/// Range readings round the robot. The first is straight ahead, and the angle rises from there.
pub type Ring = [f32; 12];

fn bearing(reading: usize) -> Point {
    direction(30.0 * reading as f32)
}

/// One behaviour. Ranges are in radii of the robot, and forces are in its own frame.
pub trait Layer: Send {
    /// Where this layer wants to go.
    fn force(&mut self, ring: &Ring) -> Point;

    /// Whether it forbids moving ahead.
    fn halts(&self, _ring: &Ring) -> bool {
        false
    }
}

/// Is repelled by each reading, by the inverse square, and halts before a collision.
#[derive(Clone, Copy, Debug)]
pub struct Avoid;

impl Layer for Avoid {
    fn force(&mut self, ring: &Ring) -> Point {
        [0, 1].map(|axis| {
            ring.iter()
                .enumerate()
                .map(|(reading, range)| -bearing(reading)[axis] / (range * range))
                .sum()
        })
    }

    fn halts(&self, ring: &Ring) -> bool {
        [ring[11], ring[0], ring[1]].into_iter().any(|range| range < 1.5)
    }
}

/// Keeps going, and now and then swerves to a random heading.
#[derive(Clone, Debug)]
pub struct Wander {
    rng: Rng,
    swerve: f32,
}

impl Wander {
    /// A layer with its own random stream.
    pub fn new(seed: Seed) -> Self {
        Self { rng: seed.rng(), swerve: 0.0 }
    }
}

impl Layer for Wander {
    fn force(&mut self, _: &Ring) -> Point {
        self.swerve = if self.rng.chance(0.03) { self.rng.within(60.0) } else { 0.6 * self.swerve };
        direction(self.swerve)
    }
}

/// Presses on to distant places, for as long as the way ahead is open.
#[derive(Clone, Copy, Debug)]
pub struct Explore;

impl Layer for Explore {
    fn force(&mut self, ring: &Ring) -> Point {
        [if ring[0] > 4.0 { 4.0 } else { 0.0 }, 0.0]
    }
}

/// How a robot takes its commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chassis {
    /// A move and a turn, as the vacuum does.
    Direct,
    /// Changes to its turn rate and its speed, as the maze robot does.
    Inertial,
}

/// A controller made of layers. To switch one off, leave it out.
pub struct Allen {
    chassis: Chassis,
    layers: Vec<Box<dyn Layer>>,
    /// The turn rate and speed that its commands have added up to.
    rates: [f32; 2],
    outputs: [f32; 2],
}

impl std::fmt::Debug for Allen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Allen")
            .field("chassis", &self.chassis)
            .field("rates", &self.rates)
            .finish_non_exhaustive()
    }
}

impl Allen {
    /// A controller with no layers, which stands still.
    pub fn new(chassis: Chassis) -> Self {
        Self { chassis, layers: Vec::new(), rates: [0.0; 2], outputs: [0.5; 2] }
    }

    /// Avoid, wander and explore.
    pub fn complete(chassis: Chassis, seed: Seed) -> Self {
        Self::new(chassis).with(Avoid).with(Wander::new(seed)).with(Explore)
    }

    /// Adds a layer.
    #[must_use]
    pub fn with(mut self, layer: impl Layer + 'static) -> Self {
        self.layers.push(Box::new(layer));
        self
    }
}

impl Controller for Allen {
    fn reset(&mut self) {
        self.rates = [0.0; 2];
    }

    fn fits(&self, inputs: usize, outputs: usize) -> bool {
        (inputs, outputs) == (Ring::default().len(), 2)
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        let ring: Ring = std::array::from_fn(|reading| inputs[reading]);
        let add = |[x, y]: Point, [dx, dy]: Point| [x + dx, y + dy];
        let [ahead, aside] =
            self.layers.iter_mut().map(|layer| layer.force(&ring)).fold([0.0; 2], add);
        let halts = self.layers.iter().any(|layer| layer.halts(&ring));
        let angle = libm::atan2f(aside, ahead).to_degrees();
        // A halted robot keeps turning, so that it comes free.
        let (angle, speed) = if halts {
            (30f32.copysign(angle), 0.0)
        } else {
            (angle, (1.5 * ahead).clamp(0.0, 1.0))
        };
        self.outputs = match self.chassis {
            Chassis::Direct => [0.5 + speed / 2.0, 0.5 + (angle / 60.0).clamp(-0.5, 0.5)],
            Chassis::Inertial => {
                let wanted = [(angle / 4.0).clamp(-3.0, 3.0), 1.5 * speed];
                let changes = [0, 1].map(|rate| (wanted[rate] - self.rates[rate]).clamp(-0.5, 0.5));
                self.rates = add(self.rates, changes);
                changes.map(|change| change + 0.5)
            }
        };
        &self.outputs
    }
}

/// A robot's task in which ranges can be taken. Its state starts with x, y and a heading in degrees.
pub trait Ranging: LaneTask {
    /// The distance from a point to the first obstacle along a unit vector, in radii of the robot.
    fn clearance(&self, point: Point, direction: Point) -> f32;

    /// The task with a [`Ring`] in place of its own inputs, for [`Allen`].
    fn with_ring(self) -> Episodes
    where
        Self: Sized + Send + Sync + 'static,
    {
        Episodes::new(Ringed(OneLane(self)))
    }
}

struct Ringed<T>(OneLane<T>);

impl<T: Ranging> Task for Ringed<T> {
    type State = <OneLane<T> as Task>::State;

    fn spec(&self) -> Spec {
        Spec::new(Ring::default().len(), 2, self.0.spec().max_steps)
    }

    fn reset(&self, seed: Seed) -> Self::State {
        self.0.reset(seed)
    }

    fn observe(&self, (state, ..): &Self::State, inputs: &mut [f32]) {
        for (reading, input) in inputs.iter_mut().enumerate() {
            *input = self
                .0
                .0
                .clearance([state[0], state[1]], direction(state[2] + 30.0 * reading as f32));
        }
    }

    fn step(&self, state: &mut Self::State, outputs: &[f32]) -> Step {
        self.0.step(state, outputs)
    }

    fn score(&self, state: &Self::State, tally: Tally) -> Evaluation {
        self.0.score(state, tally)
    }

    fn draw(&self, state: &Self::State, frame: &mut Frame) {
        self.0.draw(state, frame);
    }
}
