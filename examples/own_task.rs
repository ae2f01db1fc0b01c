//! One task written three ways, and the speed of each: a closure, a `Task` and a `LaneTask`.
//! A hovering craft must hold its position against a steady wind that it cannot sense.

use std::time::Instant;

use neatwork::{
    core::play,
    math::Lanes,
    prelude::*,
    tasks::{LaneStep, LaneTask, Rules, trials},
};

const SPEC: Spec = Spec::new(2, 1, 300);
const EPISODES: usize = 4;

/// Position, speed and wind.
fn start(seed: Seed) -> [f32; 3] {
    let mut rng = seed.rng();
    [rng.within(1.0), 0.0, rng.within(0.5)]
}

/// The physics, for one `f32` or for many lanes. Returns the reward.
#[inline(always)]
fn fly<L: Lanes>(state: &mut [L], thrust: L) -> L {
    let drag = state[1] * state[1].abs();
    state[1] = state[1] + (thrust * 2.0 - 1.0 + state[2] - drag) * 0.05;
    state[0] = state[0] + state[1] * 0.05;
    -state[0].abs() + 1.0
}

/// The small step: one episode at a time.
struct Hover;

impl Task for Hover {
    type State = [f32; 3];

    fn spec(&self) -> Spec {
        SPEC
    }

    fn reset(&self, seed: Seed) -> [f32; 3] {
        start(seed)
    }

    fn observe(&self, state: &[f32; 3], inputs: &mut [f32]) {
        inputs.copy_from_slice(&state[..2]);
    }

    fn step(&self, state: &mut [f32; 3], outputs: &[f32]) -> Step {
        let reward = fly(state, outputs[0]).into();
        if state[0].abs() <= 2.0 { Step::Continue(reward) } else { Step::Done(reward) }
    }
}

/// The further step: the physics runs in lanes too, and `if` becomes a mask.
struct HoverInLanes;

impl LaneTask for HoverInLanes {
    const VARIABLES: usize = 3;
    type Notes = ();

    fn spec(&self) -> Spec {
        SPEC
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) {
        state.copy_from_slice(&start(seed));
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        inputs.copy_from_slice(&state[..2]);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let reward = fly(state, outputs[0]);
        LaneStep { reward, done: !state[0].within(2.0) }
    }
}

type Way<'a> = &'a dyn Fn(Neat) -> Result<Outcome, neatwork::Error>;

fn main() -> Result<(), neatwork::Error> {
    let (scalar, lanes) =
        (Episodes::new(Hover).count(EPISODES), Episodes::in_lanes(HoverInLanes).count(EPISODES));
    let closure = |net: &mut Network, trial: Trial| {
        Evaluation::mean(
            (0..EPISODES as u64)
                .map(|episode| play(&Hover, net, trial.shared_seed.derive(episode))),
        )
    };
    let ways: [(&str, Way); 3] = [
        ("closure", &|neat| neat.run_seeded(closure)),
        ("Task", &|neat| neat.run_in(&scalar)),
        ("LaneTask", &|neat| neat.run_in(&lanes)),
    ];
    let mut slowest = None;
    for (name, run) in ways {
        let started = Instant::now();
        let outcome =
            run(Neat::fitting(&scalar).seed(1).population(128).max_generations(100).threads(1))?;
        let time = started.elapsed().as_secs_f64() / outcome.steps as f64;
        let fresh = trials(&scalar, &outcome.champion, 100, Seed(0), Rules::default());
        let speed = *slowest.get_or_insert(time) / time;
        println!(
            "{name:9}{:5.1} ns an action, {speed:4.1} times the closure; fitness {:.0} ± {:.0}",
            time * 1e9,
            fresh.fitness,
            fresh.sd
        );
    }
    Ok(())
}
