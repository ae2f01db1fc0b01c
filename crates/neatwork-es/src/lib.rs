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
//!
//! # The method
//!
//! A *start* is a structure, in units of its own, with a distribution over its weights. That learns
//! from mirrored samples by matrix adaptation. Above 128 weights it learns a scale for each and a
//! few correlated directions, at linear cost.
//!
//! The search begins with two starts. One has no biases or hidden nodes, and keeps the inputs'
//! proportions. The other has biases, standardised inputs and, if it is small, a few hidden nodes.
//! One that lags clearly is dropped. One that stalls is followed by the best so far with more
//! structure, which enters with no effect, or by a restart.
//!
//! Some starts also whiten inputs that move closely together, which fades from about 10 inputs to
//! 20. Whatever lies beyond a sixfold gap in the distances from the median counts as a spike or a
//! sentinel. A network is still given those. One that remembers a shifted input has one more hidden
//! node, which holds a constant.
//!
//! # Under noise
//!
//! A start's best guess is scored twice for every 48 samples. That measures how much the noise
//! matters, and the rest follows by degrees, so jitter in the last bits costs no precision.
//!
//! - Four samples play each episode, and its luck is taken out of their scores, as far as they are
//!   measured to share it.
//! - After three batches the smaller of the first two starts is dropped, unless it is clearly
//!   ahead.
//! - A stalled start mostly grows, and is seldom restarted. The longer the run, the longer a stall
//!   must last.
//! - Batches grow and weights decay as a start goes on. Its best guess is its mean, and its units
//!   follow the inputs that it meets.
//! - If the first evaluations earn more the longer they last, most of that bonus is left out of the
//!   ranking. It is measured once, on fresh networks, and is taken to be the same at every step.
//!   The champion is still chosen on the whole fitness.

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
mod proposal;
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
pub use portfolio::{Portfolio, Request};
pub use proposal::{Proposal, SampleId, StartId};
pub use standardiser::{Scaling, Standardiser};
