//! What HyperNEAT evolved.

use neatwork::{
    Layer, Pattern,
    core::{Axis, HeatMap},
    net::Network,
};

use super::{
    heat_map::heat_map,
    network::{Values, draw},
    shading::Shading,
};
use crate::Figure;

/// A finer grid is not drawn.
const MAX_SIDE: usize = 200;

pub(crate) fn pattern_network(pattern: &Pattern) -> Option<Figure> {
    let figure = draw("The pattern network", pattern.network(), Values::Hidden).ok()?;
    let purpose =
        "It is asked about each pair of the substrate's nodes, and gives the champion's weights.";
    Some(Figure { caption: format!("{purpose} {}", figure.caption), ..figure })
}

/// The weights from a grid of inputs into the middle node of the next layer.
pub(crate) fn receptive_field(pattern: &Pattern, champion: &Network) -> Option<Figure> {
    let [Layer::Grid([columns, rows]), next, ..] = pattern.substrate().layers() else {
        return None;
    };
    let middle = match next {
        Layer::Grid([columns, rows]) => rows / 2 * columns + columns / 2,
        Layer::Points(points) => points.len() / 2,
    };
    let mut cells = (*columns.max(rows) <= MAX_SIDE).then(|| vec![vec![0.0; *columns]; *rows])?;
    for link in champion.wiring().nodes().nth(middle)?.1 {
        let (row, column) = (link.source.from / columns, link.source.from % columns);
        // A heat map's rows run upwards, and a grid is drawn with its first row on top.
        cells[rows.checked_sub(row + 1)?][column] = link.weight;
    }
    let strongest = cells.iter().flatten().map(|weight| weight.abs()).reduce(f32::max)?;
    let axis = |label: &str, count: usize, [first, last]: [usize; 2]| {
        let half_cell = 0.5 / count as f32;
        let ticks = vec![(half_cell, first.to_string()), (1.0 - half_cell, last.to_string())];
        Axis { label: label.into(), ticks }
    };
    let axes =
        [axis("input's column", *columns, [1, *columns]), axis("input's row", *rows, [*rows, 1])];
    let range = [-strongest, strongest];
    let map = HeatMap { rows: cells, axes, measure: "weight".into(), range };
    Some(heat_map("What one node sees", &map, Shading::Signed(strongest)).captioned(
        "The weights from the inputs into the middle node of the next layer. A blank cell has no link.",
    ))
}
