//! Why a creature or a world cannot work.

use crate::{MAX_CELLS, MAX_LIMBS};

/// Why a creature or a world cannot work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no limbs, or too many.
    #[error("a creature has {0} limbs, but must have from 1 to {MAX_LIMBS}")]
    LimbCount(usize),
    /// Two limbs share a name.
    #[error("two limbs are called {0:?}; give each a name of its own")]
    SameName(String),
    /// A name is no limb's.
    #[error("there is no limb called {0:?}; check its spelling")]
    UnknownLimb(String),
    /// Limbs hang from each other in a circle.
    #[error("the hinges of {0:?} form a loop; a creature is a tree, so take one of them away")]
    Loop(Vec<String>),
    /// More than one limb has no hinge.
    #[error("neither {0:?} nor {1:?} has a hinge; hinge every limb but one to another")]
    TwoRoots(String, String),
    /// One of a limb's values is not allowed.
    #[error("limb {limb:?} has {what} {value}, which must be {allowed}")]
    Limb {
        /// Its name.
        limb: String,
        /// Which value it is, such as "a mass of".
        what: &'static str,
        /// The value.
        value: String,
        /// What would do.
        allowed: String,
    },
    /// A value of a world, a terrain or a task is not allowed.
    #[error("{name} = {value} is not allowed: it must be {allowed}")]
    Setting {
        /// Its name.
        name: &'static str,
        /// The value.
        value: String,
        /// What would do.
        allowed: String,
    },
    /// The terrain's cells are too narrow for the creature.
    #[error(
        "the creature reaches and sees across {0} cells of terrain, and the limit is {MAX_CELLS}; widen cell_width, or shorten its rangefinders"
    )]
    TooManyCells(usize),
}

/// Refuses a setting that is outside its range, or NaN.
pub(crate) fn check(name: &'static str, value: f32, [low, high]: [f32; 2]) -> Result<(), Error> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::Setting { name, value: value.to_string(), allowed: format!("from {low} to {high}") })
}
