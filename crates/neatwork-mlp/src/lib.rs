#![doc = include_str!("../README.md")]
//!
//! - An [`Mlp`] is also a controller for any task and a genome for any search, and it converts to
//!   a network file.
//! - A [`Trainer`] fits any [`Model`] to [`Cases`]. For an `Mlp` it has a weights file, from which
//!   training continues. [`Tunable`] is the model of an evolved network.
//! - Training centres and scales the cases by itself, as [`Scaling`] says. Models, files and losses
//!   stay in the cases' own units.
//! - One layer is linear or logistic regression. [`least_squares`] solves the first in closed form,
//!   and [`Cases::polynomial`] makes it polynomial.
//!
//! Training and predictions give the same bits on every machine. A model has up to [`MAX_WEIGHTS`] weights.
//!
//! # Units
//!
//! - The target of a `Relu` output is scaled, but not centred. That of a bounded output stays raw.
//! - Steps lessen the scaled error, so a small target counts as much as a large one. The loss that
//!   `patience` watches is in the targets' own units.
//! - The first `fit` of a network from `Mlp::new` suits its random weights to the cases. Any other
//!   network carries on from what it computes, and units follow later cases that go beyond the
//!   earlier ones.
//! - Sentinels and spikes in up to a tenth of an input's cases do not count towards its units.
//! - A column that lies over a thousand spreads from 0 keeps its centre in `Mlp::centres`, since in
//!   the biases it would cost digits.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod backprop;
mod cases;
mod convert;
mod error;
mod evolve;
mod file;
mod mlp;
mod optimizer;
mod product;
mod regression;
mod scaling;
mod settings;
mod trainer;
mod transfer;
mod tunable;
mod units;

pub use cases::Cases;
pub use error::Error;
pub use evolve::MlpPool;
pub use mlp::Mlp;
pub use neatwork_core::{
    self, Controller, Distance, Error as CoreError, Genome, Grow, Section, Seed, Weights,
};
pub use neatwork_net::Network;
pub use regression::least_squares;
pub use settings::{Optimizer, Scaling, TrainingSettings};
pub use trainer::{Epoch, Model, Trainer};
pub use transfer::{Loss, Transfer};
pub use tunable::Tunable;

/// The most weights in a model, biases included.
pub const MAX_WEIGHTS: usize = 10_000_000;
/// The largest weights file. It has room for [`MAX_WEIGHTS`] weights with Adam's two sums for each.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
