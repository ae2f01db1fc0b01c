//! The functions that nodes apply to their sums.

use neatwork_math::{Lanes, exp, sigmoid, sin, tanh};
use serde::{Deserialize, Serialize};

/// What a node does with its weighted sum z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// z
    Identity,
    /// 1 / (1 + exp(−z))
    Sigmoid,
    /// tanh z
    Tanh,
    /// max(z, 0)
    Relu,
    /// sin z
    Sin,
    /// exp(−z²)
    Gauss,
    /// |z|
    Abs,
}

impl Activation {
    /// Every activation, in the order declared.
    pub const ALL: &[Self] =
        &[Self::Identity, Self::Sigmoid, Self::Tanh, Self::Relu, Self::Sin, Self::Gauss, Self::Abs];

    /// Applies it to a number, or to every lane.
    #[inline(always)]
    pub fn apply<L: Lanes>(self, z: L) -> L {
        match self {
            Self::Identity => z,
            Self::Sigmoid => sigmoid(z),
            Self::Tanh => tanh(z),
            Self::Relu => z.at_least(0.0),
            Self::Sin => sin(z),
            Self::Gauss => exp(-(z * z).at_most(40.0)),
            Self::Abs => z.abs(),
        }
    }
}
