#![doc = include_str!("../README.md")]
//!
//! - [`Lanes`] and [`Mask`] are the number types; [`Simd`] runs a [`Kernel`] on them.
//! - [`exp`], [`tanh`], [`sigmoid`], [`sin`] and [`cos`] use only operations that IEEE 754 rounds
//!   exactly, and never a fused multiply-add.
//! - A [`Seed`] derives independent [`Rng`] streams, so results do not depend on who draws first.
//!   [`Draws`] gives their draws to any other generator.
//!
//! Mark every function that is generic over [`Lanes`] `#[inline(always)]`. Vector instructions are
//! enabled only inside [`Simd::run`] and [`Lanes::vectorize`], so a function left out of line is
//! right but slow.

#![no_std]

mod functions;
mod lanes;
mod random;
mod wide;

pub use functions::{cos, exp, round, sigmoid, sin, sin_cos, sin_cos_small, tanh};
pub use lanes::{Lanes, MAX_WIDTH, Mask, lanes_of};
pub use rand;
pub use random::{Chance, Draws, Rng, Seed};
pub use wide::{Kernel, Simd};
