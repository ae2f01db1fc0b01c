//! Tasks that need a memory.

use neatwork::{core::Rng, prelude::*};

use crate::script::command;

/// Pull one of two levers 100 times. One pays three times in four and the other once, and now and
/// then they swap. It sees its last choice and whether that paid, both as ±1.
pub struct Bandit;

pub struct Levers {
    is_right_better: bool,
    last: [f32; 2],
    rng: Rng,
}

impl Bandit {
    const BETTER_ODDS: f64 = 0.75;
    const SWAP_CHANCE: f64 = 0.03;

    /// Keeps a fading sum of the evidence for the right lever.
    pub fn script(inputs: &[f32], evidence: &mut f32) -> Vec<f32> {
        *evidence = 0.75 * *evidence + inputs[0] * inputs[1];
        vec![0.5 + *evidence]
    }
}

impl Task for Bandit {
    type State = Levers;

    fn spec(&self) -> Spec {
        Spec::new(2, 1, 100).with_memory()
    }

    fn reset(&self, seed: Seed) -> Levers {
        let mut rng = seed.rng();
        Levers { is_right_better: rng.chance(0.5), last: [0.0; 2], rng }
    }

    fn observe(&self, levers: &Levers, inputs: &mut [f32]) {
        inputs.copy_from_slice(&levers.last);
    }

    fn step(&self, levers: &mut Levers, outputs: &[f32]) -> Step {
        let pulls_right = outputs[0] > 0.5;
        let is_better = pulls_right == levers.is_right_better;
        let pays = levers.rng.chance(Self::BETTER_ODDS) == is_better;
        levers.last = [pulls_right, pays].map(|is_so| if is_so { 1.0 } else { -1.0 });
        levers.is_right_better ^= levers.rng.chance(Self::SWAP_CHANCE);
        Step::Continue(pays.into())
    }
}

/// Be carried along a line at random for 4 steps, and then walk home in 4. It sees only its last
/// move and whether it is free to walk. Each free step costs its distance from home.
pub struct Homing;

pub struct Trip {
    place: f32,
    last_move: f32,
    steps: u64,
    rng: Rng,
}

impl Homing {
    const LEG: u64 = 4;

    /// Adds up its moves.
    pub fn script(inputs: &[f32], place: &mut f32) -> Vec<f32> {
        *place += inputs[0];
        vec![0.5 - *place / 2.0]
    }
}

impl Task for Homing {
    type State = Trip;

    fn spec(&self) -> Spec {
        Spec::new(2, 1, 2 * Self::LEG).with_memory()
    }

    fn reset(&self, seed: Seed) -> Trip {
        Trip { place: 0.0, last_move: 0.0, steps: 0, rng: seed.rng() }
    }

    fn observe(&self, trip: &Trip, inputs: &mut [f32]) {
        inputs.copy_from_slice(&[trip.last_move, f32::from(trip.steps >= Self::LEG)]);
    }

    fn step(&self, trip: &mut Trip, outputs: &[f32]) -> Step {
        let is_carried = trip.steps < Self::LEG;
        trip.last_move = if is_carried { trip.rng.within(1.0) } else { command(outputs[0]) };
        trip.place += trip.last_move;
        trip.steps += 1;
        Step::Continue(if is_carried { 0.0 } else { (-trip.place.abs()).into() })
    }
}
