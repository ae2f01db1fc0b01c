//! What can be wrong with genes.

use crate::{Innovation, NodeId};

/// Genes or settings that do not make a genome.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// There are too many or too few of something.
    #[error("a genome cannot have {count} {what}: the range is {least} to {most}")]
    Count {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// The least allowed.
        least: usize,
        /// The most allowed.
        most: usize,
    },
    /// A node gene is wrong.
    #[error("node {0} {1}")]
    Node(NodeId, &'static str),
    /// A link gene is wrong.
    #[error("link {0} {1}")]
    Link(Innovation, &'static str),
    /// A body gene is NaN or infinite.
    #[error("every body gene must be finite")]
    Body,
    /// A genome was given to a population of another shape.
    #[error("a starting genome has {} inputs and {} outputs, but the run has {} and {}",
        actual.0, actual.1, expected.0, expected.1)]
    Shape {
        /// The population's inputs and outputs.
        expected: (usize, usize),
        /// The genome's.
        actual: (usize, usize),
    },
}
