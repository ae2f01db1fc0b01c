//! Evolution moves a car's sensors, where nothing else can help.

use crate::runs::common::{PRESETS, advance};
use neatwork::{
    TaskName,
    core::{Setup, Spec, Step, Task},
    prelude::*,
    tasks::{Episodes, OneLane, Race, Track},
};

/// A car that is parked on the first track's straight, and earns its front sensor's reading. The
/// walls are near on both sides and far ahead, and the network's outputs go unused.
struct Parked(OneLane<Race>);

impl Task for Parked {
    type State = <OneLane<Race> as Task>::State;

    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn reset(&self, seed: Seed) -> Self::State {
        self.0.reset(seed)
    }

    fn prepare(&self, state: &mut Self::State, setup: Setup<'_>) {
        self.0.prepare(state, setup);
    }

    fn observe(&self, state: &Self::State, inputs: &mut [f32]) {
        self.0.observe(state, inputs);
    }

    fn step(&self, state: &mut Self::State, _: &[f32]) -> Step {
        let mut inputs = [0.0; 8];
        self.observe(state, &mut inputs);
        Step::Done(inputs[2].into())
    }
}

fn parked() -> Episodes {
    Episodes::new(Parked(OneLane(Race::new(vec![Track::built_in(1).unwrap()]).unwrap())))
}

/// The race's own settings, with the sensors free or fixed.
fn neat<'a>(preset: Preset, are_free: bool) -> Neat<'a> {
    let mut settings = neatwork::Settings::new(preset, Some(TaskName::Race));
    (settings.task.name, settings.genome.evolve_body) = (None, are_free);
    Neat::new(8, 2).settings(settings).in_arena(&parked()).seed(1).max_evaluations(6000)
}

#[test]
fn released_sensors_turn_to_the_wall() {
    for preset in PRESETS {
        let fixed = neat(preset, false).run_in(&parked()).unwrap();
        assert!(fixed.fitness < 0.3 && fixed.champion.body() == [0.0; 12], "{preset:?}");
        for start in [neat(preset, true), neat(preset, true).start_from([fixed.genome])] {
            let Outcome { fitness, champion, .. } = start.run_in(&parked()).unwrap();
            let sideways = libm::sinf((30.0 * champion.body()[0]).to_radians()).abs();
            assert!(fitness > 0.8 && sideways > 0.7, "{preset:?}: {fitness}, {sideways}");
        }
    }
}

#[test]
fn a_saved_drivers_sensors_are_free_or_fixed_as_the_new_run_says() {
    for preset in PRESETS {
        for are_free in [false, true] {
            let earlier = neat(preset, !are_free).max_evaluations(300).run_in(&parked()).unwrap();
            let mut run =
                neat(preset, are_free).start_from([earlier.genome.clone()]).start().unwrap();
            advance(&mut run, 2, |net| net.activate(&[0.5; 8])[0]);
            let moved = run.ask().networks.iter().any(|net| net.body() != earlier.genome.body());
            assert_eq!(moved, are_free, "{preset:?}");
        }
    }
}
