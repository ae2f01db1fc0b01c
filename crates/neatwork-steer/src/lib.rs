#![doc = include_str!("../README.md")]
//!
//! 1. [`capture`] records [`Case`]s while a [`Supervisor`] drives a robot that has a [`Camera`] and
//!    [`Motors`]. A [`CaseWriter`] keeps them, and [`load_cases`] also reads Donkey Car folders.
//! 2. [`Pilot::new`] is a network that knows nothing.
//! 3. [`Pilot::train`] backpropagates the supervisor's moves, and [`Confusion`] judges the result.
//! 4. [`drive`] lets it steer.
//!
//! The [`Simulator`] and [`Polly`] stand in for a real robot and a human driver.

mod case_file;
mod decode;
mod donkey;
mod error;
mod judging;
pub mod pictures;
mod pilot;
mod polly;
mod robot;
mod simulator;
mod vision;

pub use case_file::{CaseWriter, load_cases};
pub use error::Error;
pub use judging::{Confusion, hold_out};
pub use neatwork_core::Seed;
pub use pilot::{Architecture, Pilot, ViewSettings};
pub use polly::Polly;
pub use robot::{Camera, Case, Loaded, Motors, Move, Supervisor, capture, drive};
pub use simulator::{Lap, Simulator};
pub use vision::{Contrast, Frame, Retina};

/// The most cases in a file or a folder.
pub const MAX_CASES: usize = 1_000_000;
