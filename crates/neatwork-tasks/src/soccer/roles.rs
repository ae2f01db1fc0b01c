//! Who does what away from the ball. Each player works this out for itself.

use neatwork_core::Point;

use super::pitch::{Ball, HALF, forwards, goal_of, on_pitch, stride};
use crate::geometry::distance;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Keeper,
    Defender,
    Attacker,
}

/// The position that `player` takes, from where it believes its team and the ball to be: the
/// nearest to the ball attacks, and of the others the nearer to goal keeps it.
pub fn choose(player: usize, team: [Point; 3], ball: Point) -> Position {
    let nearer = |to: Point| {
        move |&a: &usize, &b: &usize| distance(team[a], to).total_cmp(&distance(team[b], to))
    };
    let attacker = (0..3).min_by(nearer(ball));
    let keeper =
        (0..3).filter(|&other| Some(other) != attacker).min_by(nearer(goal_of(player / 3)));
    match Some(player % 3) {
        own if own == attacker => Position::Attacker,
        own if own == keeper => Position::Keeper,
        _ => Position::Defender,
    }
}

/// Where a player in a position runs.
pub fn post(position: Position, team: usize, own: Point, ball: Ball, has_ball: bool) -> Point {
    let (goal, [x, y]) = (goal_of(team), ball.position);
    // The point on the ball's way that is about as many ticks off as the player is.
    let lead = |share: f32| {
        [0, 1].map(|axis| {
            ball.position[axis]
                + ball.velocity[axis] * (share * distance(own, ball.position)).min(12.0)
        })
    };
    on_pitch(match position {
        Position::Attacker => lead(0.25),
        Position::Keeper => stride(goal, lead(0.25), if has_ball { 14.0 } else { 5.0 }),
        // With the ball, it runs up the other wing to take a pass.
        Position::Defender if has_ball => {
            [(x + 18.0 * forwards(team)).clamp(12.0 - HALF[0], HALF[0] - 12.0), -10f32.copysign(y)]
        }
        Position::Defender => stride(goal, ball.position, 0.6 * distance(goal, ball.position)),
    })
}
