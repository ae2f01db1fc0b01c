//! The rays that a creature casts.

use neatwork_math::{cos, sin};

use crate::vector::Vector;

/// A ray from the creature's [position](crate::World::position). It keeps its direction when the root turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rangefinder {
    /// Anticlockwise from straight down, so that a quarter turn looks to the right.
    pub angle: f32,
    /// How far it sees.
    pub range: f32,
}

/// A rangefinder, ready to cast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    /// From its start to its end.
    pub way: Vector,
    /// The cells after the root's that it can get to.
    pub cells: usize,
    /// The cells that it crosses as it falls a metre; infinite if it does not fall.
    pub cells_per_drop: f32,
}

impl Ray {
    pub fn new(Rangefinder { angle, range }: Rangefinder, cell_width: f32) -> Self {
        let way = Vector { x: sin(angle), y: -cos(angle) } * range;
        let across = way.x.abs() / cell_width;
        let cells_per_drop = if way.y < 0.0 { across / -way.y } else { f32::INFINITY };
        Self { way, cells: across as usize + 1, cells_per_drop }
    }
}
