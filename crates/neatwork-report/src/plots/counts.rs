//! A table of counts, each shaded by its share of its row.

use maud::html;
use neatwork::{core::Counts, figures::count};

use crate::{
    Figure,
    figure::{WIDTH, label, px, widest},
};

const ROW_HEIGHT: f64 = 42.0;
const TOP: f64 = 44.0;
const NAME_WIDTH: f64 = 110.0;
/// Text can be read on a shade up to this strong, in light mode and dark.
const STRONGEST: f64 = 0.6;
const FAINTEST: f64 = 0.08;

pub(crate) fn counts(title: &str, Counts { axes, columns, rows }: &Counts) -> Figure {
    let names = Vec::from_iter(rows.iter().map(|(name, _)| label(name, NAME_WIDTH)));
    let left = px(widest(&names) + 34.0);
    let numbers = rows.iter().flat_map(|(_, counts)| counts).map(|&number| count(number));
    let pitch = ((WIDTH - left - 2.0) / columns.len().max(1) as f64).max(widest(numbers) + 8.0);
    let [right, bottom] =
        [left + pitch * columns.len() as f64, TOP + ROW_HEIGHT * rows.len() as f64];
    let x = |column: usize, share: f64| px(left + pitch * (column as f64 + share));
    let body = html! {
        text.middle x=(px(left.midpoint(right))) y="15" { (label(&axes[0], right - left)) }
        text.middle transform={ "translate(15 " (TOP.midpoint(bottom)) ") rotate(-90)" } { (label(&axes[1], bottom - TOP)) }
        @for (column, name) in columns.iter().enumerate() {
            text.middle.muted x=(x(column, 0.5)) y=(TOP - 7.0) { (label(name, pitch)) }
        }
        @for (row, (name, (_, counts))) in names.iter().zip(rows).enumerate() {
            @let y = TOP + ROW_HEIGHT * row as f64;
            @let total: f64 = counts.iter().map(|&number| number as f64).sum();
            text.end.muted x=(px(left - 6.0)) y=(y + 26.0) { (name) }
            @for (column, &number) in counts.iter().take(columns.len()).enumerate() {
                @let shade = if number == 0 { 0.0 } else { FAINTEST + (STRONGEST - FAINTEST) * number as f64 / total };
                rect.fill.grid.c0 x=(x(column, 0.0)) y=(y) width=(px(pitch)) height=(ROW_HEIGHT) fill-opacity=(format!("{shade:.2}")) {}
                text.middle.muted[number == 0] x=(x(column, 0.5)) y=(y + 26.0) { (count(number)) }
            }
        }
    };
    Figure::new(title, [WIDTH.max(right + 2.0), bottom + 2.0], body)
}
