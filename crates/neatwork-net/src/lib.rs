#![doc = include_str!("../README.md")]
//!
//! - [`Network`] is a [`Wiring`], which never changes as it runs, and one [`Memory`].
//! - A network runs its dense layers with a node in each lane, and [`Network::activate_rows`] a row
//!   in each. A [`Pack`] runs a different wiring in each. All give the bits of a plain loop.
//! - A [`Table`] is an activation of your own, which a network carries as samples.
//! - A loaded network allocates nothing as it runs. Without default features the crate is `no_std`.
//!
//! A file may have up to [`MAX_INPUTS`] inputs, [`MAX_NODES`] nodes and [`MAX_FILE_BYTES`] bytes.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]

extern crate alloc;
#[cfg(feature = "files")]
extern crate std;

mod activation;
mod aggregation;
mod builder;
mod dense;
mod error;
mod express;
mod file;
mod memory;
mod network;
mod pack;
mod rows;
mod serial;
mod slot;
mod table;
#[cfg_attr(not(target_has_atomic = "64"), path = "watch_without_atomics.rs")]
mod watch;
mod wiring;

pub use activation::Activation;
pub use aggregation::Aggregation;
pub use builder::Builder;
pub use error::Error;
pub use express::Express;
pub use memory::Memory;
pub use network::{Names, Network};
pub use pack::Pack;
pub use table::{MAX_TABLES, Table, TableId};
pub use watch::InputWatch;
pub use wiring::{Link, Node, Source, Timing, Wiring};

/// The most inputs, and the most outputs, that a network may have.
pub const MAX_INPUTS: usize = 1_000_000;
/// The most nodes that a network may have, inputs aside.
pub const MAX_NODES: usize = 2_000_000;
/// The largest network file. It has room for [`MAX_NODES`] nodes and ten million links.
pub const MAX_FILE_BYTES: u64 = 2 << 30;
