//! Balancing one or two poles on a cart, as in Stanley and Miikkulainen (2002).

mod cart;
mod hidden;
mod picture;
mod state;

pub use cart::Cart;
pub use hidden::HiddenPole;
use neatwork_core::{Controller, Evaluation, Frame, Seed, Spec, Stage, Tally, scripted};
use neatwork_math::Lanes;
use state::{ENDURANCE, INPUT_SCALE, START, VARIABLES};

use crate::{Baseline, Definition, Episodes, LaneStep, LaneTask};

pub(crate) const SINGLE: Definition = Definition {
    fitness: "Fitness is the number of steps before a pole falls or the cart leaves the track.",
    solution: "It is solved by lasting 100,000 steps.",
    baselines: &[(Baseline::Lqr, |task, _| Ok((Box::new(regulator()), task.arena()?)))],
    ..Definition::new(|_| Ok(Box::new(single_pole())))
};

pub(crate) const DOUBLE: Definition = Definition {
    classic_settings: "genome.bias_input = 0.5",
    arena: |_| Ok(Box::new(double_pole())),
    ..SINGLE
};

pub(crate) const HIDDEN: Definition = Definition {
    fitness: "Fitness is up to 0.1 for lasting 1,000 steps, and more the stiller the cart and \
        the long pole are in the last 100.",
    solution: "It is solved by a separate test: lasting 100,000 steps, and 1,000 from at least \
        200 of 625 other starts.",
    settings: "genome.recurrent = true",
    // Gaps in the paper are filled from Stanley's C++.
    classic_settings: "
        run.population = 1000
        compatibility.weight = 3.0
        breeding.threshold = 4.0
        breeding.survival = 0.4
        [genome]
        bias_input = 0.5
        add_link = 0.3
        add_node = 0.01
        weight_step = 1.8
        toggle_link = 0.1
        enable_link = 0.05",
    ..Definition::new(|_| Ok(Box::new(HiddenPole::new())))
};

/// One pole, with velocities. Fitness is the actions survived, and 100,000 solves it.
pub fn single_pole() -> Episodes {
    Episodes::in_lanes(Poles::<1>).named(&["x", "x speed", "angle", "spin"], &["push"])
}

/// Two poles, with velocities. Fitness is the actions survived, and 100,000 solves it.
pub fn double_pole() -> Episodes {
    Episodes::in_lanes(Poles::<2>).named(&VARIABLES, &["push"])
}

/// The linear-quadratic regulator for [`single_pole`] or [`double_pole`]: the textbook controller,
/// with unit costs on the state and the force, for the dynamics linearised at rest.
pub fn regulator() -> impl Controller {
    const ONE_POLE: &[f32] = &[0.2178, 0.2099, 0.7833, 0.7721];
    const TWO_POLES: &[f32] = &[-0.1641, -0.1715, -1.1679, -1.1919, 0.9898, 0.3208];
    scripted(1, |inputs, outputs| {
        let gains = if inputs.len() == ONE_POLE.len() { ONE_POLE } else { TWO_POLES };
        outputs[0] = 0.5 + gains.iter().zip(inputs).map(|(gain, input)| gain * input).sum::<f32>();
    })
}

/// The task behind [`single_pole`] and [`double_pole`], for `N` of 1 or 2. Its state is x, ẋ, and
/// then θ and θ̇ for each pole.
#[derive(Clone, Copy, Debug, Default)]
pub struct Poles<const N: usize>;

impl<const N: usize> LaneTask for Poles<N> {
    const VARIABLES: usize = 2 + 2 * N;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(Self::VARIABLES, 1, ENDURANCE).deterministic()
    }

    fn reset(&self, _: Seed, state: &mut [f32]) {
        state.copy_from_slice(&START[..Self::VARIABLES]);
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        for variable in 0..Self::VARIABLES {
            inputs[variable] = state[variable] * INPUT_SCALE[variable];
        }
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        Cart::<N>::act(state, outputs[0])
    }

    fn score(&self, _: &[f32], (): &(), tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward).solved_if(tally.reward >= ENDURANCE as f64)
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        Some(picture::stage(N, "positions and speeds"))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        picture::draw(state, frame);
    }
}
