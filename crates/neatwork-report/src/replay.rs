//! The replay: a stage that a script animates, beside the controller's inputs and outputs.

use maud::{Markup, html};
use neatwork::{
    core::{Frame, Replay},
    net::Names,
};
use serde_json::json;

use crate::{
    Figure,
    chart::{Chart, WIDTH, colour, path},
    plots::drawing::Projection,
    scale::Scale,
};

/// More lines than this in one plot cannot be followed.
const MOST_SERIES: usize = 16;

/// A replay's figures, and what the script needs to move them.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub title: String,
    pub caption: String,
    /// The last frame.
    pub stage: Option<Figure>,
    pub traces: Vec<Figure>,
    frames: usize,
    script_data: String,
}

impl Player {
    pub fn new(title: &str, caption: &str, replay: &Replay, names: &Names) -> Self {
        let Replay { stage, frames, .. } = replay;
        let steps: Vec<u64> = frames.iter().map(|frame| frame.step).collect();
        let mut data = json!({ "steps": steps });
        let stage = stage.as_ref().map(|stage| {
            let projection = Projection::new(stage, stage.window, [WIDTH, 380.0]);
            let trail: Vec<_> = frames
                .iter()
                .filter_map(|frame| frame.position)
                .map(|point| projection.point(point))
                .collect();
            let last = frames.last().map(|frame| projection.draw(&frame.canvas));
            let contents = html! {
                (projection.draw(&stage.scenery))
                g.actors { @if let Some(last) = last { (last) } }
                path.line.trail d=(path(trail.iter().map(|point| point.map(f64::from)))) {}
            };
            // A path that is as it was is written once, and then referred to by its number.
            let mut numbers = std::collections::BTreeMap::new();
            let mut number = |path| {
                let next = numbers.len();
                *numbers.entry(path).or_insert(next)
            };
            data["shapes"] = frames
                .iter()
                .map(|frame| {
                    json!(
                        projection
                            .paths(&frame.canvas)
                            .into_iter()
                            .map(&mut number)
                            .collect::<Vec<_>>()
                    )
                })
                .collect();
            let mut paths: Vec<_> = numbers.into_iter().collect();
            paths.sort_by_key(|(_, number)| *number);
            data["paths"] = paths.into_iter().map(|(path, _)| json!(path)).collect();
            data["trail"] = json!(trail);
            data["follows"] = stage.window.is_some().into();
            Figure::new(
                title,
                [WIDTH, projection.size[1]],
                projection.window([(WIDTH - projection.size[0]) / 2.0, 0.0], contents),
            )
        });
        let traces = vec![
            trace("input", frames, &names.inputs, 110.0, |frame| &frame.inputs),
            trace("output", frames, &names.outputs, 70.0, |frame| &frame.outputs),
        ];
        Self {
            title: title.into(),
            caption: caption.into(),
            stage,
            traces,
            frames: frames.len(),
            script_data: data.to_string(),
        }
    }

    pub fn render(&self) -> Markup {
        html! {
            figure.replay {
                h2 { (self.title) }
                .panes {
                    .screen {
                        @if let Some(stage) = &self.stage { (stage.inline()) }
                        .controls {
                            button type="button" { "Play" }
                            input type="range" min="0" max=(self.frames.saturating_sub(1)) value="0" aria-label="Step";
                            output {}
                        }
                        figcaption { (self.caption) }
                    }
                    div { @for trace in &self.traces { (trace.inline()) } }
                }
                // It holds only numbers and this crate's own words.
                script type="application/json" { (maud::PreEscaped(&self.script_data)) }
            }
        }
    }
}

fn trace(
    kind: &str,
    frames: &[Frame],
    names: &[String],
    height: f64,
    values: fn(&Frame) -> &Vec<f32>,
) -> Figure {
    let all = frames.first().map_or(0, |frame| values(frame).len());
    let count = all.min(MOST_SERIES);
    let name =
        |index: usize| names.get(index).cloned().unwrap_or_else(|| format!("{kind} {index}"));
    let legend: Vec<_> = (0..count).map(|index| (name(index), colour(index))).collect();
    let shown = frames
        .iter()
        .flat_map(|frame| values(frame).iter().take(count))
        .map(|&value| f64::from(value));
    let last = frames.last().map_or(1, |frame| frame.step) as f64;
    let axis = if count < all { format!("{count} of {all} {kind}s") } else { format!("{kind}s") };
    let mut chart =
        Chart::new((Scale::counting(last), "step"), (Scale::linear(shown), &axis), height, &legend);
    for index in 0..count {
        let points = frames
            .iter()
            .filter_map(|frame| Some((frame.step as f64, f64::from(*values(frame).get(index)?))));
        chart.line(&format!("thin {}", colour(index)), points);
    }
    let (start, end) = (chart.at_shares(0.0, 0.0), chart.at_shares(1.0, 1.0));
    chart.add(html! { path.axis.cursor data-span=(end[0] - start[0]) d={ "M" (start[0]) " " (start[1]) "V" (end[1]) } {} });
    chart.finish(&format!("The champion's {kind}s"))
}
