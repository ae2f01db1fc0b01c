//! Vectors in the plane, and the lane operations that the physics shares.

use std::ops::{Add, Mul, Sub};

use neatwork_core::Point;
use neatwork_math::{Lanes, Mask};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector<L = f32> {
    pub x: L,
    pub y: L,
}

impl From<Point> for Vector {
    fn from([x, y]: Point) -> Self {
        Self { x, y }
    }
}

impl Vector {
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    /// `local`, turned by the angle whose cosine and sine this holds.
    #[inline(always)]
    pub fn turn(self, local: Vector) -> Self {
        Self { x: self.x * local.x - self.y * local.y, y: self.y * local.x + self.x * local.y }
    }

    /// This vector, turned back by the angle whose cosine and sine `heading` holds.
    #[inline(always)]
    pub fn seen_from(self, heading: Self) -> Self {
        Self { x: heading.dot(self), y: heading.cross(self) }
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y) }
    }

    #[inline(always)]
    pub fn array(self) -> [L; 2] {
        [self.x, self.y]
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// `value` held within ±`limit`, with 0 for NaN and for −0.
#[inline(always)]
pub(crate) fn held<L: Lanes>(value: L, limit: f32) -> L {
    value.equals(value).select(value.at_least(-limit).at_most(limit) + 0.0, value.splat(0.0))
}

/// Whether a mask holds in any lane. Work that it lets a vector skip must change no other lane.
#[inline(always)]
pub(crate) fn any<L: Lanes>(mask: L::Mask) -> bool {
    mask.bits() != 0
}
