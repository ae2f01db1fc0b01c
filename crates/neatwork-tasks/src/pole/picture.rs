//! Pictures of the poles.

use neatwork_core::{Frame, Role, Stage, Symbol};
use neatwork_math::{cos, sin};

use super::cart::{ANGLE_LIMIT, HALF_LENGTH, TRACK_LIMIT};

/// A balanced pole shows nothing new after this many actions.
const REPLAY_STEPS: u64 = 1000;
const CART: [f32; 2] = [0.3, 0.16];
/// Poles are drawn this much longer than they are, so that the short one can be seen.
const STRETCH: [f32; 2] = [1.6, 4.0];

/// For this many poles. `senses` says what the champion is shown.
pub fn stage(poles: usize, senses: &str) -> Stage {
    let end = TRACK_LIMIT + CART[0];
    let mut stage = Stage::new([-end - 0.1, -0.3], [end + 0.1, 2.0]);
    stage.scenery.line(Role::Solid, [[-end, 0.15], [-end, -0.1], [end, -0.1], [end, 0.15]]);
    stage.scenery.line(Role::Faint, [[0.0, -0.25], [0.0, 1.9]]);
    stage.steps = REPLAY_STEPS;
    let (what, first) = if poles == 1 { ("the pole", "pole") } else { ("both poles", "long pole") };
    let about = format!(
        "The champion pushes the cart to keep {what} within {:.0}° of upright, and sees {senses}. Lengths are not to scale.",
        ANGLE_LIMIT[poles - 1].to_degrees()
    );
    let key = [
        (Role::Agent, Symbol::Block, "cart"),
        (Role::Accent, Symbol::Line, first),
        (Role::Goal, Symbol::Line, "short pole"),
    ];
    stage.explained(about, &key[..=poles])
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
    let poles = state.len() / 2 - 1;
    let are_up = state[2..].iter().step_by(2).all(|angle| angle.abs() <= ANGLE_LIMIT[poles - 1]);
    frame.status = match poles {
        _ if x.abs() > TRACK_LIMIT => "The cart has run off the track.",
        _ if !are_up => "A pole has tipped too far.",
        1 => "The pole is up.",
        _ => "Both poles are up.",
    }
    .into();
}
