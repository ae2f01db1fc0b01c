//! What the search hands out to be scored.

use serde::{Deserialize, Serialize};

/// Names a start. Later ones have higher numbers, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StartId(pub u64);

/// Names a candidate until it is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleId {
    /// The start that it is from.
    pub start: StartId,
    pub(crate) number: u64,
}

/// A genome to be scored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal<G> {
    /// What to [tell](crate::Portfolio::tell) its score with.
    pub id: SampleId,
    /// It takes raw inputs.
    pub genome: G,
    /// Those of one round that have the same number should meet the same luck, and others should not.
    pub episode: u32,
    /// Whether it should come back with [`Evaluation::inputs`](neatwork_core::Evaluation::inputs). Those that should come first.
    pub is_watched: bool,
}
