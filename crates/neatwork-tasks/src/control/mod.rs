//! Classic control from random starts: four tasks as Gymnasium defines them, and EvoJAX's swing-up.
//! Networks see raw observations, in the source's order.

mod acrobot;
mod cart_pole;
mod mountain_car;
mod pendulum;
mod picture;
mod swing_up;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

pub use acrobot::Acrobot;
pub use cart_pole::CartPole;
pub use mountain_car::MountainCar;
use neatwork_math::{Lanes, round};
pub use pendulum::Pendulum;
pub use swing_up::SwingUp;

use crate::Definition;

// The targets are the mean rewards at which Gymnasium calls its tasks solved.
pub(crate) const CART_POLE: Definition = Definition {
    fitness: "Fitness is the number of steps before the pole tips or the cart leaves the track, \
        so 500 is perfect.",
    settings: "goal.target = 475.0",
    ..Definition::new(|_| Ok(Box::new(CartPole.arena())))
};

pub(crate) const ACROBOT: Definition = Definition {
    fitness: "Fitness is minus the number of steps before the tip swings high enough, so nearer \
        0 is better.",
    settings: "goal.target = -100.0",
    ..Definition::new(|_| Ok(Box::new(Acrobot.arena())))
};

pub(crate) const MOUNTAIN_CAR: Definition = Definition {
    fitness: "Fitness is 100 for reaching the goal, less a cost for the force used.",
    settings: "goal.target = 90.0",
    ..Definition::new(|_| Ok(Box::new(MountainCar.arena())))
};

pub(crate) const PENDULUM: Definition = Definition {
    fitness: "Fitness is minus a cost for tilt, spin and torque over 200 steps, so nearer 0 is \
        better. Much depends on where an episode starts.",
    is_open_ended: true,
    budget: Some(50_000),
    ..Definition::new(|_| Ok(Box::new(Pendulum.arena())))
};

pub(crate) const SWING_UP: Definition = Definition {
    fitness: "Fitness is up to 1 for each of 1,000 steps, by how upright the pole is and how \
        near the middle the cart.",
    is_open_ended: true,
    budget: Some(200_000),
    ..Definition::new(|_| Ok(Box::new(SwingUp::Easy.arena())))
};

pub(crate) const SWING_UP_HARD: Definition =
    Definition { arena: |_| Ok(Box::new(SwingUp::Hard.arena())), ..SWING_UP };

/// An output from 0 to 1 as a command from −1 to 1.
#[inline(always)]
fn command<L: Lanes>(output: L) -> L {
    held(output * 2.0 - 1.0, 1.0)
}

/// `value`, held within ±`limit`.
#[inline(always)]
fn held<L: Lanes>(value: L, limit: f32) -> L {
    value.at_least(-limit).at_most(limit)
}

/// The same angle, from −π to π.
#[inline(always)]
fn wrapped<L: Lanes>(angle: L) -> L {
    angle - round(angle / TAU) * TAU
}
