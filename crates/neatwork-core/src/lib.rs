//! The traits that join neatwork's crates.
//!
//! A [`Task`] is played by any [`Controller`], whether it was evolved, trained or written by hand:
//!
//! ```
//! use neatwork_core::{Seed, Spec, Step, Task, play, scripted};
//!
//! /// Walk from 3 to the origin in five steps.
//! struct GoHome;
//!
//! impl Task for GoHome {
//!     type State = f32;
//!
//!     fn spec(&self) -> Spec {
//!         Spec::new(1, 1, 5)
//!     }
//!     fn reset(&self, _: Seed) -> f32 {
//!         3.0
//!     }
//!     fn observe(&self, position: &f32, inputs: &mut [f32]) {
//!         inputs[0] = *position;
//!     }
//!     fn step(&self, position: &mut f32, outputs: &[f32]) -> Step {
//!         *position += 2.0 * outputs[0] - 1.0;
//!         Step::Continue(-f64::from(position.abs()))
//!     }
//! }
//!
//! let mut homing = scripted(1, |x, out| out[0] = if x[0] > 0.0 { 0.0 } else { 0.5 });
//! assert_eq!(play(&GoHome, &mut homing, Seed(0)).fitness, -3.0);
//! ```
//!
//! - An [`Evaluation`] is what a task tells a search.
//! - A search sees what it evolves through [`Genome`], and asks for [`Distance`], [`Weights`] or
//!   [`Grow`] only if it needs them.
//! - [`settings!`] declares a section of settings with its defaults, ranges and help, and
//!   [`Checked`] proves that it was checked.

#![no_std]

extern crate alloc;
#[cfg(feature = "files")]
extern crate std;

mod controller;
mod error;
mod evaluation;
#[cfg(feature = "files")]
pub mod files;
mod genome;
mod picture;
mod replay;
mod settings;
mod task;

pub use controller::{Controller, scripted};
pub use error::Error;
pub use evaluation::{Evaluation, Verdict};
pub use genome::{Distance, Genome, Grow, Remainder, Size, WeightId, Weights};
pub use neatwork_math::{Rng, Seed};
pub use picture::{
    Axis, Canvas, Curves, Exhibit, Frame, HeatMap, Image, Picture, Point, Replay, Role, Shape,
    Stage,
};
pub use replay::{path, record};
pub use settings::{Checked, Key, Number, Section};
pub use task::{Episode, Setup, Spec, Step, Tally, Task, play};
