//! A network as a matrix of weights, which stays legible however many links it has.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use neatwork::{figures::count, genome::Timing};

use super::{PICKING, Values, graph::Graph};
use crate::{
    Figure,
    chart::{path, rectangle},
    figure::{BRIEF_WIDTH, WIDTH, label, px, widest},
    key::LINE_HEIGHT,
    plots::shading::{BAR_HEIGHT, Cells, Shading},
};

/// Up to this many rows or columns are all named.
const MOST_NAMED: usize = 60;
/// Beyond this many, neighbours share a cell.
const MOST_CELLS: usize = 128;
/// The length of a side with too many to name.
const DENSE_LENGTH: f64 = 300.0;
const NAME_WIDTH: f64 = 150.0;

/// A node, as it is at this step or was at the last.
type Line = (Timing, usize);

/// The rows, or the columns.
struct Side {
    lines: Vec<Line>,
    /// How many lines share a cell.
    group: usize,
    /// The size of a cell.
    pitch: f64,
    /// The lines that have room for a name, each with its cell.
    names: Vec<(usize, Line, String)>,
}

impl Side {
    /// Named cells grow to fill `length`, if they are few.
    fn new(lines: BTreeSet<Line>, length: f64, name: impl Fn(Line) -> String) -> Self {
        let lines = Vec::from_iter(lines);
        let group = lines.len().div_ceil(MOST_CELLS).max(1);
        let cells = lines.len().div_ceil(group).max(1) as f64;
        let pitch = match lines.len() {
            ..=MOST_NAMED => (length / cells).clamp(LINE_HEIGHT, 2.0 * LINE_HEIGHT),
            _ => DENSE_LENGTH / cells,
        };
        let name = |(cell, &line): (usize, &Line)| (cell, line, name(line));
        let firsts = lines.iter().step_by(group).enumerate();
        // Sparse names start half a stride in, or the first row's and column's would meet.
        let stride = (LINE_HEIGHT / pitch).ceil() as usize;
        let names = firsts.skip(stride / 2).step_by(stride).map(name).collect();
        Self { lines, group, pitch, names }
    }

    fn cell(&self, line: Line) -> usize {
        self.lines.partition_point(|other| *other < line) / self.group
    }

    fn length(&self) -> f64 {
        self.pitch * self.lines.len().div_ceil(self.group) as f64
    }

    fn is_named(&self) -> bool {
        self.names.len() == self.lines.len()
    }

    /// The room for the names before the cells, and for the values after them.
    fn margins(&self, values: Values) -> [f64; 2] {
        let has_values = self.is_named() && values == Values::Shown;
        let names = widest(self.names.iter().map(|(.., name)| name));
        [names.ceil() + 10.0, if has_values { BRIEF_WIDTH + 8.0 } else { 10.0 }]
    }
}

pub(super) fn matrix(title: &str, graph: &Graph, values: Values) -> Figure {
    let sources = graph.links.iter().map(|link| (link.timing, link.from));
    let targets = graph.links.iter().map(|link| (Timing::Direct, link.to));
    let name = |node: usize| label(&graph.nodes[node].name, NAME_WIDTH);
    let rows = Side::new(sources.collect(), 0.0, |(timing, node)| match timing {
        Timing::Direct => name(node),
        Timing::Delayed => name(node) + ", delayed",
    });
    let [before, after] = rows.margins(values);
    let columns = Side::new(targets.collect(), WIDTH - before - after, |(_, node)| {
        format!("{} ({})", name(node), graph.nodes[node].function)
    });
    let [above, below] = columns.margins(values);
    let width = WIDTH.max(before + columns.length() + after);
    let (left, top) = ((width - columns.length() + before - after) / 2.0, BAR_HEIGHT + above);
    let corner = |column: usize, row: usize| {
        [px(left + columns.pitch * column as f64), px(top + rows.pitch * row as f64)]
    };

    // The weakest come first, so a shared cell is left with its strongest link.
    let weights = BTreeMap::from_iter(graph.links.iter().map(|link| {
        let cell = (columns.cell((Timing::Direct, link.to)), rows.cell((link.timing, link.from)));
        (cell, link.weight)
    }));
    let (shading, mut cells) = (Shading::Signed(graph.strongest()), Cells::default());
    for ((column, row), weight) in weights {
        if let Some(shade) = shading.shade(weight) {
            cells.add(shade, corner(column, row), corner(column + 1, row + 1));
        }
    }
    let end = [px(left + columns.length()), px(top + rows.length())];
    let body = html! {
        (shading.bar("weight", width))
        @for row in (1..rows.lines.len()).filter(|_| rows.is_named()) { path.grid d=(path([corner(0, row), [end[0], corner(0, row)[1]]])) {} }
        @for column in (1..columns.lines.len()).filter(|_| columns.is_named()) { path.grid d=(path([corner(column, 0), [corner(column, 0)[0], end[1]]])) {} }
        (cells.draw())
        path.outline.axis d=(rectangle(corner(0, 0), end)) {}
        g transform={ "translate(" (px(left)) " " (px(top)) ")" } {
            (names(graph, &rows, columns.length(), 1.0, values))
            g transform="rotate(-90)" { (names(graph, &columns, rows.length(), -1.0, values)) }
        }
    };
    let mut caption = format!(
        "Its {} links run from a row's node to a column's.",
        count(graph.links.len() as u64)
    );
    if rows.is_named() || columns.is_named() {
        caption += PICKING;
    }
    if rows.group * columns.group > 1 {
        let shared = count((rows.group * columns.group) as u64);
        caption += &format!(" A cell shows the strongest of up to {shared} links.");
    }
    Figure::new(title, [width, end[1] + below], body).captioned(caption)
}

/// A side's names, for lines of cells that run from 0 along x, or against it if `way` is −1.
fn names(graph: &Graph, side: &Side, length: f64, way: f64, values: Values) -> Markup {
    let [before, after] = side.margins(values);
    html! {
        @for (cell, (timing, node), name) in &side.names {
            @let (top, y) = (side.pitch * *cell as f64, px(side.pitch * (*cell as f64 + 0.5) + 4.5));
            @let text = html! { text.end[way > 0.0] x=(-5.0 * way) y=(y) { (name) } };
            @if side.is_named() {
                @let position = values.position(&graph.nodes[*node]).filter(|_| *timing == Timing::Direct);
                g.node.line-of-cells data-node=(node) tabindex="0" {
                    path d=(rectangle([px(way * (2.0 - before)), px(top)], [px(way * (length + after - 2.0)), px(top + side.pitch)])) {}
                    (text)
                    @if let Some(position) = position {
                        text.muted.end[way < 0.0].unmapped[graph.nodes[*node].mapped.is_some()] data-value=(position) x=(px(way * (length + 5.0))) y=(y) {}
                    }
                }
            } @else {
                (text)
            }
        }
    }
}
