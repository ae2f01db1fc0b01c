//! What the page's script needs to play a replay.

use std::collections::BTreeMap;

use neatwork::core::Frame;
use serde_json::{Value, json};

use crate::{figure::brief, plots::drawing::Projection};

/// Beyond this, every other frame is dropped.
const MOST_BYTES: usize = 1_000_000;

/// What there is to move.
pub(super) struct Parts<'a> {
    pub projection: Option<&'a Projection>,
    /// Whether the view follows the agent.
    pub follows: bool,
    /// How many inputs and outputs are plotted.
    pub signals: [usize; 2],
    pub has_network: bool,
}

/// Things that many frames share, each written once and then referred to by its number.
struct Numbered<T>(BTreeMap<T, usize>);

impl<T: Ord> Numbered<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut items = Vec::from_iter(self.0);
        items.sort_by_key(|(_, number)| *number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

/// JSON that can stand inside a script element, whatever a task's words are.
pub(super) fn script_data(frames: &[Frame], parts: &Parts) -> String {
    let mut kept = Vec::from_iter(frames);
    loop {
        let text = data(&kept, parts).to_string().replace('<', "\\u003c");
        if text.len() <= MOST_BYTES || kept.len() <= 2 {
            return text;
        }
        let last = kept.pop();
        kept = kept.into_iter().step_by(2).chain(last).collect();
    }
}

fn data(frames: &[&Frame], parts: &Parts) -> Value {
    let (mut paths, mut statuses) = (Numbered(BTreeMap::new()), Numbered(BTreeMap::new()));
    let [inputs, outputs] = parts.signals;
    let row = |frame: &&Frame| {
        let shapes = parts.projection.iter().flat_map(|view| view.paths(&frame.canvas));
        let signals = frame.inputs.iter().take(inputs).chain(frame.outputs.iter().take(outputs));
        json!([
            frame.step,
            statuses.number(frame.status.clone()),
            Vec::from_iter(shapes.map(|path| paths.number(path))),
            parts.projection.zip(frame.position).map(|(view, point)| view.point(point)),
            words(signals),
            words(frame.nodes.iter().filter(|_| parts.has_network)),
        ])
    };
    let frames = Vec::from_iter(frames.iter().map(row));
    json!({
        "frames": frames,
        "paths": paths.into_list(),
        "statuses": statuses.into_list(),
        "follows": parts.follows,
    })
}

fn words<'a>(values: impl Iterator<Item = &'a f32>) -> String {
    Vec::from_iter(values.map(|&value| brief(value))).join(" ")
}
