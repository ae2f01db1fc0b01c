#![doc = include_str!("../README.md")]
//!
//! - A [`Substrate`] turns any pattern network into the network that it encodes, asking it about 16
//!   links at a time in vector lanes.
//! - A [`Pattern`] is the two together, which can be saved, and expressed at another resolution.
//!
//! A substrate has from 2 to [`MAX_LAYERS`] layers, and up to [`MAX_NODES`] nodes and [`MAX_LINKS`]
//! pairs of them to ask about.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod error;
mod layer;
mod pattern;
mod query;
mod substrate;

pub use error::Error;
pub use layer::Layer;
pub use neatwork_net::{self, Network};
pub use pattern::Pattern;
pub use substrate::{Outputs, Substrate, SubstrateSettings};

/// The most layers, inputs and outputs included.
pub const MAX_LAYERS: usize = 32;
/// The most nodes in all layers.
pub const MAX_NODES: usize = 1_000_000;
/// The most pairs of nodes in neighbouring layers.
pub const MAX_LINKS: usize = 10_000_000;
