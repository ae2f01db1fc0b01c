//! Values as shades, with the bar that explains them.

use std::collections::BTreeMap;

use maud::{Markup, html};
use neatwork::figures::fitness;

use crate::{
    chart::rectangle,
    figure::{label, px},
};

/// The shades of each colour.
const SHADES: i32 = 16;
/// Even the faintest shade must differ from an empty cell.
const FAINTEST: f64 = 0.2;
const BAR_WIDTH: f64 = 160.0;
pub(crate) const BAR_HEIGHT: f64 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shading {
    /// One colour, from its faintest at the first value to its strongest at the second.
    Between([f32; 2]),
    /// A colour for each sign, which is strongest at this size.
    Signed(f32),
}

/// The rectangles of each shade, as path data. Negative shades are those of negative values.
#[derive(Default)]
pub(crate) struct Cells(BTreeMap<i32, String>);

impl Shading {
    /// NaN has no shade, and nor has 0 between the two signs.
    pub fn shade(self, value: f32) -> Option<i32> {
        let step = |share: f64| ((share * f64::from(SHADES)).ceil() as i32).clamp(1, SHADES);
        match self {
            _ if value.is_nan() => None,
            Self::Between([first, last]) if first == last => Some(SHADES),
            Self::Between(range) => {
                let [first, last] = range.map(f64::from);
                Some(step((f64::from(value) - first) / (last - first)))
            }
            Self::Signed(_) if value == 0.0 => None,
            Self::Signed(most) => Some(value.signum() as i32 * step((value.abs() / most).into())),
        }
    }

    /// The bar under the name of what it measures, in the middle of a figure of this width.
    pub fn bar(self, measure: &str, width: f64) -> Markup {
        let (ends, shades): (_, Vec<i32>) = match self {
            Self::Between(range) => (range, (1..=SHADES).collect()),
            Self::Signed(most) => ([-most, most], (-SHADES..0).chain(1..=SHADES).collect()),
        };
        let left = (width - BAR_WIDTH) / 2.0;
        let edge = |index: usize| px(left + BAR_WIDTH * index as f64 / shades.len() as f64);
        let mut cells = Cells::default();
        for (index, &shade) in shades.iter().enumerate() {
            cells.add(shade, [edge(index), 23.0], [edge(index + 1), 35.0]);
        }
        let [low, high] =
            ends.map(|end| fitness(end.into()).replacen('-', "−", usize::from(end < 0.0)));
        html! {
            text.middle x=(px(width / 2.0)) y="15" { (label(measure, width)) }
            (cells.draw())
            text.end.muted x=(px(left - 6.0)) y="34" { (low) }
            text.muted x=(px(left + BAR_WIDTH + 6.0)) y="34" { (high) }
        }
    }
}

impl Cells {
    pub fn add(&mut self, shade: i32, corner: [f64; 2], opposite: [f64; 2]) {
        *self.0.entry(shade).or_default() += &rectangle(corner, opposite);
    }

    pub fn draw(&self) -> Markup {
        html! {
            @for (shade, data) in &self.0 {
                @let strength = f64::from(shade.abs() - 1) / f64::from(SHADES - 1);
                path class={ "fill band " (if *shade < 0 { "c1" } else { "c0" }) }
                    opacity=(format!("{:.2}", FAINTEST + (1.0 - FAINTEST) * strength)) d=(data) {}
            }
        }
    }
}
