//! A runnable neural network and its file. This is all that a game needs to ship a champion.
//!
//! ```
//! use neatwork_net::Network;
//!
//! // Or `Network::load("champion.json")`.
//! let mut network = Network::from_json(
//!     r#"{"format": "neatwork-network", "version": 1, "inputs": 1, "outputs": [1], "nodes": [
//!         {"id": 1, "activation": "identity", "gain": 1.0, "bias": 0.0, "links": [
//!             {"from": 0, "weight": 1.0, "delayed": false},
//!             {"from": 1, "weight": 0.5, "delayed": true}]}]}"#,
//! )?;
//! assert_eq!(network.activate(&[4.0]), [4.0]);
//! assert_eq!(network.activate(&[4.0]), [6.0]);
//!
//! // A thousand agents share the weights, each with a memory of its own.
//! let wiring = network.wiring();
//! let mut memories = vec![wiring.memory(0.0); 1000];
//! assert_eq!(wiring.activate(&mut memories[7], &[1.0]), [1.0]);
//! # Ok::<(), neatwork_net::Error>(())
//! ```
//!
//! - [`Network`] is a [`Wiring`], which never changes as it runs, and one [`Memory`].
//! - A [`Memory`] of lanes runs one wiring on many rows at once; a [`Pack`] runs a different
//!   wiring in each lane. Both give the bits that the network gives alone.
//! - Activation allocates nothing. Without default features the crate is `no_std`.
//!
//! A file may have up to [`MAX_INPUTS`] inputs, [`MAX_NODES`] nodes and [`MAX_FILE_BYTES`] bytes.

#![no_std]

extern crate alloc;
#[cfg(feature = "files")]
extern crate std;

mod activation;
mod aggregation;
mod builder;
mod error;
mod file;
mod memory;
mod network;
mod pack;
mod wiring;

pub use activation::Activation;
pub use aggregation::Aggregation;
pub use builder::Builder;
pub use error::Error;
pub use memory::Memory;
pub use network::{Names, Network};
pub use pack::Pack;
pub use wiring::{Link, Node, Source, Timing, Wiring};

/// The most inputs, and the most outputs, that a network may have.
pub const MAX_INPUTS: usize = 1_000_000;
/// The most nodes that a network may have, inputs aside.
pub const MAX_NODES: usize = 2_000_000;
/// The largest network file.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
