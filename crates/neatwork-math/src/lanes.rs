//! The number type that physics and networks are written against.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The most lanes that any [`Lanes`] type has.
pub const MAX_WIDTH: usize = 16;

/// One `f32`, or several that are computed side by side and never affect each other.
///
/// Constants go on the right of an operator: `x * 0.5 + 1.0`.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + Sealed
{
    /// The number of lanes.
    const WIDTH: usize;
    /// A truth value for each lane.
    type Mask: Mask<Self>;

    /// `value` in every lane. `self` only vouches that the CPU has these vectors.
    fn splat(self, value: f32) -> Self;
    /// Does `work` with this type's instructions enabled. A large function can use it to stay out of
    /// line, and so be compiled once for all its callers. Mark the closure `#[inline(always)]`.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
    /// The mask that has these [bits](Mask::bits).
    fn mask(self, bits: u32) -> Self::Mask;
    /// The lanes, for reading one at a time.
    fn lanes(&self) -> &[f32];
    /// The lanes, for writing one at a time.
    fn lanes_mut(&mut self) -> &mut [f32];
    /// The absolute value.
    fn abs(self) -> Self;
    /// The greatest lane, if none is NaN or −0.
    fn greatest(self) -> f32;
    /// The square root.
    fn sqrt(self) -> Self;
    /// Where `self < other`; false for NaN.
    fn below(self, other: Self) -> Self::Mask;
    /// Where `self == other`; false for NaN.
    fn equals(self, other: Self) -> Self::Mask;
    /// Where `|self| <= bound`; false for NaN.
    fn within(self, bound: f32) -> Self::Mask;

    /// The lesser of the two, or `self` if neither is, as for NaN.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        other.below(self).select(other, self)
    }

    /// The greater of the two, or `self` if neither is, as for NaN.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.below(other).select(other, self)
    }

    /// Raises values below `low` to it. NaN stays NaN.
    #[inline(always)]
    fn at_least(self, low: f32) -> Self {
        self.greater(self.splat(low))
    }

    /// Lowers values above `high` to it. NaN stays NaN.
    #[inline(always)]
    fn at_most(self, high: f32) -> Self {
        self.lesser(self.splat(high))
    }
}

/// The result of comparing [`Lanes`], which takes the place of `if`.
pub trait Mask<L>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// `yes` in the lanes where this holds, and `no` elsewhere.
    fn select(self, yes: L, no: L) -> L;
    /// One bit for each lane, with lane 0 lowest.
    fn bits(self) -> u32;
}

/// Keeps [`Lanes`] to the types whose bits are tested to agree.
pub trait Sealed {
    /// 2ⁿ, where n is the integer in the low bits of `self`.
    fn power_of_two(self) -> Self;
}

pub(crate) const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

impl Sealed for f32 {
    #[inline(always)]
    fn power_of_two(self) -> f32 {
        f32::from_bits((self.to_bits() << MANTISSA_BITS).wrapping_add(1f32.to_bits()))
    }
}

impl Lanes for f32 {
    const WIDTH: usize = 1;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: f32) -> f32 {
        value
    }
    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
    #[inline(always)]
    fn mask(self, bits: u32) -> bool {
        bits & 1 == 1
    }
    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        core::slice::from_ref(self)
    }
    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f32] {
        core::slice::from_mut(self)
    }
    #[inline(always)]
    fn abs(self) -> f32 {
        f32::abs(self)
    }
    #[inline(always)]
    fn greatest(self) -> f32 {
        self
    }
    #[inline(always)]
    fn sqrt(self) -> f32 {
        libm::sqrtf(self)
    }
    #[inline(always)]
    fn below(self, other: f32) -> bool {
        self < other
    }
    #[inline(always)]
    fn equals(self, other: f32) -> bool {
        self == other
    }
    #[inline(always)]
    fn within(self, bound: f32) -> bool {
        f32::abs(self) <= bound
    }
}

impl Mask<f32> for bool {
    #[inline(always)]
    fn select(self, yes: f32, no: f32) -> f32 {
        if self { yes } else { no }
    }
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

/// The lanes whose bits are set, lowest first.
#[inline(always)]
pub fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
