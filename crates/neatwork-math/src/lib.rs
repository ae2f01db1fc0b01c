//! Arithmetic and randomness that give the same bits on every CPU.
//!
//! Write a computation once, generic over [`Lanes`], and it runs on one `f32` or on a vector of
//! them with identical results:
//!
//! ```
//! use neatwork_math::{Kernel, Lanes, Simd, tanh};
//!
//! struct Squash([f32; 16]);
//!
//! impl Kernel for Squash {
//!     type Output = [f32; 16];
//!
//!     #[inline(always)]
//!     fn run<L: Lanes>(mut self, zero: L) -> [f32; 16] {
//!         for chunk in self.0.chunks_mut(L::WIDTH) {
//!             let mut x = zero;
//!             x.lanes_mut().copy_from_slice(chunk);
//!             chunk.copy_from_slice(tanh(x * 0.5).lanes());
//!         }
//!         self.0
//!     }
//! }
//!
//! let values = core::array::from_fn(|i| i as f32 - 8.0);
//! assert_eq!(Simd::Auto.run(Squash(values)), Simd::Off.run(Squash(values)));
//! ```
//!
//! - [`Lanes`] and [`Mask`] are the number types; [`Simd`] runs a [`Kernel`] on them.
//! - [`exp`], [`tanh`], [`sigmoid`], [`sin`] and [`cos`] use only operations that IEEE 754 rounds
//!   exactly, and never a fused multiply-add.
//! - A [`Seed`] derives independent [`Rng`] streams, so results do not depend on who draws first.
//!
//! Mark every function that is generic over [`Lanes`] `#[inline(always)]`. Vector instructions are
//! enabled only inside [`Simd::run`], so a function left out of line is right but slow.

#![no_std]

mod functions;
mod lanes;
mod random;
mod wide;

pub use functions::{cos, exp, sigmoid, sin, sin_cos_small, tanh};
pub use lanes::{Lanes, MAX_WIDTH, Mask};
pub use random::{Chance, Rng, Seed};
pub use wide::{Kernel, Simd};
