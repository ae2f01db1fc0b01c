//! A grid of values as shades.

use maud::html;
use neatwork::core::{Axis, HeatMap};

use super::shading::{BAR_HEIGHT, Cells, Shading};
use crate::{
    Figure,
    chart::{Chart, rectangle},
    figure::{WIDTH, label},
    scale::Scale,
};

/// A finer grid is sampled down to this many cells a side.
const MOST_CELLS: usize = 128;
const TICK_WIDTH: f64 = 90.0;

pub(crate) fn heat_map(title: &str, map: &HeatMap, shading: Shading) -> Figure {
    let scale = |axis: &Axis| {
        let ticks = axis.ticks.iter();
        Scale::labelled(ticks.map(|(share, text)| (f64::from(*share), label(text, TICK_WIDTH))))
    };
    let ([x, y], bar) = (&map.axes, shading.bar(&map.measure, WIDTH));
    let mut chart = Chart::under(bar, BAR_HEIGHT, (scale(x), &x.label), (scale(y), &y.label), 0.0);
    // Cells are square unless that makes a sliver, so that a maze keeps its shape.
    let columns = map.rows.first().map_or(1, Vec::len).max(1);
    chart.shape((map.rows.len() as f64 / columns as f64).clamp(0.2, 1.25));

    let mut cells = Cells::default();
    let rows = Vec::from_iter(sample(&map.rows));
    for (index, row) in rows.iter().enumerate() {
        let [bottom, top] = [index, index + 1].map(|edge| edge as f64 / rows.len() as f64);
        let shades = Vec::from_iter(sample(row).map(|&value| shading.shade(value)));
        let mut start = 0;
        for run in shades.chunk_by(|a, b| a == b) {
            let [left, right] = [start, start + run.len()].map(|x| x as f64 / shades.len() as f64);
            if let Some(shade) = run[0] {
                cells.add(shade, chart.at_shares(left, bottom), chart.at_shares(right, top));
            }
            start += run.len();
        }
    }
    let frame = rectangle(chart.at_shares(0.0, 0.0), chart.at_shares(1.0, 1.0));
    chart.add(html! { path.paper.axis d=(frame) {} (cells.draw()) });
    chart.finish(title)
}

fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let count = items.len().min(MOST_CELLS);
    (0..count).map(move |cell| &items[cell * items.len() / count])
}
