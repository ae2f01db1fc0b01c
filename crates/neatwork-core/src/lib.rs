#![doc = include_str!("../README.md")]
//!
//! - An [`Evaluation`] is what a task tells a search.
//! - A search sees what it evolves through [`Genome`], and asks for [`Distance`], [`Weights`] or
//!   [`Grow`] only if it needs them.
//! - A [`Strategy`] turns one generation into the next, on any number of [`Workers`].
//! - A [`Ranker`] or an [`EliteArchive`] makes a search reward something other than fitness.
//! - [`settings!`] declares a section of settings with its defaults, ranges and help, and
//!   [`Checked`] proves that it was checked.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]

extern crate alloc;
#[cfg(any(feature = "files", feature = "threads"))]
extern crate std;

mod behaviour;
mod controller;
mod error;
mod evaluation;
#[cfg(feature = "files")]
pub mod files;
mod genome;
#[cfg(feature = "threads")]
mod helpers;
mod input_stats;
mod judge;
mod selection;
mod settings;
mod strategy;
mod task;
mod units;
mod workers;

pub use behaviour::BehaviourError;
pub use controller::{Controller, scripted};
pub use error::{COUNTER_LIMIT, Error, consistent};
pub use evaluation::{Evaluation, TestResult, Verdict};
pub use genome::{Distance, Genome, Grow, Pruned, Remainder, Size, WeightId, Weights};
pub use input_stats::{InputRange, InputStats};
pub use judge::{Judge, Judged, Outlook};
pub use neatwork_math::{Draws, Rng, Seed, rand};
pub use neatwork_picture::{
    Axis, Canvas, Counts, Curves, Exhibit, Frame, HeatMap, Image, Picture, Point, Replay, Role,
    Shape, Stage, Symbol,
};
pub use selection::{Archived, EliteArchive, NonDominated, Ranker, Tessellation};
pub use settings::{Checked, Key, Number, Section};
pub use strategy::{
    Kept, MAX_POPULATION, Needs, Next, Noise, Rankable, Scoring, SpeciesId, SpeciesSize, Strategy,
    check_population, random_generation, rank_key,
};
pub use task::{Episode, Setup, Spec, Step, Tally, Task, play, play_watched};
pub use units::{Conversion, Term, Unit, Units};
pub use workers::{MAX_THREADS, Workers};
