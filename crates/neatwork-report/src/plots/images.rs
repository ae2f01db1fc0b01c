//! Small grey images in a grid.

use std::fmt::Write;

use maud::html;
use neatwork::core::Image;

use crate::{
    Figure,
    figure::{WIDTH, label, px},
};

const SHADES: usize = 32;

/// One path for each shade, made of a line for each run of pixels.
fn shades(image: &Image) -> Vec<String> {
    let (mut paths, shade) =
        (vec![String::new(); SHADES], |pixel: u8| usize::from(pixel) * SHADES / 256);
    for (y, row) in image.pixels.chunks(image.width.max(1)).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|&a, &b| shade(a) == shade(b)) {
            let _ = write!(paths[shade(run[0])], "M{x} {y}h{}", run.len());
            x += run.len();
        }
    }
    paths
}

pub(crate) fn images(title: &str, images: &[Image]) -> Figure {
    const GAP: f64 = 5.0;
    let columns = (1.3 * images.len() as f64).sqrt().round().max(1.0);
    let cell = (WIDTH + GAP) / columns;
    let zoom = |image: &Image| (cell - GAP) / image.width.max(1) as f64;
    let height = images
        .iter()
        .map(|image| (image.pixels.len() / image.width.max(1)) as f64 * zoom(image))
        .fold(0.0, f64::max);
    let pitch =
        height + if images.iter().any(|image| !image.label.is_empty()) { 24.0 } else { GAP };
    let body = html! {
        @for (index, image) in images.iter().enumerate() {
            @let (x, y) = (px(index as f64 % columns * cell), px((index as f64 / columns).floor() * pitch));
            g.band transform=(format!("translate({x} {y}) scale({:.3}) translate(0 .5)", zoom(image))) {
                @for (shade, data) in shades(image).iter().enumerate().filter(|(_, data)| !data.is_empty()) {
                    path stroke=(format!("#{0:02x}{0:02x}{0:02x}", shade * 255 / (SHADES - 1))) d=(data) {}
                }
            }
            text.middle x=(px(x + (cell - GAP) / 2.0)) y=(px(y + height + 15.0)) { (label(&image.label, cell - GAP)) }
        }
    };
    Figure::new(title, [WIDTH, px((images.len() as f64 / columns).ceil().max(1.0) * pitch)], body)
}
