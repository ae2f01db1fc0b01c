//! Recording an episode to be watched.

use neatwork_core::{Controller, Episode, Frame, Point, Replay, Task, play_watched};

/// The most frames in a replay. Beyond this or the next limit, every other frame is dropped.
const MAX_FRAMES: usize = 1600;
/// The most shapes in a replay, where four values take as much room as one shape.
const MAX_SHAPES: usize = 60_000;

/// Plays one episode and records it.
pub fn record<T, C>(task: &T, controller: &mut C, episode: Episode) -> Replay
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    record_with(task, controller, episode, |_| {})
}

/// [`record`], where `edit` sees the frame of every action, whether or not it is kept.
pub(crate) fn record_with<T, C>(
    task: &T,
    controller: &mut C,
    episode: Episode,
    mut edit: impl FnMut(&mut Frame),
) -> Replay
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let stage = task.stage(episode.variant);
    let whole = episode.max_steps.min(task.spec().max_steps);
    let max_steps = whole.min(stage.as_ref().map_or(MAX_FRAMES as u64 - 1, |stage| stage.steps));
    let draw = |state: &T::State, step, inputs: &[f32], outputs: &[f32]| {
        let mut frame = Frame::default();
        (frame.step, frame.inputs, frame.outputs) = (step, inputs.into(), outputs.into());
        frame.row = Some(0);
        task.draw(state, &mut frame);
        frame
    };
    let (mut sample, mut step) = (Sample { frames: Vec::new(), stride: 1, load: 0 }, 0);
    let watched = Episode { max_steps, ..episode };
    let (state, tally) = play_watched(task, controller, watched, |state, inputs, outputs| {
        let mut frame = draw(state, step, inputs, outputs);
        edit(&mut frame);
        frame.ranges = frame.inputs.iter().chain(&frame.outputs).map(|&value| [value; 2]).collect();
        sample.push(frame);
        sample.thin();
        step += 1;
    });
    sample.frames.push(draw(&state, tally.steps, &[], &[]));
    let mut replay = Replay::new(stage, sample.frames);
    if let Some(stage) = &mut replay.stage {
        task.scenery(&replay.frames, &state, stage);
    }
    let is_cut = tally.steps == max_steps && max_steps < whole;
    replay.fitness = (!is_cut).then(|| task.score(&state, tally).fitness);
    replay
}

/// Every `stride`th frame. Each takes in the ranges of those that are dropped after it, so that a
/// signal which flips at every step does not pass for a steady one.
struct Sample {
    frames: Vec<Frame>,
    stride: u64,
    /// The frames' size, in shapes.
    load: usize,
}

impl Sample {
    fn push(&mut self, frame: Frame) {
        let Some(kept) = self.frames.last_mut().filter(|_| !frame.step.is_multiple_of(self.stride))
        else {
            self.load += frame.canvas.0.len() + frame.ranges.len().max(frame.nodes.len()) / 4;
            return self.frames.push(frame);
        };
        kept.ranges.resize(kept.ranges.len().max(frame.ranges.len()), [f32::NAN; 2]);
        for (range, [low, high]) in kept.ranges.iter_mut().zip(frame.ranges) {
            *range = [range[0].min(low), range[1].max(high)];
        }
    }

    fn thin(&mut self) {
        if self.frames.len() > MAX_FRAMES || self.load > MAX_SHAPES && self.frames.len() > 2 {
            (self.stride, self.load) = (2 * self.stride, 0);
            std::mem::take(&mut self.frames).into_iter().for_each(|frame| self.push(frame));
        }
    }
}

/// Plays one episode, and returns the agent's position at the start and after each action. It is
/// empty if the task draws no position.
pub fn path<T, C>(task: &T, controller: &mut C, episode: Episode) -> Vec<Point>
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let position = |state: &T::State| {
        let mut frame = Frame::default();
        task.draw(state, &mut frame);
        frame.position
    };
    let mut path = Vec::new();
    if position(&task.reset(episode.seed)).is_some() {
        let (last, _) =
            play_watched(task, controller, episode, |state, _, _| path.extend(position(state)));
        path.extend(position(&last));
    }
    path
}
