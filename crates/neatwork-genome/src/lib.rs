#![doc = include_str!("../README.md")]
//!
//! - A [`Genome`] is [`NodeGene`]s and [`LinkGene`]s. A bias is a link from [`Genome::bias`].
//! - A [`GenePool`] is what a population shares: [`GenomeSettings`] and the innovation numbers.
//! - [`Genome::align`] shows how two genomes' genes pair up, and [`CompatibilitySettings`] measures it.
//! - A link may feed a node's [gate](Port::Gate), which makes that a leaky node or a gated cell.
//! - Whatever draws takes any generator of `rand` 0.10. [`Seed::rng`] is one that needs no other crate.
//! - The feature `proptest` adds `strategies`, for property tests of your own.
//!
//! Every genome is valid, however it was made: its links' ends exist, each link has one gene, and
//! its direct links form no cycle, even counting disabled ones. Loops use delayed links.
//! A genome may have up to [`MAX_LINKS`] links.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod alignment;
mod cells;
mod compatibility;
mod crossover;
mod custom;
mod distance;
mod draw;
mod error;
mod extension;
mod fingerprint;
mod gates;
mod gene;
mod genes;
mod genome;
mod graph;
mod growth;
mod layout;
mod mutation;
mod network;
mod output_range;
mod pool;
mod pruning;
mod serial;
mod settings;
mod start;
#[cfg(feature = "proptest")]
pub mod strategies;
mod structure;
mod switches;
mod units;

pub use alignment::{Pairing, Side};
pub use compatibility::{CompatibilitySettings, Normaliser};
pub use custom::Mutation;
pub use distance::Difference;
pub use error::Error;
pub use gene::{Innovation, LinkGene, NodeGene, NodeId, Port};
pub use genes::{Genes, Readout};
pub use genome::Genome;
pub use neatwork_core::{self, Rng, Seed, rand};
pub use neatwork_net::{self, Activation, Aggregation, Network, Table, Timing};
pub use output_range::OutputRange;
pub use pool::GenePool;
pub use settings::{Gains, GenomeSettings, Nudge, Start};

/// The most link genes that a genome may have.
pub const MAX_LINKS: usize = 10_000_000;
