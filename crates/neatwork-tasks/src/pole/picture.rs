//! Pictures of the poles.

use neatwork_core::{Frame, Role, Stage};
use neatwork_math::{cos, sin};

use super::cart::{HALF_LENGTH, TRACK_LIMIT};

/// A balanced pole shows nothing new after this many actions.
const REPLAY_STEPS: u64 = 1000;
const CART: [f32; 2] = [0.3, 0.16];
/// Poles are drawn this much longer than they are, so that the short one can be seen.
const STRETCH: [f32; 2] = [1.6, 4.0];

pub fn stage() -> Stage {
    let end = TRACK_LIMIT + CART[0];
    let mut stage = Stage::new([-end - 0.1, -0.3], [end + 0.1, 2.0]);
    stage.scenery.line(Role::Solid, [[-end, 0.15], [-end, -0.1], [end, -0.1], [end, 0.15]]);
    stage.scenery.line(Role::Faint, [[0.0, -0.25], [0.0, 1.9]]);
    stage.steps = REPLAY_STEPS;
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
