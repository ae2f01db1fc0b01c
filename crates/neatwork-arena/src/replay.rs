//! Recording an episode to be watched.

use neatwork_core::{Controller, Episode, Frame, Point, Replay, Task, play_watched};

/// The most frames in a replay. Beyond this or the next limit, every other frame is dropped.
const MAX_FRAMES: usize = 1600;
/// The most shapes in a replay, where four inputs or outputs take as much room as one shape.
const MAX_SHAPES: usize = 60_000;

/// Plays one episode and records it.
pub fn record<T, C>(task: &T, controller: &mut C, episode: Episode) -> Replay
where
    T: Task + ?Sized,
    C: Controller + ?Sized,
{
    let stage = task.stage(episode.variant);
    let max_steps =
        episode.max_steps.min(stage.as_ref().map_or(MAX_FRAMES as u64 - 1, |stage| stage.steps));
    let frame = |state: &T::State, step, inputs: &[f32], outputs: &[f32]| {
        let mut frame = Frame::default();
        (frame.step, frame.inputs, frame.outputs) = (step, inputs.into(), outputs.into());
        task.draw(state, &mut frame);
        frame
    };
    let weight =
        |frame: &Frame| frame.canvas.0.len() + (frame.inputs.len() + frame.outputs.len()) / 4;
    let (mut frames, mut step, mut stride, mut load) = (Vec::new(), 0, 1, 0);
    let (state, tally) = play_watched(
        task,
        controller,
        Episode { max_steps, ..episode },
        |state, inputs, outputs| {
            if step % stride == 0 {
                load += weight(frames.push_mut(frame(state, step, inputs, outputs)));
                if frames.len() > MAX_FRAMES || load > MAX_SHAPES && frames.len() > 2 {
                    stride *= 2;
                    frames.retain(|frame| frame.step % stride == 0);
                    load = frames.iter().map(weight).sum();
                }
            }
            step += 1;
        },
    );
    frames.push(frame(&state, tally.steps, &[], &[]));
    Replay::new(stage, frames)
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
