//! Pictures of the poles.

use neatwork_core::{Axis, Exhibit, Frame, HeatMap, Picture, Role, Stage};
use neatwork_math::{cos, sin};

use super::{
    HiddenPole,
    cart::{HALF_LENGTH, TRACK_LIMIT},
    hidden::{EPISODE, STARTS_TO_PASS},
};

const CART: [f32; 2] = [0.3, 0.16];
/// Poles are drawn this much longer than they are, so that the short one can be seen.
const STRETCH: [f32; 2] = [1.6, 4.0];

pub fn stage() -> Stage {
    let end = TRACK_LIMIT + CART[0];
    let mut stage = Stage::new([-end - 0.1, -0.3], [end + 0.1, 2.0]);
    stage.scenery.line(Role::Solid, [[-end, 0.15], [-end, -0.1], [end, -0.1], [end, 0.15]]);
    stage.scenery.line(Role::Faint, [[0.0, -0.25], [0.0, 1.9]]);
    stage.steps = EPISODE;
    stage
}

pub fn draw(state: &[f32], frame: &mut Frame) {
    let (x, [reach, top]) = (state[0], CART);
    frame.canvas.rectangle(Role::Agent, [x - reach, -0.06], [x + reach, top]);
    let offsets = if state.len() > 4 { [-0.12, 0.16] } else { [0.0; 2] };
    for (pole, angle) in state[2..].iter().step_by(2).enumerate() {
        let (foot, length) = (x + offsets[pole], 2.0 * HALF_LENGTH[pole] * STRETCH[pole]);
        frame.canvas.line(
            [Role::Accent, Role::Goal][pole],
            [[foot, top], [foot + length * sin(*angle), top + length * cos(*angle)]],
        );
    }
}

/// The 625 starts as five by five blocks of the cart's, each five by five of the pole's.
pub fn starts(survival: &[u64]) -> Exhibit {
    let cell = |column: usize, row: usize| {
        survival[125 * (column / 5) + 25 * (row / 5) + 5 * (column % 5) + row % 5] as f32
    };
    // An empty line parts the blocks.
    let spaced = || (0..29).map(|line| (line % 6 < 5).then_some(line - line / 6));
    let rows = spaced().map(|row| {
        spaced()
            .map(|column| column.zip(row).map_or(f32::NAN, |(column, row)| cell(column, row)))
            .collect()
    });
    let axis = |label: &str, variable: usize, stride: u64| {
        let tick = |block: u64| {
            (
                (6.0 * block as f32 + 2.5) / 29.0,
                format!("{:.1}", HiddenPole::start(block * stride)[variable]),
            )
        };
        Axis { label: label.into(), ticks: (0..5).map(tick).collect() }
    };
    let axes = [axis("cart's position (m)", 0, 125), axis("cart's speed (m/s)", 1, 25)];
    let passed = survival.iter().filter(|&&steps| steps == EPISODE).count();
    Exhibit {
        title: "The 625 starts".into(),
        caption: format!(
            "It lasts all {EPISODE} steps from {passed} of them, and needs {STARTS_TO_PASS}. \
             Within a block, the long pole's angle rises to the right and its spin upwards."
        ),
        picture: Picture::HeatMap(HeatMap {
            rows: rows.collect(),
            axes,
            measure: "steps survived".into(),
            range: [0.0, EPISODE as f32],
        }),
    }
}
