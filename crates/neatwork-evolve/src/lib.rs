#![doc = include_str!("../README.md")]
//!
//! - A [`Strategy`] turns one generation's evaluations into the next generation. [`Generational`]
//!   is NEAT's: species, fitness sharing, exact quotas, stagnation and elitism. [`SteadyState`]
//!   replaces only a few members at a time.
//! - A [`Search`] wraps a strategy with what every run needs: ask and tell, [`GoalSettings`], the
//!   counts, and a champion that is neither lost nor lucky under noise. [`Search::run`] loops with
//!   an [`Evaluator`], such as [`Fitness`], and shows each [`Record`] to an [`Observer`].
//! - [`Ranked`] makes any strategy select on something other than fitness, and [`MapElites`] and
//!   [`Emitters`] (CMA-MAE) fill an archive. `neatwork-novelty` has a ranker and an archive for them.
//! - [`Nsga2`] trades several objectives off, and a [`ParetoRanker`] has any strategy do so.
//! - [`Adaptive`] needs the fewest evaluations, for genomes that have weights and can grow.
//! - [`RealTime`] replaces one member at a time, for populations that live in a game.
//!
//! A seed fixes every bit of a run on any number of [`Workers`]. A search serialises with serde,
//! and carries on exactly where it was. A population has from 2 to [`MAX_POPULATION`] members.

mod adaptive;
mod batch;
mod bounded_vector;
mod breeding;
mod budget;
mod champion;
mod coevolution;
mod dispatch;
mod emitters;
mod error;
mod evaluator;
mod generational;
mod goal;
#[cfg(feature = "threads")]
mod helpers;
mod map_elites;
mod member_id;
mod pareto;
mod pause;
mod ranked;
mod real_time;
mod record;
mod search;
mod sharing;
mod simple;
mod species;
mod steady_state;
mod strategy;
mod trial;
mod validation;
mod vector;
mod workers;

pub use adaptive::{AdaptationSettings, Adaptive};
pub use batch::{Batch, Ticket};
pub use bounded_vector::{BoundedVector, Bounds};
pub use breeding::BreedingSettings;
pub use champion::Champion;
pub use coevolution::HallOfFame;
pub use dispatch::{Dispatcher, Jobs};
pub use emitters::{EmitterSettings, Emitters};
pub use error::{Error, Failure};
pub use evaluator::{Evaluator, Fitness, IntoEvaluation};
pub use generational::Generational;
pub use goal::{GoalSettings, Noise, Objective, StopReason};
pub use map_elites::MapElites;
pub use member_id::MemberId;
pub use neatwork_core;
pub use neatwork_es as es;
pub use pareto::{
    Front, MAX_OBJECTIVES, Nsga2, ParetoRanker, ParetoSettings, crowding_distances, hypervolume,
    pareto_ranks,
};
pub use pause::Pause;
pub use ranked::{RandomRanker, Ranked};
pub use real_time::{Member, RealTime};
pub use record::{Flow, Observer, Record, SpeciesId, SpeciesSize};
pub use search::{Outcome, Search, v1};
pub use sharing::{quotas, shared_fitness};
pub use simple::{MuPlusLambda, RandomGuessing};
pub use species::SpeciesSet;
pub use steady_state::SteadyState;
pub use strategy::{Next, Strategy};
pub use trial::{Purpose, Trial};
pub use vector::{Vector, VectorSettings};
pub use workers::Workers;

/// The largest population.
pub const MAX_POPULATION: usize = 10_000_000;
/// The most threads.
pub const MAX_THREADS: usize = 1024;
