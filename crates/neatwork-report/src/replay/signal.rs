//! One input or output over an episode, as a small plot of its own.

use maud::{Markup, html};

use crate::{
    Figure,
    chart::{path, rectangle},
    figure::{BRIEF_WIDTH, WIDTH, brief, label, px},
};

const LEFT: f64 = BRIEF_WIDTH + 6.0;
const RIGHT: f64 = WIDTH - 5.0;
const TOP: f64 = 23.0;
const BOTTOM: f64 = 61.0;
/// A longer episode's steps are gathered into this many columns.
const COLUMNS: u64 = 110;
/// A shorter one has a dot for each step.
const FEW_STEPS: u64 = 30;

/// A step, with the least and greatest value from there to the next sample, if there was any.
pub(super) type Sample = (u64, Option<[f32; 2]>);

/// The plot of a signal over `steps` steps. `index` is its place among the script's signals.
pub(super) fn signal(
    name: &str,
    class: &str,
    index: usize,
    samples: &[Sample],
    steps: u64,
) -> Figure {
    let columns = columns(samples, steps);
    let [low, high] = hull(columns.iter().map(|column| column.1)).unwrap_or_default();
    // A wobble too small for the labels to tell would look like a swing.
    let is_steady = brief(low) == brief(high);
    let y = |value: f32| {
        let share = (f64::from(value) - f64::from(low)) / (f64::from(high) - f64::from(low));
        px(BOTTOM - 2.0 - (BOTTOM - TOP - 4.0) * if is_steady { 0.5 } else { share })
    };
    let x = |step: f64| px(LEFT + (RIGHT - LEFT) * step / steps.max(1) as f64);
    let band = |run: &[(f64, Option<[f32; 2]>)]| -> Markup {
        let edge = |side: usize| {
            run.iter().filter_map(move |&(step, range)| Some([x(step), y(range?[side])]))
        };
        html! {
            path.signal d={ (path(edge(1).chain(edge(0).rev()))) "z" } {}
            @if run.len() == 1 || steps <= FEW_STEPS {
                @for [x, y] in edge(1) { circle.fill cx=(x) cy=(y) r=(if steps <= FEW_STEPS { 3.0 } else { 2.0 }) {} }
            }
        }
    };
    let ends = if is_steady { vec![(high, 47.0)] } else { vec![(high, TOP + 10.0), (low, BOTTOM)] };
    let body = html! {
        text x=(LEFT) y="16" { (label(name, RIGHT - LEFT - BRIEF_WIDTH - 8.0)) }
        text.end.strong data-signal=(index) x=(RIGHT) y="16" {}
        path.panel d=(rectangle([LEFT, TOP], [RIGHT, BOTTOM])) {}
        @for (value, y) in ends { text.end.muted x=(LEFT - 5.0) y=(y) { (brief(value)) } }
        @if low < 0.0 && high > 0.0 { path.zero d=(path([[LEFT, y(0.0)], [RIGHT, y(0.0)]])) {} }
        g class=(class) {
            @for run in columns.split(|column| column.1.is_none()).filter(|run| !run.is_empty()) { (band(run)) }
        }
        path.outline.cursor data-span=(RIGHT - LEFT) d=(path([[LEFT, TOP], [LEFT, BOTTOM]])) {}
    };
    Figure::new(name, [WIDTH, BOTTOM + 6.0], body)
}

/// Each column's middle step and range. A slow signal's ranges make a line, and a fast one's a band.
fn columns(samples: &[Sample], steps: u64) -> Vec<(f64, Option<[f32; 2]>)> {
    let width = steps.div_ceil(COLUMNS).max(1);
    let column = |samples: &[Sample]| {
        let middle = (samples[0].0 as f64).midpoint(samples[samples.len() - 1].0 as f64);
        (middle, hull(samples.iter().map(|sample| sample.1)))
    };
    samples.chunk_by(|a, b| a.0 / width == b.0 / width).map(column).collect()
}

/// The range that covers the finite ends of some others.
fn hull(ranges: impl Iterator<Item = Option<[f32; 2]>>) -> Option<[f32; 2]> {
    let ends = ranges.flatten().flatten().filter(|end| end.is_finite());
    ends.map(|end| [end; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
