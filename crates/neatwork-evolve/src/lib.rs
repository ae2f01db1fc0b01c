#![doc = include_str!("../README.md")]
//!
//! - A [`Strategy`] turns one generation's scores into the next generation. [`Generational`] is
//!   NEAT's: species, fitness sharing, exact quotas, stagnation and elitism.
//! - A [`Search`] wraps a strategy with what every run needs: ask and tell, a [`GoalSettings`], the count
//!   of evaluations and the champion. [`Search::run`] loops with an [`Evaluator`], such as
//!   [`Fitness`], and shows each [`Record`] to an [`Observer`].
//! - [`Adaptive`] needs the fewest evaluations, for genomes that have weights and can grow.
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

pub use adaptive::{AdaptationSettings, Adaptive};
pub use batch::{Batch, Ticket};
pub use breeding::BreedingSettings;
pub use coevolution::HallOfFame;
#[doc(hidden)]
pub use dispatch::{Apart, Desk, Dispatcher};
pub use error::{Error, Failure};
pub use evaluator::{Evaluator, Fitness, IntoEvaluation};
pub use generational::Generational;
pub use goal::{GoalSettings, Noise, Objective, StopReason};
pub use pause::Pause;
pub use podium::Champion;
pub use real_time::{Member, MemberId, RealTime};
pub use record::{Flow, Observer, Record, SpeciesId, SpeciesSize};
pub use run::Outcome;
pub use search::Search;
pub use sharing::{quotas, shared_fitness};
pub use simple::{MuPlusLambda, RandomGuessing};
pub use species::SpeciesSet;
pub use strategy::Strategy;
#[doc(hidden)]
pub use strategy::check_population;
pub use vector::{Vector, VectorSettings};
pub use workers::Workers;

/// The largest population.
pub const MAX_POPULATION: usize = 10_000_000;
/// The most threads.
pub const MAX_THREADS: usize = 1024;
