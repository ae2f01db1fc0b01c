//! Animations, read back as a browser would play them.

use neatwork::core::{Frame, Replay, Role, Stage, Symbol};
use neatwork_report::replay_animation;
use roxmltree::{Document, Node};

/// A unit of this stage is 256 of the picture's, and its y runs down as the picture's does.
fn stage() -> Stage {
    Stage::new([0.0, 10.0], [10.0, 0.0])
}

fn frame(position: [f32; 2]) -> Frame {
    let mut frame = Frame::default();
    frame.position = Some(position);
    frame.canvas.line(Role::Agent, [[0.0, 0.0], position]);
    frame
}

fn svg(stage: Stage, frames: impl IntoIterator<Item = Frame>) -> String {
    let replay = Replay::new(Some(stage), frames.into_iter().collect());
    replay_animation("<script>", &replay).unwrap().to_svg()
}

fn with_class<'a>(document: &'a Document, class: &str) -> Node<'a, 'a> {
    document.descendants().find(|node| node.attribute("class") == Some(class)).unwrap()
}

/// The value that an element's animation gives at each of these times.
fn played<'a, const N: usize>(element: Node<'a, '_>, seconds: [f64; N]) -> [&'a str; N] {
    let attribute = |name| element.first_child().unwrap().attribute(name).unwrap();
    let duration: f64 = attribute("dur").trim_end_matches('s').parse().unwrap();
    let times = attribute("keyTimes").split(';').map(|time| time.parse::<f64>().unwrap());
    let changes = Vec::from_iter(times.zip(attribute("values").split(';')));
    seconds.map(|now| changes.iter().rfind(|change| change.0 <= now / duration % 1.0).unwrap().1)
}

#[test]
fn each_frame_shows_in_turn_and_then_the_first_again() {
    let mut frames = [[1.0, 1.0], [4.0, 5.0], [4.0, 6.0]].map(frame);
    frames[1].canvas.line(Role::Goal, [[1.0, 0.0], [2.0, 0.0]]);
    let text = svg(stage().explained("", &[(Role::Agent, Symbol::Line, "<script>")]), frames);
    let document = Document::parse(&text).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));

    let seconds = [0.5, 1.5, 2.5, 3.5];
    let outlines = ["M0 0 256 256", "M0 0 1024 1280", "M0 0 1024 1536", "M0 0 256 256"];
    let agent = with_class(&document, "line agent");
    assert_eq!(played(agent, seconds), outlines);
    assert_eq!(agent.attribute("d"), Some(outlines[2]), "a still picture shows the end");
    let goal = played(with_class(&document, "line goal"), seconds);
    assert_eq!(goal, ["M0 0", "M256 0 512 0", "M0 0", "M0 0"]);
    // The trail's two parts are 5 and 1 long.
    assert_eq!(played(with_class(&document, "line trail"), seconds), ["1536", "256", "0", "1536"]);
}

#[test]
fn a_window_keeps_the_agent_in_its_middle() {
    let mut stage = stage();
    stage.window = Some([5.0, 5.0]);
    let text = svg(stage, [[2.5, 2.5], [3.5, 0.5]].map(frame));
    let document = Document::parse(&text).unwrap();
    let world = with_class(&document, "line agent").parent().unwrap();
    assert_eq!(played(world, [0.5, 1.5]), ["0 0", "-512 1024"]);
}

#[test]
fn a_large_replay_loses_frames_but_keeps_its_length_and_its_end() {
    let crowded = |index: u16| {
        let mut frame = frame([f32::from(index) / 100.0, 1.0]);
        frame.canvas.line(Role::Goal, [[f32::from(index) / 100.0, 5.0]; 500]);
        frame
    };
    let text = svg(stage(), (0..=1000).map(crowded));
    assert!(text.len() < 410_000, "{}", text.len());
    let document = Document::parse(&text).unwrap();
    let agent = played(with_class(&document, "line agent"), [0.0, 20.5, 21.0]);
    assert_eq!(agent, ["M0 0 0 256", "M0 0 2560 256", "M0 0 0 256"]);
}

#[test]
fn there_is_none_without_a_stage_or_without_frames() {
    assert!(replay_animation("", &Replay::new(None, vec![frame([0.0; 2])])).is_none());
    assert!(replay_animation("", &Replay::new(Some(stage()), Vec::new())).is_none());
    assert!(!svg(stage(), [frame([f32::NAN; 2])]).contains("NaN"));
}
