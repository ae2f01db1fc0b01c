//! The pitch and the ball. Team 0 attacks along +x.

use neatwork_core::Point;

use crate::geometry::distance;

/// Half the length and width of the pitch, and half the width of a goal.
pub const HALF: Point = [50.0, 30.0];
pub const GOAL_POST: f32 = 7.0;
/// Speeds, in lengths a tick.
pub const RUN: f32 = 1.0;
pub const DRIBBLE: f32 = 0.75;
pub const KICK: f32 = 3.5;
pub const ROLL: f32 = 0.97;
/// A player this near a ball can take it.
pub const REACH: f32 = 1.8;

/// Which way along x a team attacks.
pub fn forwards(team: usize) -> f32 {
    [1.0, -1.0][team]
}

pub fn goal_of(team: usize) -> Point {
    [-forwards(team) * HALF[0], 0.0]
}

pub fn on_pitch(point: Point) -> Point {
    [0, 1].map(|axis| point[axis].clamp(1.0 - HALF[axis], HALF[axis] - 1.0))
}

/// A move of at most `length` from one point towards another.
pub fn stride(from: Point, to: Point, length: f32) -> Point {
    let share = (length / distance(from, to).max(1e-6)).min(1.0);
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    pub position: Point,
    pub velocity: Point,
}

impl Ball {
    /// Rolls for a tick and bounces off the boards. Returns the team that it scores for, if any.
    pub fn roll(&mut self) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| self.position[axis] + self.velocity[axis]);
        if x.abs() > HALF[0] && y.abs() < GOAL_POST {
            return Some(usize::from(x < 0.0));
        }
        for (axis, moved) in [x, y].into_iter().enumerate() {
            self.velocity[axis] *= if moved.abs() > HALF[axis] { -0.5 } else { ROLL };
            self.position[axis] = moved.clamp(-HALF[axis], HALF[axis]);
        }
        None
    }
}
