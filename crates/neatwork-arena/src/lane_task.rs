//! Tasks whose physics is written once, for any number of lanes.

use std::ops::{Index, IndexMut};

use neatwork_core::{Evaluation, Exhibit, Frame, Seed, Setup, Spec, Stage, Step, Tally, Task};
use neatwork_math::Lanes;

/// Every lane's reward for an action, and the lanes whose episode has ended.
#[derive(Clone, Copy, Debug)]
pub struct LaneStep<L: Lanes> {
    /// The rewards, which are summed as `f32`.
    pub reward: L,
    /// Where the episode has ended.
    pub done: L::Mask,
}

/// One lane of a state, indexed like a slice of `f32`.
#[derive(Debug)]
pub struct LaneState<'a, L> {
    pub(crate) state: &'a mut [L],
    pub(crate) lane: usize,
}

impl<'a> LaneState<'a, f32> {
    /// The state of a single episode, such as [`LaneTask::prepare`] is given.
    #[inline(always)]
    pub fn single(state: &'a mut [f32]) -> Self {
        Self { state, lane: 0 }
    }
}

impl<'a, L: Lanes> LaneState<'a, L> {
    /// One of a state's lanes, for a loop of your own. Indexing panics if there is no such lane.
    #[inline(always)]
    pub fn of(state: &'a mut [L], lane: usize) -> Self {
        Self { state, lane }
    }

    /// 0 in every lane, for work on one episode that has lanes of its own, such as many walls.
    #[inline(always)]
    pub fn zero(&self) -> L {
        self.state[0].splat(0.0)
    }
}

impl<L: Lanes> Index<usize> for LaneState<'_, L> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, variable: usize) -> &f32 {
        &self.state[variable].lanes()[self.lane]
    }
}

impl<L: Lanes> IndexMut<usize> for LaneState<'_, L> {
    #[inline(always)]
    fn index_mut(&mut self, variable: usize) -> &mut f32 {
        &mut self.state[variable].lanes_mut()[self.lane]
    }
}

/// A [`Task`] whose state is a fixed list of numbers, so that many episodes step at once.
///
/// Mark the generic methods, and any generic function that they call, `#[inline(always)]`.
pub trait LaneTask {
    /// How many numbers make up the state.
    const VARIABLES: usize = panic!("a LaneTask needs VARIABLES, or a `variables` method");
    /// Whatever else an episode keeps, such as a random stream or a map; often `()`.
    type Notes;

    /// Write this in place of [`LaneTask::VARIABLES`] if their number depends on the task's options.
    #[inline(always)]
    fn variables(&self) -> usize {
        Self::VARIABLES
    }

    /// Its shape.
    fn spec(&self) -> Spec;

    /// Fills in the start of an episode, over zeros. Take any randomness from `seed`.
    fn reset(&self, seed: Seed, state: &mut [f32]) -> Self::Notes;

    /// Fits an episode that was just reset to a variant or a body, if the task has them.
    fn prepare(&self, _state: &mut [f32], _notes: &mut Self::Notes, _setup: Setup<'_>) {}

    /// Fills in every input of the controllers.
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]);

    /// Acts on the controllers' outputs.
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L>;

    /// Runs for one episode at a time after each action, for work that does
    /// not fit lanes.
    #[inline(always)]
    fn follow<L: Lanes>(&self, _state: LaneState<'_, L>, _notes: &mut Self::Notes) {}

    /// Scores a finished episode: by default, the sum of its rewards.
    fn score(&self, _state: &[f32], _notes: &Self::Notes, tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward)
    }

    /// The view and the scenery of a replay, if the task draws itself.
    fn stage(&self, _variant: usize) -> Option<Stage> {
        None
    }

    /// Adds the scenery that differs between episodes, such as random ground, once the frames are drawn.
    fn scenery(&self, _frames: &[Frame], _notes: &Self::Notes, _stage: &mut Stage) {}

    /// Draws the things that move, and may say how things stand in [`Frame::status`].
    fn draw(&self, _state: &[f32], _notes: &Self::Notes, _frame: &mut Frame) {}

    /// Further pictures for a report, such as of a controller's body.
    fn portray(&self, _body: &[f32]) -> Vec<Exhibit> {
        Vec::new()
    }
}

/// A [`LaneTask`] as an ordinary [`Task`].
#[derive(Clone, Copy, Debug)]
pub struct OneLane<T>(pub T);

impl<T: LaneTask> Task for OneLane<T> {
    /// The variables, the notes and the sum of the rewards.
    type State = (Vec<f32>, T::Notes, f32);

    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn reset(&self, seed: Seed) -> Self::State {
        let mut state = vec![0.0; self.0.variables()];
        let notes = self.0.reset(seed, &mut state);
        (state, notes, 0.0)
    }

    fn prepare(&self, (state, notes, _): &mut Self::State, setup: Setup<'_>) {
        self.0.prepare(state, notes, setup);
    }

    fn observe(&self, (state, ..): &Self::State, inputs: &mut [f32]) {
        self.0.observe(state, inputs);
    }

    fn step(&self, (state, notes, total): &mut Self::State, outputs: &[f32]) -> Step {
        let LaneStep { reward, done } = self.0.step(state, outputs);
        *total += reward;
        self.0.follow(LaneState::single(state), notes);
        if done { Step::Done(reward.into()) } else { Step::Continue(reward.into()) }
    }

    fn score(&self, (state, notes, total): &Self::State, tally: Tally) -> Evaluation {
        self.0.score(state, notes, Tally { reward: (*total).into(), ..tally })
    }

    fn portray(&self, body: &[f32]) -> Vec<Exhibit> {
        self.0.portray(body)
    }

    fn stage(&self, variant: usize) -> Option<Stage> {
        self.0.stage(variant)
    }

    fn scenery(&self, frames: &[Frame], (_, notes, _): &Self::State, stage: &mut Stage) {
        self.0.scenery(frames, notes, stage);
    }

    fn draw(&self, (state, notes, _): &Self::State, frame: &mut Frame) {
        self.0.draw(state, notes, frame);
    }
}
