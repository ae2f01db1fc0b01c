//! Episodes whose networks run in lanes, and whose physics runs one episode at a time.

use neatwork_core::{Evaluation, Seed, Setup, Spec, Tally, Task};
use neatwork_math::Lanes;
use neatwork_net::{Memory, Wiring};

use crate::world::{LANES, LaneSet, World, locate};

/// One episode of some task for each lane.
pub(crate) trait Games {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>);
    fn observe(&self, lane: usize, inputs: &mut [f32]);
    /// Says whether the episode goes on.
    fn step(&mut self, lane: usize, outputs: &[f32]) -> bool;
    fn shift(&mut self, from: usize, to: usize);
    fn score(&mut self, lane: usize) -> Evaluation;
}

pub(crate) struct ScalarGames<'a, T: Task> {
    task: &'a T,
    episodes: Vec<Option<(T::State, Tally)>>,
}

impl<'a, T: Task> ScalarGames<'a, T> {
    pub fn new(task: &'a T) -> Self {
        Self { task, episodes: (0..LANES).map(|_| None).collect() }
    }
}

impl<T: Task> Games for ScalarGames<'_, T> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>) {
        let (state, _) = self.episodes[lane].insert((self.task.reset(seed), Tally::default()));
        self.task.prepare(state, setup);
    }

    fn observe(&self, lane: usize, inputs: &mut [f32]) {
        if let Some((state, _)) = &self.episodes[lane] {
            self.task.observe(state, inputs);
        }
    }

    fn step(&mut self, lane: usize, outputs: &[f32]) -> bool {
        let episode = self.episodes[lane].as_mut();
        episode.is_some_and(|(state, tally)| tally.count(self.task.step(state, outputs)))
    }

    fn shift(&mut self, from: usize, to: usize) {
        self.episodes.swap(from, to);
    }

    fn score(&mut self, lane: usize) -> Evaluation {
        let (state, tally) = self.episodes[lane].take().expect("only a lane that began is scored");
        self.task.score(&state, tally)
    }
}

pub(crate) struct ScalarWorld<'a> {
    games: &'a mut dyn Games,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl<'a> ScalarWorld<'a> {
    pub fn new(games: &'a mut dyn Games, spec: &Spec) -> Self {
        Self { games, inputs: vec![0.0; spec.inputs], outputs: vec![0.0; spec.outputs] }
    }
}

impl<L: Lanes> World<L> for ScalarWorld<'_> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>) {
        self.games.begin(lane, seed, setup);
    }

    fn observe(&mut self, active: LaneSet, inputs: &mut [L]) {
        for lane in active.iter() {
            let (block, place) = locate::<L>(lane);
            self.games.observe(lane, &mut self.inputs);
            for (all, own) in inputs[block * self.inputs.len()..].iter_mut().zip(&mut self.inputs) {
                // An input that the task skips must not show another lane's value.
                all.lanes_mut()[place] = std::mem::take(own);
            }
        }
    }

    fn step(&mut self, active: LaneSet, outputs: &[L]) -> LaneSet {
        let mut ended = LaneSet::EMPTY;
        for lane in active.iter() {
            let (block, place) = locate::<L>(lane);
            for (all, own) in outputs[block * self.outputs.len()..].iter().zip(&mut self.outputs) {
                *own = all.lanes()[place];
            }
            if !self.games.step(lane, &self.outputs) {
                ended.insert(lane);
            }
        }
        ended
    }

    fn shift(&mut self, from: usize, to: usize) {
        self.games.shift(from, to);
    }

    fn play_alone(
        &mut self,
        lane: usize,
        (wiring, mut memory): (Wiring, Memory),
        most: u64,
    ) -> u64 {
        let ends = |_: &u64| {
            self.games.observe(lane, &mut self.inputs);
            let outputs = wiring.activate_one(&mut memory, &self.inputs);
            self.inputs.fill(0.0);
            !self.games.step(lane, outputs)
        };
        (1..=most).find(ends).unwrap_or(most)
    }

    fn score(&mut self, lane: usize, _steps: u64) -> Evaluation {
        self.games.score(lane)
    }
}
