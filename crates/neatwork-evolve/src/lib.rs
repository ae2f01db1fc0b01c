//! Evolutionary search over any [`Genome`](neatwork_core::Genome).
//!
//! ```
//! use neatwork_core::Seed;
//! use neatwork_evolve::*;
//!
//! let shape = VectorSettings { length: 3, ..Default::default() }.checked()?;
//! let strategy = Generational::<Vector>::new(shape, 100, Breeding::default())?;
//! let goal = Goal { objective: Objective::Minimize, target: Some(0.01), ..Default::default() };
//! let mut search = Search::new(strategy, goal, Seed(1), Workers::all())?;
//!
//! let miss = |v: &Vector| v.0.iter().map(|x| (x - 2.0) * (x - 2.0)).sum::<f32>();
//! while search.stop_reason().is_none() {
//!     let batch = search.ask();
//!     let fitness: Vec<f32> = batch.genomes().iter().map(miss).collect();
//!     let ticket = batch.ticket();
//!     search.tell(ticket, fitness)?;
//! }
//! assert!(miss(&search.champion().unwrap().genome) <= 0.01);
//! # Ok::<(), Error>(())
//! ```
//!
//! - A [`Strategy`] turns one generation's scores into the next generation. [`Generational`] is
//!   NEAT's: species, fitness sharing, exact quotas, stagnation and elitism.
//! - A [`Search`] wraps a strategy with what every run needs: ask and tell, a [`Goal`], the count
//!   of evaluations and the champion. [`Search::run`] loops with an [`Evaluator`], such as
//!   [`Fitness`], and shows each [`Record`] to an [`Observer`].
//! - [`RealTime`] replaces one member at a time, for populations that live in a game.
//!
//! A seed fixes every bit of a run on any number of [`Workers`]. A search serialises with serde,
//! and carries on exactly where it was. A population has from 2 to [`MAX_POPULATION`] members.

mod adaptive;
mod batch;
mod breeding;
mod coevolution;
mod dispatch;
mod error;
mod evaluator;
mod generational;
mod goal;
mod pause;
mod podium;
mod real_time;
mod record;
mod run;
mod search;
mod sharing;
mod simple;
mod species;
mod strategy;
mod vector;
mod workers;

pub use adaptive::{Adaptation, Adaptive};
pub use batch::{Batch, Ticket};
pub use breeding::Breeding;
pub use coevolution::HallOfFame;
pub use dispatch::{Apart, Desk, Dispatcher};
pub use error::{Error, Failure};
pub use evaluator::{Evaluator, Fitness, IntoEvaluation};
pub use generational::Generational;
pub use goal::{Goal, Noise, Objective, StopReason};
pub use pause::Pause;
pub use podium::Champion;
pub use real_time::{Member, MemberId, RealTime};
pub use record::{Flow, Observer, Record, SpeciesId, SpeciesSize};
pub use run::Outcome;
pub use search::Search;
pub use sharing::{quotas, shared_fitness};
pub use simple::{MuPlusLambda, RandomGuessing};
pub use species::SpeciesSet;
pub use strategy::{Strategy, check_population};
pub use vector::{Vector, VectorSettings};
pub use workers::Workers;

/// The largest population.
pub const MAX_POPULATION: usize = 10_000_000;
/// The most threads.
pub const MAX_THREADS: usize = 1024;
