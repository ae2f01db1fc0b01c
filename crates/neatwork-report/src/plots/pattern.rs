//! What HyperNEAT evolved.

use neatwork::{
    Layer, Pattern,
    core::{Axis, HeatMap},
    figures::count,
    net::Network,
};

use super::{heat_map::heat_map, network::network_figure};
use crate::Figure;

/// A finer grid is not drawn.
const MAX_SIDE: usize = 200;

pub(crate) fn pattern_network(pattern: &Pattern) -> Option<Figure> {
    let figure = network_figure(pattern.network()).ok()?;
    Some(Figure { title: "The pattern network".into(), ..figure }.captioned(
        "It is asked about each pair of the substrate's nodes, and gives the champion's weights.",
    ))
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
    let weights = || cells.iter().flatten().copied();
    let range = [weights().reduce(f32::min)?, weights().reduce(f32::max)?];
    let axes = ["column", "row"].map(|label| Axis { label: label.into(), ticks: Vec::new() });
    let map = HeatMap { rows: cells, axes, measure: "weight".into(), range };
    Some(heat_map("What one node sees", &map).captioned(format!(
        "The weights from the inputs into the middle node of the next layer. The champion has {} links in all.",
        count(champion.wiring().link_count() as u64)
    )))
}
