#![cfg_attr(feature = "mpi", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "mpi"), doc = "Turn on the `mpi` feature to use this crate.")]
#![cfg(feature = "mpi")]

mod cluster;
mod error;
mod foreman;
mod leader;
mod message;
mod post;
mod scorer;
mod worker;

pub use cluster::Cluster;
pub use error::Error;
pub use leader::Leader;
