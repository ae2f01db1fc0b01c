//! A task's shapes as SVG.

use std::fmt::Write;

use maud::{Markup, html};
use neatwork::core::{Canvas, Point, Role, Shape, Stage};

use crate::{Figure, chart::WIDTH, figure::px};

/// Shapes are placed on a grid this much finer than the figure's units, so that their coordinates
/// are short whole numbers.
const FINENESS: f64 = 8.0;

/// Fits a stage's view, or a window of it, into a box.
pub(crate) struct Projection {
    upper_left: [f64; 2],
    /// Whether x runs to the right, and y down, as 1 or −1.
    signs: [f64; 2],
    zoom: f64,
    pub size: [f64; 2],
}

impl Projection {
    pub fn new(stage: &Stage, window: Option<[f32; 2]>, room: [f64; 2]) -> Self {
        let [[left, bottom], [right, top]] = stage.view.map(|corner| corner.map(f64::from));
        let [width, height] = window
            .map_or([right - left, top - bottom], |size| size.map(f64::from))
            .map(|side| if side.is_normal() { side.abs() } else { 1.0 });
        let zoom = (room[0] / width).min(room[1] / height);
        Self {
            upper_left: [left, top],
            signs: [(right - left).signum(), (bottom - top).signum()],
            zoom,
            size: [px(width * zoom), px(height * zoom)],
        }
    }

    pub fn point(&self, point: Point) -> [i32; 2] {
        [0, 1].map(|axis| {
            self.length((f64::from(point[axis]) - self.upper_left[axis]) * self.signs[axis])
        })
    }

    fn length(&self, length: f64) -> i32 {
        (length * self.zoom * FINENESS).round().clamp(-1e6, 1e6) as i32
    }

    /// The canvas as classes and path data. Neighbours of one kind share a path.
    pub fn paths(&self, canvas: &Canvas) -> Vec<(String, String)> {
        let is_line = |shape: &Shape| matches!(shape, Shape::Line(_));
        let kinds = canvas.0.chunk_by(|a, b| a.0 == b.0 && is_line(&a.1) == is_line(&b.1));
        let path = |shapes: &[(Role, Shape)]| {
            let (role, shape) = &shapes[0];
            let mut data = String::new();
            for (_, shape) in shapes {
                let _ = self.trace(shape, &mut data);
            }
            (
                format!("{} {role:?}", if is_line(shape) { "line" } else { "fill" }).to_lowercase(),
                data,
            )
        };
        kinds.map(path).collect()
    }

    fn trace(&self, shape: &Shape, data: &mut String) -> std::fmt::Result {
        match shape {
            Shape::Disc(centre, radius) => {
                let ([x, y], r) = (self.point(*centre), self.length(radius.abs().into()).max(1));
                write!(data, "M{} {y}a{r} {r} 0 1 0 0-1z", x - r)
            }
            Shape::Line(points) | Shape::Polygon(points) => {
                points.iter().enumerate().try_for_each(|(index, &point)| {
                    let [x, y] = self.point(point);
                    write!(data, "{}{x} {y}", if index == 0 { 'M' } else { ' ' })
                })
            }
        }
    }

    /// Markup in the fine grid's units, clipped to the view and placed at `[x, y]`.
    pub fn window(&self, [x, y]: [f64; 2], contents: Markup) -> Markup {
        let [width, height] = self.size;
        html! {
            svg x=(px(x)) y=(px(y)) width=(width) height=(height) viewBox={ "0 0 " (px(width * FINENESS)) " " (px(height * FINENESS)) } { (contents) }
        }
    }

    pub fn draw(&self, canvas: &Canvas) -> Markup {
        html! { @for (class, data) in self.paths(canvas) { path class=(class) d=(data) {} } }
    }
}

/// One drawing, or several in a grid.
pub(crate) fn drawings(title: &str, stages: &[Stage]) -> Figure {
    const GAP: f64 = 6.0;
    let columns = (stages.len() as f64).sqrt().ceil().max(1.0);
    let cell = (WIDTH + GAP) / columns;
    let projections: Vec<_> = stages
        .iter()
        .map(|stage| Projection::new(stage, None, [cell - GAP, (cell - GAP).min(340.0)]))
        .collect();
    let row_height =
        projections.iter().map(|projection| projection.size[1]).fold(0.0, f64::max) + GAP;
    let body = html! {
        g.small[stages.iter().any(|stage| stages.len() > 1 || stage.window.is_some())] {
            @for (index, (stage, projection)) in stages.iter().zip(&projections).enumerate() {
                @let x = (index as f64 % columns) * cell + (cell - GAP - projection.size[0]) / 2.0;
                (projection.window([x, (index as f64 / columns).floor() * row_height], projection.draw(&stage.scenery)))
            }
        }
    };
    Figure::new(
        title,
        [WIDTH, px((stages.len() as f64 / columns).ceil().max(1.0) * row_height)],
        body,
    )
}
