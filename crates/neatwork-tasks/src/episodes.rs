//! The arena of an episodic task.

use neatwork_core::{
    Controller, Evaluation, Exhibit, Picture, Replay, Seed, Spec, Task, play, record,
};
use neatwork_math::{Kernel, Lanes, Simd};
use neatwork_net::{Names, Network};

use crate::{
    Arena, Entrants, LaneTask, OneLane, Rules,
    arena::one_by_one,
    player::{Schedule, episode_seed, play_all},
    world::{LaneWorld, ScalarWorld},
};

/// Scores a controller by the mean of one or more episodes of a task.
pub struct Episodes {
    game: Box<dyn Game>,
    count: usize,
    names: Names,
}

impl Episodes {
    /// An arena whose networks run in lanes, and whose physics runs one episode at a time.
    pub fn new(task: impl Task + Send + Sync + 'static) -> Self {
        Self { game: Box::new(Scalar(task)), count: 1, names: Names::default() }
    }

    /// An arena whose networks and physics both run in lanes.
    pub fn in_lanes(task: impl LaneTask + Send + Sync + 'static) -> Self {
        Self { game: Box::new(OneLane(task)), count: 1, names: Names::default() }
    }

    /// Plays this many episodes for each score, and at least one.
    #[must_use]
    pub fn count(self, episodes: usize) -> Self {
        Self { count: episodes.max(1), ..self }
    }

    /// Labels the inputs and outputs, for the champion's file and its picture.
    #[must_use]
    pub fn named(self, inputs: &[&str], outputs: &[&str]) -> Self {
        Self { names: Names::new(inputs, outputs), ..self }
    }
}

impl Arena for Episodes {
    fn spec(&self) -> Spec {
        self.game.spec()
    }

    fn score(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation {
        let seeds = (0..self.count).map(|episode| episode_seed(seed, episode));
        Evaluation::mean(seeds.map(|seed| self.game.play(controller, seed, rules.max_steps)))
    }

    fn score_all(&self, entrants: &mut dyn Entrants, rules: Rules) {
        let mut spec = self.spec();
        spec.max_steps = spec.max_steps.min(rules.max_steps);
        if rules.simd == Simd::Off || spec.max_steps == 0 {
            return one_by_one(self, entrants, rules);
        }
        self.game.play_all(Schedule::new(entrants, self.count), spec, rules.simd);
    }

    fn exhibits(&self, network: &Network, seed: Seed, rules: Rules) -> Vec<Exhibit> {
        let replay = self.game.record(&mut network.clone(), seed, rules.max_steps);
        let steps = replay.frames.last().map_or(0, |frame| frame.step);
        let is_cut = replay.stage.as_ref().is_some_and(|stage| steps == stage.steps)
            && steps < self.spec().max_steps;
        let caption = if is_cut {
            format!("The first {steps} steps of an episode.")
        } else {
            format!("An episode of {steps} steps.")
        };
        vec![Exhibit { title: "Replay".into(), caption, picture: Picture::Replay(replay) }]
    }

    fn names(&self) -> Names {
        self.names.clone()
    }
}

/// Either kind of task, with its types erased.
trait Game: Send + Sync {
    fn spec(&self) -> Spec;
    fn play(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Evaluation;
    fn record(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Replay;
    fn play_all(&self, schedule: Schedule<'_>, spec: Spec, simd: Simd);
}

struct Scalar<T>(T);

struct PlayAll<'a, 'b, G>(&'a G, Schedule<'b>, Spec);

impl<T: Task + Send + Sync> Game for Scalar<T> {
    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn play(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Evaluation {
        play(&self.0, controller, seed, max_steps)
    }

    fn record(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Replay {
        record(&self.0, controller, seed, max_steps)
    }

    fn play_all(&self, schedule: Schedule<'_>, spec: Spec, simd: Simd) {
        simd.run(PlayAll(self, schedule, spec));
    }
}

impl<T: Task> Kernel for PlayAll<'_, '_, Scalar<T>> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(Scalar(task), schedule, spec) = self;
        play_all(zero, ScalarWorld::new(task, L::WIDTH), schedule, spec);
    }
}

impl<T: LaneTask + Send + Sync> Game for OneLane<T> {
    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn play(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Evaluation {
        play(self, controller, seed, max_steps)
    }

    fn record(&self, controller: &mut dyn Controller, seed: Seed, max_steps: u64) -> Replay {
        record(self, controller, seed, max_steps)
    }

    fn play_all(&self, schedule: Schedule<'_>, spec: Spec, simd: Simd) {
        simd.run(PlayAll(self, schedule, spec));
    }
}

impl<T: LaneTask> Kernel for PlayAll<'_, '_, OneLane<T>> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(OneLane(task), schedule, spec) = self;
        play_all(zero, LaneWorld::new(task, zero), schedule, spec);
    }
}
