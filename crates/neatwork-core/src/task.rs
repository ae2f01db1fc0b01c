//! Tasks that are played one action at a time.

use alloc::{vec, vec::Vec};

use crate::{Controller, Evaluation, Exhibit, Frame, Seed, Stage};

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
    /// How many numbers of a controller's [body](Controller::body) it reads.
    pub body: usize,
}

impl Spec {
    /// A task that needs no memory.
    pub const fn new(inputs: usize, outputs: usize, max_steps: u64) -> Self {
        Self { inputs, outputs, max_steps, needs_memory: false, deterministic: false, body: 0 }
    }

    /// The same task, for controllers that remember.
    #[must_use]
    pub const fn with_memory(self) -> Self {
        Self { needs_memory: true, ..self }
    }

    /// The same task, for controllers that have a body of this many numbers.
    #[must_use]
    pub const fn with_body(self, body: usize) -> Self {
        Self { body, ..self }
    }

    /// The same task, with the promise that its episodes ignore their seed.
    #[must_use]
    pub const fn deterministic(self) -> Self {
        Self { deterministic: true, ..self }
    }
}

/// What sets one episode apart, besides its seed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// Which of the task's variants it is, such as a track or a level, counted from 0.
    pub variant: usize,
    /// The controller's [body](Controller::body).
    pub body: &'a [f32],
}

impl<'a> Setup<'a> {
    /// A variant, for a controller with this body.
    pub fn new(variant: usize, body: &'a [f32]) -> Self {
        Self { variant, body }
    }
}

/// One episode to play. A [`Seed`] alone means the first variant, to the task's own limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Episode {
    /// Its randomness.
    pub seed: Seed,
    /// See [`Setup::variant`].
    pub variant: usize,
    /// Ends it after this many actions, if the task does not sooner.
    pub max_steps: u64,
}

impl From<Seed> for Episode {
    fn from(seed: Seed) -> Self {
        Self { seed, variant: 0, max_steps: u64::MAX }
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

    /// Fits a state that was just reset to a variant or a body, if the task has them.
    fn prepare(&self, _state: &mut Self::State, _setup: Setup<'_>) {}

    /// Fills in the controller's inputs, over zeros.
    fn observe(&self, state: &Self::State, inputs: &mut [f32]);

    /// Acts on the controller's outputs, which for an evolved network lie between 0 and 1.
    fn step(&self, state: &mut Self::State, outputs: &[f32]) -> Step;

    /// Scores a finished episode: by default, the sum of its rewards.
    fn score(&self, _state: &Self::State, tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward)
    }

    /// The view and the scenery of a variant's replay, if the task draws itself.
    fn stage(&self, _variant: usize) -> Option<Stage> {
        None
    }

    /// Adds the scenery that differs between episodes, such as random ground, once the frames are drawn.
    fn scenery(&self, _frames: &[Frame], _last: &Self::State, _stage: &mut Stage) {}

    /// Draws the things that move, and may say how things stand in [`Frame::status`].
    fn draw(&self, _state: &Self::State, _frame: &mut Frame) {}

    /// Further pictures for a report, such as of a controller's body.
    fn portray(&self, _body: &[f32]) -> Vec<Exhibit> {
        Vec::new()
    }
}

/// Plays one episode.
pub fn play<T, C>(task: &T, controller: &mut C, episode: impl Into<Episode>) -> Evaluation
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let (state, tally) = play_watched(task, controller, episode.into(), |_, _, _| {});
    task.score(&state, tally).with_steps(tally.steps)
}

/// Plays one episode, and shows `watch` each state with its inputs and outputs. Returns the last
/// state and the totals.
pub fn play_watched<T, C>(
    task: &T,
    controller: &mut C,
    Episode { seed, variant, max_steps }: Episode,
    mut watch: impl FnMut(&T::State, &[f32], &[f32]),
) -> (T::State, Tally)
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let spec = task.spec();
    let mut inputs = vec![0.0; spec.inputs];
    let mut state = task.reset(seed);
    task.prepare(&mut state, Setup::new(variant, controller.body()));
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
