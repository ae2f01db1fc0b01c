//! How to train.

use neatwork_core::settings;
use serde::{Deserialize, Serialize};

use crate::Loss;

/// The rule for a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Optimizer {
    /// Gradient descent with momentum.
    Sgd,
    /// Kingma and Ba's Adam.
    Adam,
}

/// The units that training works in. Either way, the model takes and gives raw values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scaling {
    /// Each input and each unbounded target is centred and scaled, unless it is of about ±1 already.
    Auto,
    /// Those of the cases. This suits inputs whose proportions matter, such as pixels.
    Off,
}

settings! {
    /// How to train.
    pub struct TrainingSettings in "training" {
        /// "squared_error" or "cross_entropy".
        loss: Loss = Loss::SquaredError;
        /// "adam" or "sgd".
        optimizer: Optimizer = Optimizer::Adam;
        /// "auto" or "off". `learning_rate` and `l2` apply in the units that it chooses.
        scaling: Scaling = Scaling::Auto;
        /// The size of a step.
        learning_rate: f64 = 0.001, from 0, to 1e6;
        /// The share of the last step's direction that is kept.
        momentum: f64 = 0.9, from 0, to 0.9999;
        /// The cases in each step.
        batch: usize = 32, from 1, to 1e9;
        /// Passes over the cases.
        epochs: u64 = 100, from 0, to 1e18;
        /// Adds half of this times the squared weights, biases aside, to the loss.
        l2: f64 = 0.0, from 0, to 1e6;
        /// The chance that a hidden unit is left out of a case.
        dropout: f64 = 0.0, from 0, to 0.99;
        /// If set, training stops when the held-out loss has not improved for this many epochs, and
        /// goes back to its best epoch.
        patience: Option<u64> = None, from 1, to 1e18;
    }
}
