//! Where each of a world's numbers lies in its state.

use neatwork_math::Lanes;

use crate::{Creature, vector::Vector};

/// The creature's centre of mass, and its velocity.
pub(crate) const CENTRE: usize = 0;
pub(crate) const VELOCITY: usize = 2;
/// The root's origin.
pub(crate) const ROOT: usize = 4;
/// The left edge of the window's cell that the root is over.
pub(crate) const EDGE: usize = 6;
/// The greatest height of the ground within reach.
pub(crate) const TOP: usize = 7;
/// 1 if the window has any, and otherwise 0.
pub(crate) const HAS_WALLS: usize = 8;
pub(crate) const HAS_LEDGES: usize = 9;
/// The least height in the window.
pub(crate) const BOTTOM: usize = 10;
const SHARED: usize = 11;
/// The most ledges that touch one limb.
pub(crate) const LEDGES: usize = 3;

/// What each limb has.
pub(crate) mod limb {
    pub const ANGLE: usize = 0;
    pub const SPIN: usize = 1;
    /// The cosine and the sine of the angle.
    pub const HEADING: usize = 2;
    /// The last impulse in its hinge, from which the next is sought.
    pub const IMPULSE: usize = 4;
    /// How far its deepest point is in the ground, or 0.
    pub const DEPTH: usize = 5;
    pub const SIZE: usize = 6;
}

/// What each point that can touch has. A limb has one for each corner, and then those for ledges.
pub(crate) mod point {
    /// The rest means something only where this is above 0.
    pub const DEPTH: usize = 0;
    /// The way out of the ground.
    pub const NORMAL: usize = 1;
    /// From the limb's origin to the point.
    pub const OFFSET: usize = 3;
    /// The last impulses, along the normal and across it.
    pub const IMPULSES: usize = 5;
    pub const SIZE: usize = 7;
}

/// What each cell has in the window: the terrain around the root, kept in the state so that lanes
/// can read it without gathering.
pub(crate) mod cell {
    pub const LEFT: usize = 0;
    pub const RIGHT: usize = 1;
    /// The height of the ledge at its left edge, or far below everything if there is none.
    pub const LEDGE: usize = 2;
    /// Which way a wall at its left edge faces: −1, 1, or 0 if there is none.
    pub const FACING: usize = 3;
    pub const SIZE: usize = 4;
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Where each limb's points start, and then the window.
    points: Vec<usize>,
    /// The window's cells before and after the root's.
    pub behind: usize,
    pub ahead: usize,
}

impl Layout {
    pub fn new(creature: &Creature, [behind, ahead]: [usize; 2]) -> Self {
        let mut points = vec![SHARED + creature.parts.len() * limb::SIZE];
        for (limb, part) in creature.parts.iter().enumerate() {
            points.push(points[limb] + (part.shape.corners.len() + LEDGES) * point::SIZE);
        }
        Self { points, behind, ahead }
    }

    #[inline(always)]
    pub fn limb(limb: usize) -> usize {
        SHARED + limb * limb::SIZE
    }

    #[inline(always)]
    pub fn points(&self, limb: usize) -> std::ops::Range<usize> {
        self.points[limb]..self.points[limb + 1]
    }

    #[inline(always)]
    pub fn window(&self) -> usize {
        self.points[self.points.len() - 1]
    }

    #[inline(always)]
    pub fn cells(&self) -> usize {
        self.behind + 1 + self.ahead
    }

    #[inline(always)]
    pub fn variables(&self) -> usize {
        self.window() + self.cells() * cell::SIZE
    }
}

#[inline(always)]
pub(crate) fn read<L: Lanes>(state: &[L], at: usize) -> Vector<L> {
    Vector { x: state[at], y: state[at + 1] }
}

#[inline(always)]
pub(crate) fn write<L: Lanes>(state: &mut [L], at: usize, vector: Vector<L>) {
    (state[at], state[at + 1]) = (vector.x, vector.y);
}

#[inline(always)]
pub(crate) fn heading<L: Lanes>(state: &[L], limb: usize) -> Vector<L> {
    read(state, Layout::limb(limb) + limb::HEADING)
}

#[inline(always)]
pub(crate) fn joint_angle<L: Lanes>(state: &[L], limb: usize, parent: usize) -> L {
    state[Layout::limb(limb) + limb::ANGLE] - state[Layout::limb(parent) + limb::ANGLE]
}
