#![doc = include_str!("../README.md")]
//!
//! - A [`Distribution`] is asked for samples of plain vectors, and told their scores.
//! - A [`Standardiser`] finds units for the inputs that networks have seen, and a [`Model`] folds
//!   them into a genome's weights.
//! - [`grow`] adds structure to a genome, and keeps what its distribution has learnt.
//! - A [`Portfolio`] is the whole search. It shares evaluations among starts, each of which has a
//!   structure, units and a distribution of its own. [`Parameters`] has what was tuned.
//! - [`Ascent`] takes its place in self-play, where no score can be compared with an earlier one.
//!
//! Samples may be told late and in any order. Every sum is a plain loop in a fixed order, so one seed
//! gives the same bits on any processor.

mod ascent;
mod distribution;
mod expresser;
mod groups;
mod growth;
mod luck;
mod model;
mod noise;
mod parameters;
mod portfolio;
mod progress;
mod ranking;
mod record;
mod restarts;
mod shape;
mod spread;
mod standardiser;
mod start;
mod survival;
mod vectors;

pub use ascent::Ascent;
pub use distribution::{Distribution, Rates, Sample, Sampling};
pub use growth::grow;
pub use model::Model;
use neatwork_core::COUNTER_LIMIT;
pub use neatwork_core::{self, Seed};
pub use parameters::Parameters;
pub use portfolio::{Portfolio, Proposal, Request, SampleId};
pub use standardiser::{Scaling, Standardiser};
pub use start::StartId;
