//! How a user describes the parts of a creature.

use neatwork_core::Point;

use crate::vector::Vector;

/// A rigid, convex part of a creature. Draw all of a creature's limbs and hinges in one picture:
/// that is the pose in which every angle is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Limb {
    pub(crate) name: String,
    pub(crate) corners: Vec<Point>,
    pub(crate) weight: Weight,
    pub(crate) friction: f32,
    pub(crate) hinge: Option<Hinge>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    Density(f32),
    Mass(f32),
}

impl Limb {
    /// A convex polygon, with its corners in order either way round. It has a density of 10 and a
    /// friction of 1.
    pub fn polygon(name: impl Into<String>, corners: impl IntoIterator<Item = Point>) -> Self {
        Self {
            name: name.into(),
            corners: corners.into_iter().collect(),
            weight: Weight::Density(10.0),
            friction: 1.0,
            hinge: None,
        }
    }

    /// A rectangle of this width, from the middle of one end to the middle of the other.
    pub fn rod(name: impl Into<String>, from: Point, to: Point, width: f32) -> Self {
        let (from, to) = (Vector::from(from), Vector::from(to));
        let along = to - from;
        let across = Vector { x: -along.y, y: along.x } * (0.5 * width / along.length().max(1e-30));
        Self::polygon(
            name,
            [from - across, to - across, to + across, from + across].map(Vector::array),
        )
    }

    /// Its mass for each square metre.
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { weight: Weight::Density(density), ..self }
    }

    /// Its mass, in place of a density.
    #[must_use]
    pub fn mass(self, mass: f32) -> Self {
        Self { weight: Weight::Mass(mass), ..self }
    }

    /// Its coefficient of friction against the ground.
    #[must_use]
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Joins it to another limb. Every limb has a hinge but one, the root.
    #[must_use]
    pub fn hinged(self, hinge: Hinge) -> Self {
        Self { hinge: Some(hinge), ..self }
    }
}

/// What joins a limb to its parent. Its angle is the limb's less the parent's.
#[derive(Clone, Debug, PartialEq)]
pub struct Hinge {
    pub(crate) parent: String,
    pub(crate) at: Point,
    pub(crate) limits: [f32; 2],
    pub(crate) motor: Option<Motor>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub torque: f32,
    pub speed: f32,
}

impl Hinge {
    /// A hinge on the limb called `parent`, at a point of the picture. It turns freely.
    pub fn new(parent: impl Into<String>, at: Point) -> Self {
        Self { parent: parent.into(), at, limits: [f32::NEG_INFINITY, f32::INFINITY], motor: None }
    }

    /// Its least and greatest angle. It can pass one by as far as it turns in a step, and is then
    /// brought back.
    #[must_use]
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: [low, high], ..self }
    }

    /// Gives it a motor, which takes an effort from −1 to 1. It drives the hinge that way with that
    /// share of `torque`, up to `speed`, and brakes it beyond that.
    #[must_use]
    pub fn motor(self, torque: f32, speed: f32) -> Self {
        Self { motor: Some(Motor { torque, speed }), ..self }
    }
}
