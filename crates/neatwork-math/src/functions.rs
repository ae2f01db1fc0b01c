//! Elementary functions, accurate to a few units in the last place.

use core::f32::consts::{FRAC_1_PI, FRAC_PI_2, LOG2_E};

use crate::{Lanes, Mask};

/// Adding 1.5 × 2²³ rounds to an integer and leaves it in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// eˣ as `scale × (even + odd) / (even − odd)`, the [3/3] Padé form. Left unevaluated, it lets
/// sigmoid and tanh share its one division.
struct ExpRatio<L> {
    scale: L,
    even: L,
    odd: L,
}

#[inline(always)]
fn exp_ratio<L: Lanes>(x: L, limit: f32) -> ExpRatio<L> {
    // ln 2 in two parts; the first has few enough bits that its multiples are exact.
    const LN_2: [f32; 2] = [0.693_359_4, -2.121_944_4e-4];
    let x = x.at_least(-limit).at_most(limit);
    let shifted = x * LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    let r = x - n * LN_2[0] - n * LN_2[1];
    let r2 = r * r;
    ExpRatio {
        scale: shifted.power_of_two(),
        even: r2 * 0.1 + 1.0,
        odd: r * (r2 * (1.0 / 120.0) + 0.5),
    }
}

/// eˣ, with `x` held within ±87 so that the result is a normal number.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    let ExpRatio { scale, even, odd } = exp_ratio(x, 87.0);
    (even + odd) / (even - odd) * scale
}

/// The logistic function 1 / (1 + e⁻ˣ), with `x` held within ±40 to keep clear of slow subnormals.
#[inline(always)]
pub fn sigmoid<L: Lanes>(x: L) -> L {
    let ExpRatio { scale, even, odd } = exp_ratio(x, 40.0);
    let grown = (even + odd) * scale;
    grown / (grown + (even - odd))
}

/// The hyperbolic tangent.
#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let ExpRatio { scale, even, odd } = exp_ratio(x + x, 20.0);
    let (less, more) = (scale - 1.0, scale + 1.0);
    ((less * even + more * odd) / (more * even + less * odd)).at_least(-1.0).at_most(1.0)
}

/// The sine. Accurate for |x| up to 10,000, and within ±1 for any finite `x`.
#[inline(always)]
pub fn sin<L: Lanes>(x: L) -> L {
    let half_turns = round(x * FRAC_1_PI);
    sine_near(x, half_turns, half_turns)
}

/// The cosine, with the range of [`sin`].
#[inline(always)]
pub fn cos<L: Lanes>(x: L) -> L {
    let half_turns = round(x * FRAC_1_PI + 0.5);
    sine_near(x, half_turns - 0.5, half_turns)
}

/// Sine and cosine within 0.000002 for |x| up to 100, from one reduction of the angle.
#[inline(always)]
pub fn sin_cos<L: Lanes>(x: L) -> (L, L) {
    // 2π in two parts, as for ln 2.
    const TAU: [f32; 2] = [6.281_25, 1.935_307_2e-3];
    let turns = round(x * (0.5 * FRAC_1_PI));
    let quarter = ((x - turns * TAU[0] - turns * TAU[1]) * 0.25).at_least(-0.8).at_most(0.8);
    let (sin, cos) = sin_cos_small(quarter);
    let (sin, cos) = (sin * cos * 2.0, cos * cos - sin * sin);
    (sin * cos * 2.0, cos * cos - sin * sin)
}

/// Sine and cosine for |x| ≤ 0.8, at a quarter of the cost of [`sin`] and [`cos`].
#[inline(always)]
pub fn sin_cos_small<L: Lanes>(x: L) -> (L, L) {
    let x2 = x * x;
    let x4 = x2 * x2;
    let sin = x + x * x2 * (x2 * 0.008_331_853 - 0.166_666_48 + x4 * -0.000_194_804_52);
    let cos = (x2 * -0.499_998_8 + 1.0) + x4 * (x2 * -0.001_358_564_7 + 0.041_655_38);
    (sin, cos)
}

/// The nearest integer for |x| up to 2²², with ties going to the even one.
#[inline(always)]
pub fn round<L: Lanes>(x: L) -> L {
    x + ROUNDER - ROUNDER
}

/// sin(x − π × `offset`), negated where `parity` is odd.
#[inline(always)]
fn sine_near<L: Lanes>(x: L, offset: L, parity: L) -> L {
    // π in three parts, as for ln 2.
    const PI: [f32; 3] = [3.140_625, 9.675_026e-4, 1.509_958e-7];
    const TAYLOR: [f32; 4] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0];
    let r = x - offset * PI[0] - offset * PI[1] - offset * PI[2];
    let r = r.at_least(-FRAC_PI_2).at_most(FRAC_PI_2);
    let r2 = r * r;
    let mut series = r.splat(-1.0 / 39_916_800.0);
    for coefficient in TAYLOR {
        series = series * r2 + coefficient;
    }
    let sine = (r + r * r2 * series).at_least(-1.0).at_most(1.0);
    let half = parity * 0.5;
    round(half).equals(half).select(sine, -sine)
}
