//! The frame of a plot: axes, a key, and marks placed by value.

use std::fmt::Write;

use maud::{Markup, html};

use crate::{
    Figure,
    figure::{WIDTH, label, px, widest, width_of},
    key::{Entry, LINE_HEIGHT, key},
    scale::Scale,
};

/// How many colours the style sheet has.
const COLOURS: usize = 8;
/// The room under the plotting area, for the ticks and the axis's name.
const FOOT: f64 = 46.0;

/// The classes of series number `index`. Once the colours run out, lines are dashed.
pub(crate) fn colour(index: usize) -> String {
    format!("c{}{}", index % COLOURS, if index / COLOURS % 2 == 1 { " dashed" } else { "" })
}

pub(crate) struct Chart {
    x: Scale,
    y: Scale,
    names: [String; 2],
    /// The plotting area's edges.
    left: f64,
    right: f64,
    top: f64,
    height: f64,
    marks: Vec<Markup>,
}

impl Chart {
    /// A chart whose plotting area is `height` tall, under a key.
    pub fn new(x: (Scale, &str), y: (Scale, &str), height: f64, entries: &[Entry]) -> Self {
        let (key, bottom) = key(entries, 2.0, WIDTH);
        Self::under(key, bottom, x, y, height)
    }

    /// The same under any heading, which ends at `bottom`.
    pub fn under(
        heading: Markup,
        bottom: f64,
        x: (Scale, &str),
        y: (Scale, &str),
        height: f64,
    ) -> Self {
        let [across, up] = [&x.0, &y.0].map(|scale| widest(scale.ticks.iter().map(|tick| &tick.1)));
        // A label at either end of the horizontal axis is centred on that end.
        let overhang = across / 2.0 + 4.0;
        let left = px(overhang.max(up + if y.1.is_empty() { 8.0 } else { 30.0 }));
        let (right, top) = (px(WIDTH - overhang.max(8.0)), bottom + 14.0);
        let names = [x.0.name(x.1), y.0.name(y.1)];
        Self { x: x.0, y: y.0, names, left, right, top, height, marks: vec![heading] }
    }

    /// Makes the plotting area's height this share of its width.
    pub fn shape(&mut self, share: f64) {
        self.height = px(share * (self.right - self.left));
    }

    /// The point at these shares of the two axes.
    pub fn at_shares(&self, x: f64, y: f64) -> [f64; 2] {
        [px(self.left + x * (self.right - self.left)), px(self.top + (1.0 - y) * self.height)]
    }

    pub fn at(&self, x: f64, y: f64) -> [f64; 2] {
        self.at_shares(self.x.share(x), self.y.share(y))
    }

    /// A line, broken wherever a value is not finite. A point on its own shows as a dot.
    pub fn line(&mut self, class: &str, points: impl IntoIterator<Item = (f64, f64)>) {
        let points: Vec<_> =
            points.into_iter().map(|(x, y)| y.is_finite().then(|| self.at(x, y))).collect();
        for run in points.split(Option::is_none) {
            if let [Some([x, y])] = run {
                self.add(html! { circle class={ "fill " (class) } cx=(x) cy=(y) r=(if points.len() > 20 { 1.5 } else { 4.0 }) {} });
            } else if !run.is_empty() {
                self.add(html! { path class={ "stroke " (class) } d=(path(run.iter().flatten().copied())) {} });
            }
        }
    }

    pub fn add(&mut self, mark: Markup) {
        self.marks.push(mark);
    }

    pub fn finish(self, title: &str) -> Figure {
        let bottom = px(self.top + self.height);
        let across = spaced(&self.x.ticks, self.right - self.left, |text| width_of(text) + 6.0);
        let up = spaced(&self.y.ticks, self.height, |_| LINE_HEIGHT);
        let (x_name, x_middle) = centred(&self.names[0], self.left.midpoint(self.right), WIDTH);
        let (y_name, y_middle) = centred(&self.names[1], self.top.midpoint(bottom), bottom + FOOT);
        let body = html! {
            @for (share, text) in up {
                @let [x, y] = self.at_shares(0.0, *share);
                path.grid d={ "M" (x) " " (y) "H" (self.right) } {}
                text.end.muted x=(px(x - 6.0)) y=(px(y + 4.0)) { (text) }
            }
            @for (share, text) in across {
                @let [x, _] = self.at_shares(*share, 0.0);
                path.axis d={ "M" (x) " " (bottom) "v4" } {}
                text.middle.muted x=(x) y=(px(bottom + 21.0)) { (text) }
            }
            path.axis d={ "M" (self.left) " " (bottom) "H" (self.right) } {}
            text.middle x=(x_middle) y=(px(bottom + 40.0)) { (x_name) }
            text.middle transform={ "translate(15 " (y_middle) ") rotate(-90)" } { (y_name) }
            @for mark in &self.marks { (mark) }
        };
        Figure::new(title, [WIDTH, bottom + FOOT], body)
    }
}

/// As many evenly chosen ticks as have room on an axis of this length.
fn spaced(ticks: &[(f64, String)], length: f64, room: fn(&str) -> f64) -> Vec<&(f64, String)> {
    let mut ticks = Vec::from_iter(ticks);
    ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let overlap = |pair: &[&(f64, String)]| {
        (pair[1].0 - pair[0].0) * length < room(&pair[0].1).midpoint(room(&pair[1].1))
    };
    while ticks.windows(2).any(overlap) {
        ticks = ticks.into_iter().step_by(2).collect();
    }
    ticks
}

/// An axis's name, and the place nearest to `middle` at which it stays within a figure's side.
fn centred(name: &str, middle: f64, side: f64) -> (String, f64) {
    let name = label(name, side - 4.0);
    let half = width_of(&name) / 2.0 + 2.0;
    (name, px(middle.max(half).min(side - half)))
}

/// Path data through the points.
pub(crate) fn path(points: impl IntoIterator<Item = [f64; 2]>) -> String {
    let mut data = String::new();
    for [x, y] in points {
        let command = if data.is_empty() { 'M' } else { ' ' };
        let _ = write!(data, "{command}{x} {y}");
    }
    data
}

/// Path data for the rectangle between two corners.
pub(crate) fn rectangle([x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("M{x1} {y1}H{x2}V{y2}H{x1}z")
}
