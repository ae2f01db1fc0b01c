//! Lines as the cells of a grid that they cross, which bounds the room that any number take.

use std::fmt::Write;

use maud::{Markup, html};

/// The most cells along a side.
const MOST_CELLS: i32 = 2048;

/// The finest picture of the segments, in cells of `finest` or more, that fits in `bytes`.
pub(super) fn raster(class: &str, segments: &[[[i32; 2]; 2]], finest: i32, bytes: usize) -> Markup {
    let along = |axis: usize| segments.as_flattened().iter().map(move |point| point[axis]);
    let origin = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let size = [0, 1].map(|axis| along(axis).max().unwrap_or(0) - origin[axis]);
    let mut cell = finest.max(size[0].max(size[1]) / MOST_CELLS);
    let data = loop {
        let in_cells = |point: [i32; 2]| [0, 1].map(|axis| (point[axis] - origin[axis]) / cell);
        let segments = segments.iter().map(|ends| ends.map(in_cells));
        let data = runs(segments, size.map(|side| (side / cell + 1) as usize));
        if data.len() <= bytes {
            break data;
        }
        cell += cell.max(4) / 4;
    };
    let transform = format!("translate({} {}) scale({cell})", origin[0], origin[1] + cell / 2);
    html! { path class={ "raster " (class) } transform=(transform) d=(data) {} }
}

/// Path data with a stroke for each run of crossed cells in a row.
fn runs(segments: impl Iterator<Item = [[i32; 2]; 2]>, [columns, rows]: [usize; 2]) -> String {
    let mut crossed = vec![false; columns * rows];
    for [[x1, y1], [x2, y2]] in segments {
        let steps = (x2 - x1).abs().max((y2 - y1).abs()).max(1);
        for step in 0..=steps {
            let (x, y) = (x1 + (x2 - x1) * step / steps, y1 + (y2 - y1) * step / steps);
            crossed[y as usize * columns + x as usize] = true;
        }
    }
    let mut data = String::new();
    for (y, row) in crossed.chunks(columns).enumerate().filter(|(_, row)| row.contains(&true)) {
        let _ = write!(data, "M0 {y}");
        for run in row.chunk_by(|a, b| a == b) {
            let _ = match run[0] {
                true => write!(data, "h{}", run.len()),
                false => write!(data, "m{} 0", run.len()),
            };
        }
    }
    data
}
