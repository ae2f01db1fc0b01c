//! The figures, by what they show.

pub(crate) mod comparison;
pub(crate) mod counts;
pub(crate) mod drawing;
pub(crate) mod front;
pub(crate) mod heat_map;
pub(crate) mod images;
pub(crate) mod network;
pub(crate) mod pattern;
pub(crate) mod progress;
mod raster;
pub(crate) mod self_play;
pub(crate) mod shading;
