//! A layered neural network, trained by backpropagation.
//!
//! ```
//! use neatwork_core::Seed;
//! use neatwork_mlp::{Cases, Mlp, Trainer, Training, Transfer};
//!
//! let cases = Cases::from_rows([([0., 0.], [0.]), ([0., 1.], [1.]), ([1., 0.], [1.]), ([1., 1.], [0.])])?;
//! let mlp = Mlp::new(2, &[(6, Transfer::Tanh), (1, Transfer::Sigmoid)], Seed(1))?;
//! let mut trainer = Trainer::new(mlp, Seed(1));
//! trainer.fit(&cases, None, &Training { epochs: 500, learning_rate: 0.05, ..Default::default() }, |_| {})?;
//! assert!(trainer.model().predict(&[1.0, 0.0])?[0] > 0.9);
//! # Ok::<(), neatwork_mlp::Error>(())
//! ```
//!
//! - An [`Mlp`] is also a controller for any task and a genome for any search, and it converts to
//!   a network file.
//! - A [`Trainer`] fits any [`Model`] to [`Cases`]. For an `Mlp` it has a weights file, from which
//!   training continues. [`Tunable`] is the model of an evolved network.
//! - One layer is linear or logistic regression. [`least_squares`] solves the first in closed form,
//!   and [`Cases::polynomial`] makes it polynomial.
//!
//! Training uses nalgebra's matrix products, which pick their kernels by CPU, so it repeats exactly
//! on one machine only. Predictions are the same everywhere. A model has up to [`MAX_WEIGHTS`] weights.

mod backprop;
mod cases;
mod convert;
mod error;
mod evolve;
mod file;
mod mlp;
mod optimizer;
mod regression;
mod trainer;
mod transfer;
mod tunable;

pub use cases::Cases;
pub use error::Error;
pub use evolve::MlpPool;
pub use mlp::Mlp;
pub use optimizer::Optimizer;
pub use regression::least_squares;
pub use trainer::{Epoch, Model, Trainer, Training};
pub use transfer::{Loss, Transfer};
pub use tunable::Tunable;

/// The most weights in a model, biases included.
pub const MAX_WEIGHTS: usize = 10_000_000;
/// The largest weights file.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
