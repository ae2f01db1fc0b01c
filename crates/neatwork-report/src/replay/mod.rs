//! The replay: a stage that a script animates, with the controller's nodes, inputs and outputs.

mod animation;
mod script;
mod signal;

pub use animation::replay_animation;
use maud::{Markup, PreEscaped, html};
use neatwork::{
    core::{Frame, Replay, Stage},
    figures::{count, counted, fitness},
    net::{Names, Network},
};
use script::{Parts, script_data};
use signal::signal;

use crate::{
    Figure,
    chart::path,
    figure::WIDTH,
    plots::{
        drawing::{Projection, SCENERY_BYTES, STAGE_HEIGHT, keyed},
        network::{self, CHAMPION, Values, named},
    },
};

/// Only this many inputs, and as many outputs, are plotted.
const MOST_SIGNALS: usize = 24;
/// A network with more nodes and inputs does not follow the replay.
const MOST_NODES: usize = 200;

/// A replay's figures, and what the script needs to move them.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    title: String,
    /// What the task is, and how the episode ended.
    story: String,
    /// The last frame.
    stage: Option<Figure>,
    pub network: Option<Figure>,
    /// The inputs and the outputs, each under a heading.
    signals: [(String, Vec<Figure>); 2],
    script_data: String,
}

impl Player {
    /// `network` is the one that played, if that is known.
    pub fn new(
        (title, caption): (&str, &str),
        replay: &Replay,
        names: &Names,
        network: Option<&Network>,
    ) -> Self {
        let Replay { stage, frames, .. } = replay;
        let view = |stage: &Stage| Projection::new(stage, stage.window, [WIDTH, STAGE_HEIGHT]);
        let projection = stage.as_ref().map(view);
        let is_recorded = |network: &&Network| {
            let nodes = network.values().len();
            nodes <= MOST_NODES && frames.iter().any(|frame| frame.nodes.len() == nodes)
        };
        let network = network.filter(is_recorded);
        let network = network.and_then(|one| network::draw(CHAMPION, one, Values::Shown).ok());
        let signals = signals(frames, names);
        let parts = Parts {
            projection: projection.as_ref(),
            follows: stage.as_ref().is_some_and(|stage| stage.window.is_some()),
            signals: signals.each_ref().map(|(_, plots)| plots.len()),
            has_network: network.is_some(),
        };
        let about = stage.as_ref().map_or("", |stage| &stage.about);
        let story = [about, caption, &ending(replay)].join(" ");
        Self {
            title: title.into(),
            story: story.split_whitespace().collect::<Vec<_>>().join(" "),
            script_data: script_data(frames, &parts),
            stage: stage
                .as_ref()
                .zip(projection)
                .map(|(stage, view)| scene(title, stage, &view, frames)),
            network,
            signals,
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.stage
            .iter()
            .chain(&self.network)
            .chain(self.signals.iter().flat_map(|(_, plots)| plots))
    }

    pub fn render(&self) -> Markup {
        html! {
            section.replay {
                h2 { (self.title) }
                p.story { (self.story) }
                .controls {
                    button type="button" { "Play" }
                    input type="range" min="0" value="0" aria-label="Step";
                    output {}
                }
                .panes {
                    .screen {
                        @if let Some(stage) = &self.stage { (stage.inline()) }
                        p.status {}
                        p.aside {}
                    }
                    @if let Some(network) = &self.network { (network.render()) }
                }
                @for (heading, plots) in self.signals.iter().filter(|(_, plots)| !plots.is_empty()) {
                    h3 { (heading) }
                    .signals { @for plot in plots { (plot.inline()) } }
                }
                p.note {
                    "Each plot has its own scale, and gives its value at the cursor. "
                    "Where a signal changes too fast for a line, a band spans its least and greatest values."
                }
                script type="application/json" { (PreEscaped(&self.script_data)) }
            }
        }
    }
}

fn ending(replay: &Replay) -> String {
    let Some(last) = replay.frames.last() else { return String::new() };
    let steps = counted(last.step, "step");
    let length = match replay.fitness {
        Some(score) => {
            format!("This one episode lasts {steps} and scores {}", fitness(score))
        }
        None => format!("This recording stops after {steps}"),
    };
    if last.status.is_empty() {
        length + "."
    } else {
        format!("{length}. At the end: {}", last.status)
    }
}

/// The stage as it is at the end.
fn scene(title: &str, stage: &Stage, view: &Projection, frames: &[Frame]) -> Figure {
    let trail = frames.iter().filter_map(|frame| Some(view.point(frame.position?).map(f64::from)));
    let contents = html! {
        (view.draw(&stage.scenery, SCENERY_BYTES))
        g.actors { @if let Some(last) = frames.last() { (view.draw(&last.canvas, SCENERY_BYTES)) } }
        path.line.trail.so-far d=(path(trail)) {}
    };
    let picture = view.window([(WIDTH - view.size[0]) / 2.0, 0.0], contents);
    keyed(title, (picture, view.size[1]), Some(stage), |_| true)
}

fn signals(frames: &[Frame], names: &Names) -> [(String, Vec<Figure>); 2] {
    let most = |count: fn(&Frame) -> usize| frames.iter().map(count).max().unwrap_or(0);
    let (inputs, outputs) = (most(|frame| frame.inputs.len()), most(|frame| frame.outputs.len()));
    let steps = frames.last().map_or(0, |frame| frame.step);
    let kinds = [
        ("input", "c0", &names.inputs, inputs, 0),
        ("output", "c2", &names.outputs, outputs, inputs),
    ];
    kinds.map(|(kind, class, names, all, before)| {
        let plot = |index: usize| {
            // A replay that was not recorded by an arena may have values without ranges.
            let sample = |frame: &Frame| {
                let value = frame.inputs.iter().chain(&frame.outputs).nth(before + index);
                let range = frame.ranges.get(before + index).copied();
                (frame.step, range.or(value.map(|&value| [value; 2])))
            };
            let (name, place) = (named(names, index, kind), before.min(MOST_SIGNALS) + index);
            signal(&name, class, place, &Vec::from_iter(frames.iter().map(sample)), steps)
        };
        let which = match all {
            1 => format!("Its {kind}"),
            ..=MOST_SIGNALS => format!("Its {kind}s"),
            _ => format!("The first {MOST_SIGNALS} of its {}", counted(all as u64, kind)),
        };
        let heading = format!("{which}, from step 0 to {}", count(steps));
        (heading, (0..all.min(MOST_SIGNALS)).map(plot).collect())
    })
}
