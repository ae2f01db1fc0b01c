//! What the round robots share.

use neatwork_core::{Frame, Point, Role};
use neatwork_math::{Lanes, Mask, cos, sin};

/// A heading in degrees, brought back within ±180 after a turn of less than a circle.
#[inline(always)]
pub(crate) fn turned<L: Lanes>(heading: L, turn: L) -> L {
    let heading = heading + turn;
    let wrapped = heading.below(heading.splat(0.0)).select(heading + 360.0, heading - 360.0);
    heading.within(180.0).select(heading, wrapped)
}

/// The unit vector of a heading in degrees.
#[inline(always)]
pub(crate) fn direction<L: Lanes>(heading: L) -> [L; 2] {
    let angle = heading * 1f32.to_radians();
    [cos(angle), sin(angle)]
}

/// An output held between 0 and 1, less a half. NaN counts as no command.
#[inline(always)]
pub(crate) fn command<L: Lanes>(output: L) -> L {
    output.equals(output).select(output.at_least(0.0).at_most(1.0) - 0.5, output.splat(0.0))
}

pub(crate) fn draw([x, y]: Point, [ahead_x, ahead_y]: Point, radius: f32, frame: &mut Frame) {
    frame.canvas.disc(Role::Agent, [x, y], radius);
    frame.canvas.line(Role::Solid, [[x, y], [x + radius * ahead_x, y + radius * ahead_y]]);
    frame.position = Some([x, y]);
}
