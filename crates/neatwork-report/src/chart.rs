//! The frame of a plot: axes, a legend, and marks placed by value.

use std::fmt::Write;

use maud::{Markup, html};

use crate::{
    Figure,
    figure::{label, px, width_of},
    scale::Scale,
};

pub(crate) const WIDTH: f64 = 440.0;
const RIGHT: f64 = WIDTH - 24.0;
const LINE: f64 = 18.0;
/// How many colours the style sheet has.
const COLOURS: usize = 8;

/// The classes of series number `index`. Once the colours run out, lines are dashed.
pub(crate) fn colour(index: usize) -> String {
    format!("c{}{}", index % COLOURS, if index / COLOURS % 2 == 1 { " dashed" } else { "" })
}

pub(crate) struct Chart {
    x: Scale,
    y: Scale,
    names: [String; 2],
    left: f64,
    top: f64,
    height: f64,
    /// Where the horizontal axis ends.
    right: f64,
    marks: Vec<Markup>,
}

impl Chart {
    /// A chart whose plotting area is `height` tall, under a legend of names and their classes.
    pub fn new(
        x: (Scale, &str),
        mut y: (Scale, &str),
        height: f64,
        legend: &[(String, String)],
    ) -> Self {
        if y.0.ticks.len() as f64 * LINE > height {
            y.0.ticks = y.0.ticks.into_iter().step_by(2).collect();
        }
        let widest = y.0.ticks.iter().map(|(_, text)| width_of(text)).fold(0.0, f64::max);
        let left = px(widest + if y.1.is_empty() { 12.0 } else { 30.0 });
        let (key, top) = draw_legend(legend, left.min(60.0));
        let names = [x.0.name(x.1), y.0.name(y.1)];
        Self { x: x.0, y: y.0, names, left, top, height, right: RIGHT, marks: vec![key] }
    }

    /// Makes the plotting area square, and returns the left edge of the room that this frees.
    pub fn square(&mut self) -> f64 {
        self.right = self.left + self.height;
        self.right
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
        let bottom = self.top + self.height;
        let body = html! {
            @for (share, text) in &self.y.ticks {
                @let [x, y] = self.at_shares(0.0, *share);
                path.grid d={ "M" (x) " " (y) "H" (self.right) } {}
                text.end.muted x=(x - 6.0) y=(px(y + 4.0)) { (text) }
            }
            @for (share, text) in &self.x.ticks {
                @let [x, _] = self.at_shares(*share, 0.0);
                path.axis d={ "M" (x) " " (bottom) "v4" } {}
                text.middle.muted x=(x) y=(bottom + 18.0) { (text) }
            }
            path.axis d={ "M" (self.left) " " (bottom) "H" (self.right) } {}
            text.middle x=(px(self.left.midpoint(self.right))) y=(bottom + 36.0) { (self.names[0]) }
            text.middle transform={ "translate(13 " (self.top.midpoint(bottom)) ") rotate(-90)" } { (self.names[1]) }
            @for mark in &self.marks { (mark) }
        };
        Figure::new(title, [WIDTH, bottom + 44.0], body)
    }
}

/// The legend, in as many lines as it needs, and the height that it takes.
fn draw_legend(entries: &[(String, String)], left: f64) -> (Markup, f64) {
    let (mut x, mut y) = (left, 12.0);
    let places = entries.iter().map(|(name, class)| {
        let name = label(name, 40);
        let width = 34.0 + width_of(&name);
        if x + width > WIDTH + 10.0 && x > left {
            (x, y) = (left, y + LINE);
        }
        x += width;
        (px(x - width), y, name, class)
    });
    let places: Vec<_> = places.collect();
    let key = html! {
        @for (x, y, name, class) in &places {
            path class={ "stroke key " (class) } d={ "M" (x) " " (y - 4.0) "h16" } {}
            text x=(px(x + 21.0)) y=(y) { (name) }
        }
    };
    (key, if places.is_empty() { 12.0 } else { y + 16.0 })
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
