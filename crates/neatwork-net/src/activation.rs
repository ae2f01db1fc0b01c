//! The functions that nodes apply.

use neatwork_math::{Lanes, Mask, exp, sigmoid, sin, tanh};
use serde::{Deserialize, Serialize};

use crate::{Table, TableId};

/// What a node does with z, its gain times its bias and inputs.
///
/// Evolution uses the first seven unless told otherwise. The next twelve are neat-python's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// exp z, with z held within ±60
    Exp,
    /// 1 / z, or 0 at 0
    Inv,
    /// ln max(z, 10⁻⁷)
    Log,
    /// z²
    Square,
    /// z³
    Cube,
    /// z held within ±1
    Clamped,
    /// max(1 − |z|, 0)
    Hat,
    /// sin z, with z held within ±60
    HeldSin,
    /// ln(1 + exp z) / 5, with z held within ±60
    Softplus,
    /// z above 0, and exp z − 1 below
    Elu,
    /// z above 0, and 0.005 z below
    Lelu,
    /// 1.0507 z above 0, and 1.7581 (exp z − 1) below
    Selu,
    /// One of the [`Table`]s that its network carries
    Table(TableId),
}

impl Activation {
    /// Every built-in activation, in the order declared.
    pub const ALL: &[Self] = &[
        Self::Identity,
        Self::Sigmoid,
        Self::Tanh,
        Self::Relu,
        Self::Sin,
        Self::Gauss,
        Self::Abs,
        Self::Exp,
        Self::Inv,
        Self::Log,
        Self::Square,
        Self::Cube,
        Self::Clamped,
        Self::Hat,
        Self::HeldSin,
        Self::Softplus,
        Self::Elu,
        Self::Lelu,
        Self::Selu,
    ];

    /// Applies a built-in one to a number, or to every lane. A table needs [`Activation::apply_with`].
    #[inline(always)]
    pub fn apply<L: Lanes>(self, z: L) -> L {
        self.apply_with(&[], z)
    }

    /// Applies any of a network's activations, given its tables. A missing table gives NaN.
    #[inline(always)]
    pub fn apply_with<L: Lanes>(self, tables: &[Table], mut z: L) -> L {
        match self {
            Self::Identity => z,
            Self::Sigmoid => sigmoid(z),
            Self::Tanh => tanh(z),
            Self::Relu => z.at_least(0.0),
            Self::Sin => sin(z),
            Self::Gauss => exp(-(z * z).at_most(40.0)),
            Self::Abs => z.abs(),
            rare => {
                rare.apply_rare(tables, z.lanes_mut());
                z
            }
        }
    }

    /// Its table among a network's, unless it is built in.
    #[inline]
    pub fn table(self, tables: &[Table]) -> Option<&Table> {
        let Self::Table(TableId(index)) = self else { return None };
        tables.get(usize::from(index))
    }

    /// Out of line and a lane at a time, so that these cost the common ones nothing.
    #[inline(never)]
    fn apply_rare(self, tables: &[Table], values: &mut [f32]) {
        if let Some(table) = self.table(tables) {
            return values.iter_mut().for_each(|value| *value = table.apply(*value));
        }
        for value in values {
            let (z, held) = (*value, value.clamp(-60.0, 60.0));
            let leaking = |below: f32| (z > 0.0).select(z, below);
            *value = match self {
                Self::Exp => exp(held),
                Self::Inv => (z == 0.0).select(0.0, 1.0 / z),
                Self::Log => libm::logf(z.at_least(1e-7)),
                Self::Square => z * z,
                Self::Cube => z * z * z,
                Self::Clamped => z.clamp(-1.0, 1.0),
                Self::Hat => (1.0 - z.abs()).at_least(0.0),
                Self::HeldSin => sin(held),
                Self::Softplus => 0.2 * libm::log1pf(exp(held)),
                Self::Elu => leaking(libm::expm1f(z)),
                Self::Lelu => leaking(0.005 * z),
                Self::Selu => 1.050_701 * leaking(1.673_263_2 * libm::expm1f(z)),
                Self::Table(_) => f32::NAN,
                Self::Identity
                | Self::Sigmoid
                | Self::Tanh
                | Self::Relu
                | Self::Sin
                | Self::Gauss
                | Self::Abs => self.apply(z),
            };
        }
    }
}
