//! Scores a run's networks on many machines, with the very bits of one process. Turn on the `mpi`
//! feature, and start the program with `mpiexec` or `srun`.
//!
//! ```no_run
//! use neatwork::prelude::*;
//! use neatwork_mpi::Cluster;
//!
//! // Every rank but 0 stays in this call, scoring networks, and exits when the leader is dropped.
//! let mut leader = Cluster::new().serve(|net: &mut Network| net.activate(&[1.0, 0.0])[0])?;
//!
//! let outcome = leader.run(Neat::new(2, 1).seed(1).population(500).max_generations(20))?;
//! println!("fitness {}, scored by {:?}", outcome.fitness, leader.rank_evaluations());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Cluster`] takes a fitness function, an arena or the built-in tasks.
//! - Rank 0 gets the [`Leader`]. It breeds, saves, and hands networks to the other ranks' threads
//!   as they become free. Alone, as without `mpiexec`, it scores them itself.
//!
//! An error or a panic on a worker ends the run with its message, and the run is saved.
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
