//! What is known of the values that a network was given.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// The least and greatest finite value of one input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputRange {
    /// The least.
    pub low: f32,
    /// The greatest.
    pub high: f32,
}

/// The inputs that a network saw while it was scored, from which a search learns their units.
///
/// Nothing here depends on the order of the rows, so it is the same however copies of the network
/// were shared among threads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputStats {
    /// One for each input; `None` if it had no finite value.
    pub ranges: Vec<Option<InputRange>>,
    /// A random sample of the different rows. [`f32::MAX`] stands for a value that was not finite.
    #[serde(default)]
    pub rows: Vec<Vec<f32>>,
}
