//! NEAT genomes, for use with any search: genes, innovation tracking, mutation, crossover and
//! compatibility distance (Stanley and Miikkulainen, 2002).
//!
//! ```
//! use neatwork_core::{Distance, Genome as _, Seed};
//! use neatwork_genome::{GenePool, Genome, GenomeSettings, Pairing};
//!
//! let mut pool = GenePool::new(2, 1, GenomeSettings::default())?;
//! let mut rng = Seed(1).rng();
//! let mother = Genome::random(&mut pool, &mut rng);
//! let mut father = Genome::random(&mut pool, &mut rng);
//! father.add_node(&mut pool, &mut rng);
//!
//! let excess = father.align(&mother).filter(|pair| matches!(pair, Pairing::Excess(..)));
//! assert_eq!(excess.count(), 2);
//! assert!(father.distance(&mother, &pool) > 2.0 / 5.0);
//!
//! let mut child = father.clone();
//! child.cross(&mother, &pool, &mut rng);
//! assert_eq!(child.network().activate(&[0.0, 1.0]).len(), 1);
//! # Ok::<(), neatwork_genome::Error>(())
//! ```
//!
//! - A [`Genome`] is [`NodeGene`]s and [`LinkGene`]s. A bias is a link from [`Genome::bias`].
//! - A [`GenePool`] is what a population shares: [`GenomeSettings`] and the innovation numbers.
//! - [`Genome::align`] shows how two genomes' genes pair up, and [`Compatibility`] measures it.
//!
//! Every genome is valid, however it was made: its links' ends exist, each link has one gene, and
//! its direct links form no cycle, even counting disabled ones. Loops use delayed links.
//! A genome may have up to [`MAX_LINKS`] links.

mod alignment;
mod crossover;
mod distance;
mod error;
mod extension;
mod gene;
mod genome;
mod graph;
mod growth;
mod mutation;
mod network;
mod pool;
mod serial;
mod settings;
mod start;
mod structure;
mod switches;

pub use alignment::{Pairing, Side};
pub use distance::{Compatibility, Difference, Normaliser};
pub use error::Error;
pub use gene::{Innovation, LinkGene, NodeGene, NodeId};
pub use genome::{Genes, Genome, Readout};
pub use neatwork_net::{Activation, Aggregation, Timing};
pub use pool::GenePool;
pub use settings::{GenomeSettings, Nudge, Start};

/// The most link genes that a genome may have.
pub const MAX_LINKS: usize = 10_000_000;
