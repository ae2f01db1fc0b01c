//! A grid of values as shades of one colour.

use maud::html;
use neatwork::{
    core::{Axis, HeatMap},
    figures,
};

use crate::{
    Figure,
    chart::{Chart, rectangle},
    figure::label,
    scale::Scale,
};

const SHADES: usize = 20;
/// A finer grid is sampled down to this many cells a side.
const MOST_CELLS: usize = 128;

pub(crate) fn heat_map(title: &str, map: &HeatMap) -> Figure {
    let scale = |axis: &Axis| {
        Scale::labelled(axis.ticks.iter().map(|(share, text)| (f64::from(*share), label(text, 10))))
    };
    let [x, y] = &map.axes;
    let mut chart = Chart::new((scale(x), &x.label), (scale(y), &y.label), 260.0, &[]);
    let beside = chart.square() + 16.0;

    let [faintest, strongest] = map.range.map(f64::from);
    let mut shades = vec![String::new(); SHADES];
    for ([bottom, top], row) in cells(&map.rows) {
        for ([left, right], &value) in cells(row).filter(|(_, value)| !value.is_nan()) {
            let share = if faintest == strongest {
                1.0
            } else {
                (f64::from(value) - faintest) / (strongest - faintest)
            };
            let shade = ((share * SHADES as f64) as usize).min(SHADES - 1);
            shades[shade] += &rectangle(chart.at_shares(left, bottom), chart.at_shares(right, top));
        }
    }
    let height_at = |share: f64| chart.at_shares(0.0, share)[1];
    let marks = html! {
        @for (shade, data) in shades.iter().enumerate() {
            @let [low, high] = [shade, shade + 1].map(|edge| height_at(edge as f64 / SHADES as f64));
            path.fill.band.c0 opacity=(format!("{:.2}", 0.1 + 0.9 * shade as f64 / (SHADES - 1) as f64))
                d={ (data) (rectangle([beside, low], [beside + 12.0, high])) } {}
        }
        text.muted x=(beside + 17.0) y=(height_at(1.0) + 9.0) { (figures::fitness(strongest)) }
        text.muted x=(beside + 17.0) y=(height_at(0.0)) { (figures::fitness(faintest)) }
        text.middle transform={ "translate(" (beside + 28.0) " " (height_at(0.5)) ") rotate(-90)" } { (label(&map.measure, 30)) }
    };
    chart.add(marks);
    chart.finish(title)
}

/// The items that are drawn, each with the shares of the side that it spans.
fn cells<T>(items: &[T]) -> impl Iterator<Item = ([f64; 2], &T)> {
    let count = items.len().min(MOST_CELLS);
    (0..count).map(move |cell| {
        (
            [cell, cell + 1].map(|edge| edge as f64 / count as f64),
            &items[cell * items.len() / count],
        )
    })
}
