//! Tasks that are played one action at a time.

use alloc::vec;

use crate::{Controller, Evaluation, Frame, Seed, Stage};

/// The shape of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// Values in an observation.
    pub inputs: usize,
    /// Values in an action.
    pub outputs: usize,
    /// The most actions in an episode.
    pub max_steps: u64,
    /// Whether observations leave out something that a controller must remember.
    pub needs_memory: bool,
    /// Whether episodes are known to ignore their seed, which spares a search from finding out.
    pub deterministic: bool,
}

impl Spec {
    /// A task that needs no memory.
    pub const fn new(inputs: usize, outputs: usize, max_steps: u64) -> Self {
        Self { inputs, outputs, max_steps, needs_memory: false, deterministic: false }
    }

    /// The same task, for controllers that remember.
    #[must_use]
    pub const fn with_memory(self) -> Self {
        Self { needs_memory: true, ..self }
    }

    /// The same task, with the promise that its episodes ignore their seed.
    #[must_use]
    pub const fn deterministic(self) -> Self {
        Self { deterministic: true, ..self }
    }
}

/// The reward for an action, and whether the episode goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// It goes on.
    Continue(f64),
    /// It has ended.
    Done(f64),
}

/// The totals of an episode.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// The sum of the rewards.
    pub reward: f64,
    /// The actions taken.
    pub steps: u64,
}

impl Tally {
    /// Counts an action, and says whether the episode goes on.
    #[inline]
    pub fn count(&mut self, step: Step) -> bool {
        let (Step::Continue(reward) | Step::Done(reward)) = step;
        self.reward += reward;
        self.steps += 1;
        matches!(step, Step::Continue(_))
    }
}

/// The rules of an episodic task. Everything that changes during an episode lives in
/// [`Task::State`], so episodes can run side by side and in any order.
pub trait Task {
    /// The world during one episode.
    type State;

    /// Its shape.
    fn spec(&self) -> Spec;

    /// The start of an episode. Take any randomness from `seed`.
    fn reset(&self, seed: Seed) -> Self::State;

    /// Fills in the controller's inputs, over zeros.
    fn observe(&self, state: &Self::State, inputs: &mut [f32]);

    /// Acts on the controller's outputs, which for an evolved network lie between 0 and 1.
    fn step(&self, state: &mut Self::State, outputs: &[f32]) -> Step;

    /// Scores a finished episode: by default, the sum of its rewards.
    fn score(&self, _state: &Self::State, tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward)
    }

    /// The view and the scenery of a replay, if the task draws itself.
    fn stage(&self) -> Option<Stage> {
        None
    }

    /// Draws the things that move.
    fn draw(&self, _state: &Self::State, _frame: &mut Frame) {}
}

/// Plays one episode, of at most `max_steps` actions or the task's own limit.
pub fn play<T, C>(task: &T, controller: &mut C, seed: Seed, max_steps: u64) -> Evaluation
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let (state, tally) = play_watched(task, controller, seed, max_steps, |_, _, _| {});
    Evaluation { steps: tally.steps, ..task.score(&state, tally) }
}

/// Shows `watch` each state with the inputs and outputs that it gave rise to, and returns the last.
pub(crate) fn play_watched<T, C>(
    task: &T,
    controller: &mut C,
    seed: Seed,
    max_steps: u64,
    mut watch: impl FnMut(&T::State, &[f32], &[f32]),
) -> (T::State, Tally)
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let spec = task.spec();
    let mut inputs = vec![0.0; spec.inputs];
    let mut state = task.reset(seed);
    let mut tally = Tally::default();
    controller.reset();
    while tally.steps < max_steps.min(spec.max_steps) {
        inputs.fill(0.0);
        task.observe(&state, &mut inputs);
        let outputs = controller.activate(&inputs);
        watch(&state, &inputs, outputs);
        if !tally.count(task.step(&mut state, outputs)) {
            break;
        }
    }
    (state, tally)
}
