#![doc = include_str!("../README.md")]
//!
//! - A [`Creature`] is a tree of [`Limb`]s, joined by [`Hinge`]s.
//! - A [`World`] moves it over a [`Terrain`], and has its senses. Its state is a plain slice, of
//!   `f32` for one creature or of [lanes](neatwork_math::Lanes) for many, with the same bits.
//! - [`Locomotion`] is a ready task: to get far to the right. For other rewards or observations,
//!   write a [`LaneTask`](neatwork_arena::LaneTask) around a `World` as it does.
//!
//! Units are metres, kilograms, seconds and radians. y is up, and angles turn anticlockwise.
//!
//! Limbs collide with the ground, not with each other, and do not bounce. A creature has up to
//! [`MAX_LIMBS`] limbs of up to [`MAX_CORNERS`] corners.

mod collision;
mod creature;
mod error;
mod inertia;
mod layout;
mod limb;
mod locomotion;
mod picture;
mod polygon;
mod rangefinder;
mod ranges;
mod solver;
mod terrain;
mod vector;
mod world;

pub use creature::{Creature, LimbId};
pub use error::Error;
pub use limb::{Hinge, Limb};
pub use locomotion::{Locomotion, effort_of};
pub use neatwork_arena::LaneState;
pub use neatwork_core::{Point, Seed};
pub use rangefinder::Rangefinder;
pub use terrain::Terrain;
pub use world::{Contact, Pose, World, WorldSettings};

/// The most limbs in a creature. A step's cost grows with the cube of their number.
pub const MAX_LIMBS: usize = 32;
/// The most corners of a limb.
pub const MAX_CORNERS: usize = 16;
/// The most cells of terrain that a creature may reach and see across.
pub const MAX_CELLS: usize = 1024;
