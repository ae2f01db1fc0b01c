//! Searching in standard units for a network that takes raw inputs.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Weights;

/// How a raw value stands to a standard one: `raw = centre + scale × standard`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// The raw value at a standard 0.
    pub centre: f64,
    /// The raw length of a standard 1, which is above 0.
    pub scale: f64,
}

impl Unit {
    /// Raw values are standard already.
    pub const RAW: Self = Self { centre: 0.0, scale: 1.0 };

    /// The unit that converts the other way.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { centre: -self.centre / self.scale, scale: 1.0 / self.scale }
    }
}

/// The units of a network's inputs and outputs. Any that are left out are [`Unit::RAW`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Units {
    /// The inputs'.
    pub inputs: Vec<Unit>,
    /// Those of the output nodes' sums.
    pub outputs: Vec<Unit>,
    /// If not empty, a square matrix, row after row. A node that reads every input reads their
    /// standard values times this, which can rid them of their correlations.
    #[serde(default)]
    pub whitening: Vec<f64>,
}

impl Units {
    /// Each unit, changed by a function, with no whitening.
    #[must_use]
    pub fn map(&self, change: impl Fn(Unit) -> Unit) -> Self {
        let changed = |units: &[Unit]| units.iter().copied().map(&change).collect();
        Self {
            inputs: changed(&self.inputs),
            outputs: changed(&self.outputs),
            whitening: Vec::new(),
        }
    }
}

/// One product in a [`Conversion`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The index of a weight in standard units.
    pub from: usize,
    /// The index of the raw weight that it adds to.
    pub to: usize,
    /// What it is multiplied by.
    pub factor: f64,
}

/// The linear map from a genome's weights in standard units to those of its like in raw ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversion<G> {
    /// The genome in raw units, with the weights to which the terms are added.
    pub base: G,
    /// What each standard weight adds to the base's weights.
    pub terms: Vec<Term>,
}

impl<G: Weights> Conversion<G> {
    /// Whether it can be applied to this many weights.
    pub fn fits(&self, weights: usize) -> bool {
        let raw = self.base.weights().len();
        let fits = |term: &Term| term.from < weights && term.to < raw && term.factor.is_finite();
        self.terms.iter().all(fits)
    }
}
