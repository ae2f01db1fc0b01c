//! Replays say what happened.

use neatwork_core::{Frame, Picture, Replay, Role, Seed, Spec, Stage, Step, Task, scripted};
use neatwork_net::{Activation, Network, Node, Source, Timing, Wiring};
use neatwork_tasks::*;

/// A network whose every output is this weighted sum of its inputs.
fn linear(weights: &[f32], outputs: usize) -> Network {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(weights.len(), 1);
    for (from, &weight) in weights.iter().enumerate() {
        builder.link(Source { timing: Timing::Direct, from }, weight);
    }
    builder.node(Node::new(Activation::Identity, 1.0, 0.0));
    builder.finish(vec![weights.len(); outputs]);
    wiring.into()
}

fn replay(arena: &dyn Arena, network: &Network, seed: u64) -> Option<Replay> {
    let exhibits = arena.exhibits(network, Seed(seed), Rules::default());
    exhibits.into_iter().find_map(|exhibit| match exhibit.picture {
        Picture::Replay(replay) => Some(replay),
        _ => None,
    })
}

#[test]
fn every_replay_says_what_it_is_who_is_who_and_how_it_ended() {
    let mut count = 0;
    for &task in TaskName::ALL {
        let arena = TaskSettings { name: Some(task), ..TaskSettings::default() }.arena().unwrap();
        let network = linear(&vec![0.3; arena.spec().inputs], arena.spec().outputs);
        let Some(Replay { stage: Some(stage), frames, .. }) = replay(&*arena, &network, 1) else {
            continue;
        };
        assert!(!stage.about.is_empty() && stage.key.len() > 1, "{task}");
        assert!(frames.iter().all(|frame| !frame.status.is_empty()), "{task}");
        let is_drawn = |role: Role| {
            let canvases = frames.iter().map(|frame| &frame.canvas).chain([&stage.scenery]);
            canvases.flat_map(|canvas| &canvas.0).any(|shape| shape.0 == role)
                || role == Role::Trail && frames[0].position.is_some()
        };
        assert!(stage.key.iter().all(|(role, ..)| is_drawn(*role)), "{task}");
        count += 1;
    }
    assert_eq!(count, TaskName::ALL.len() - 2, "only XOR and the boxes have none");
}

#[test]
fn tic_tac_toe_follows_the_move_that_is_played() {
    let network = linear(&[9.0, 1.0, 0.5, -4.0, -0.5, 1.0, 0.3, 0.0, 0.0], 1);
    let frames = replay(&TicTacToe::default().arena(), &network, 1).unwrap().frames;
    let first_move = Board::default().after(4);
    assert_eq!((frames[0].row, &frames[0].inputs[..]), (Some(4), &first_move.features()[..]));
    for (turn, frame) in frames[..frames.len() - 1].iter().enumerate() {
        // The last feature counts the marks. An occupied square's row would be all zeros.
        assert_eq!(frame.inputs[8], (2 * turn + 1) as f32 / 9.0);
    }
}

#[test]
fn soccers_last_words_are_its_score() {
    let network = linear(&[0.0, 1.0, 0.0, 1.0, 2.0, -1.0, 0.5, 0.0, 0.0], 1);
    let mut goals = 0.0;
    for seed in 1..=5 {
        let replay = replay(&Soccer::default().arena(), &network, seed).unwrap();
        let words = replay.frames.last().unwrap().status.split([' ', ',', '.']);
        let [own, other] = Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()))[..]
        else {
            panic!("no score")
        };
        assert_eq!(Some(own - other), replay.fitness);
        goals += own + other;
    }
    assert!(goals > 0.0);
}

/// An input that flips at every step, for longer than is watched.
struct Flicker;

impl Task for Flicker {
    type State = f32;

    fn spec(&self) -> Spec {
        Spec::new(1, 1, 60_000)
    }
    fn reset(&self, _: Seed) -> f32 {
        1.0
    }
    fn observe(&self, sign: &f32, inputs: &mut [f32]) {
        inputs[0] = *sign;
    }
    fn step(&self, sign: &mut f32, _: &[f32]) -> Step {
        *sign = -*sign;
        Step::Continue(1.0)
    }
    fn stage(&self, _: usize) -> Option<Stage> {
        Some(Stage::new([0.0; 2], [1.0; 2]))
    }
}

#[test]
fn dropped_frames_leave_their_range_and_a_cut_episode_has_no_score() {
    let mut doubling = scripted(1, |inputs, outputs| outputs[0] = 2.0 * inputs[0]);
    let replay = record(&Flicker, &mut doubling, Seed(0).into());
    let (last, actions) = replay.frames.split_last().unwrap();
    assert!(actions.len() <= 1600 && last.step == 50_000 && replay.fitness.is_none());
    let spans_both = |frame: &Frame| frame.ranges == [[-1.0, 1.0], [-2.0, 2.0]];
    assert!(actions.iter().all(|frame| frame.inputs == [1.0] && spans_both(frame)));
}
