//! What can be wrong with a behaviour.

use neatwork_core::BehaviourError;

/// Why a call was refused. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// A behaviour cannot be compared with others.
    #[error(transparent)]
    Behaviour(#[from] BehaviourError),
    /// The scores are not one for each behaviour.
    #[error("there are {expected} behaviours but {actual} scores; give one for each")]
    Count {
        /// The behaviours.
        expected: usize,
        /// The scores.
        actual: usize,
    },
}
