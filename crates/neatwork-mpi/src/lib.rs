#![cfg_attr(feature = "mpi", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "mpi"), doc = "Turn on the `mpi` feature to use this crate.")]
#![cfg(feature = "mpi")]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod cluster;
mod distributed;
mod error;
mod factory;
mod leader;
mod message;
mod scheduler;
mod transport;
mod worker;

pub use cluster::Cluster;
pub use distributed::Distributed;
pub use error::Error;
pub use leader::Leader;
