//! The figures, by what they show.

pub(crate) mod comparison;
pub(crate) mod drawing;
pub(crate) mod front;
pub(crate) mod heat_map;
pub(crate) mod images;
mod layout;
pub(crate) mod network;
pub(crate) mod pattern;
pub(crate) mod progress;
