//! The parts of the control tasks' replays.

use neatwork_core::{Frame, Point, Role, Stage, Symbol};
use neatwork_math::{cos, sin};

/// Half of a cart's width and height.
const CART: [f32; 2] = [0.25, 0.08];
const MARGIN: f32 = 0.15;

pub const CART_KEY: &[(Role, Symbol, &str)] =
    &[(Role::Agent, Symbol::Block, "cart"), (Role::Accent, Symbol::Line, "pole")];
pub const OFF_TRACK: &str = "The cart has run off the track.";

/// A track on which a cart's centre stays within ±`limit`, seen between two heights.
pub fn track(limit: f32, [bottom, top]: [f32; 2]) -> Stage {
    let (end, floor) = (limit + CART[0], -CART[1]);
    let mut stage = Stage::new([-end - MARGIN, bottom], [end + MARGIN, top]);
    stage.scenery.line(Role::Solid, [[-end, MARGIN], [-end, floor], [end, floor], [end, MARGIN]]);
    stage.scenery.line(Role::Faint, [[0.0, bottom], [0.0, top]]);
    stage
}

/// A fixed hinge, with room for an arm of this reach.
pub fn pivot(reach: f32) -> Stage {
    let mut stage = Stage::new([-reach - MARGIN; 2], [reach + MARGIN; 2]);
    stage.scenery.disc(Role::Solid, [0.0; 2], reach / 25.0);
    stage
}

pub fn cart(frame: &mut Frame, x: f32, angle: f32, pole_length: f32) {
    frame.canvas.rectangle(Role::Agent, [x - CART[0], -CART[1]], [x + CART[0], CART[1]]);
    rod(frame, Role::Accent, [x, 0.0], angle, pole_length);
}

/// Draws a rod at an angle clockwise from upright, and returns its far end.
pub fn rod(frame: &mut Frame, role: Role, [x, y]: Point, angle: f32, length: f32) -> Point {
    let end = [x + length * sin(angle), y + length * cos(angle)];
    frame.canvas.line(role, [[x, y], end]);
    end
}

/// How far a rod is from upright.
pub fn tilt(name: &str, angle: f32) -> String {
    format!("The {name} is {:.0}° from upright.", super::wrapped(angle).abs().to_degrees())
}
