//! How a node combines its weighted inputs.

use serde::{Deserialize, Serialize};

/// How a node combines its weighted inputs. Evolution sums, and multiplies by a gate; the rest are neat-python's.
/// With no inputs, a product is 1 and the others are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// Their sum.
    #[default]
    Sum,
    /// Their product.
    Product,
    /// The greatest.
    Max,
    /// The least.
    Min,
    /// The one of greatest size, with its sign; of equals, the first.
    MaxAbs,
    /// The middle one, or the mean of the middle two.
    Median,
    /// Their mean.
    Mean,
}

impl Aggregation {
    /// Every aggregation, in the order declared.
    pub const ALL: &[Self] =
        &[Self::Sum, Self::Product, Self::Max, Self::Min, Self::MaxAbs, Self::Median, Self::Mean];

    /// Combines `terms`, which it may reorder.
    pub fn apply(self, terms: &mut [f32]) -> f32 {
        let all = terms.iter().copied();
        let first_by = |beats: fn(f32, f32) -> bool| {
            all.clone()
                .reduce(|held, term| if beats(term, held) { term } else { held })
                .unwrap_or(0.0)
        };
        match self {
            Self::Sum => all.sum(),
            Self::Product => all.product(),
            Self::Max => first_by(|term, held| term > held),
            Self::Min => first_by(|term, held| term < held),
            Self::MaxAbs => first_by(|term, held| term.abs() > held.abs()),
            Self::Mean => all.sum::<f32>() / terms.len().max(1) as f32,
            Self::Median => {
                // NaN goes last whatever its sign, which differs between CPUs.
                terms.sort_unstable_by(|a, b| a.is_nan().cmp(&b.is_nan()).then(a.total_cmp(b)));
                terms
                    .get(terms.len() / 2)
                    .map_or(0.0, |upper| upper.midpoint(terms[(terms.len() - 1) / 2]))
            }
        }
    }
}
