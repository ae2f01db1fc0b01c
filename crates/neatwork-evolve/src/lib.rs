#![doc = include_str!("../README.md")]
//!
//! - A [`Strategy`] turns one generation's evaluations into the next generation. [`Generational`]
//!   is NEAT's: species, fitness sharing, exact quotas, stagnation and elitism. [`SteadyState`]
//!   replaces only a few members at a time.
//! - A [`Search`] wraps a strategy with what every run needs: ask and tell, [`GoalSettings`], the
//!   counts, and a champion that is neither lost nor lucky under noise. [`Search::run`] loops with
//!   an [`Evaluator`], such as [`Fitness`], and shows each [`Record`] to an [`Observer`].
//!   [`Search::ask_one`] and [`Search::tell_one`] take results in any order.
//! - [`Ranked`] makes any strategy select on something other than fitness, and [`MapElites`] and
//!   [`Emitters`] (CMA-MAE) fill an archive. `neatwork-novelty` has a ranker and an archive for them.
//! - [`Nsga2`] trades several objectives off, and a [`ParetoRanker`] has any strategy do so.
//! - [`Adaptive`] needs the fewest evaluations, for genomes that have weights and can grow.
//!
//! A seed fixes every bit of a run on any number of [`Workers`]. A search serialises with serde,
//! and carries on exactly where it was. A population has from 2 to [`MAX_POPULATION`] members.

mod adaptive;
mod batch;
mod bounded_vector;
mod budget;
mod champion;
mod coevolution;
mod dispatch;
mod emitters;
mod error;
mod evaluator;
mod goal;
mod map_elites;
mod pareto;
mod pause;
mod ranked;
mod record;
mod search;
mod simple;
mod ticket;
mod trial;
mod validation;
mod vector;

pub use adaptive::{AdaptationSettings, Adaptive};
pub use batch::{Batch, BatchTicket};
pub use bounded_vector::{BoundedVector, Bounds};
pub use champion::{Champion, Measured, Shortfall};
pub use coevolution::HallOfFame;
pub use dispatch::{Dispatcher, Jobs};
pub use emitters::{EmitterSettings, Emitters};
pub use error::{Error, Failure};
pub use evaluator::{Evaluator, Fitness, IntoEvaluation};
pub use goal::{GoalSettings, Objective, StopReason};
pub use map_elites::MapElites;
pub use neatwork_core::{
    self, Kept, MAX_POPULATION, MAX_THREADS, Needs, Next, Noise, Rankable, Scoring, Seed,
    SpeciesId, SpeciesSize, Strategy, Workers,
};
pub use neatwork_es as es;
pub use neatwork_species::{
    self as species, BreedingSettings, Generational, SpeciesSet, SteadyState, quotas,
    shared_fitness,
};
pub use pareto::{
    Front, MAX_OBJECTIVES, Nsga2, ParetoRanker, ParetoSettings, crowding_distances, hypervolume,
    pareto_ranks,
};
pub use pause::Pause;
pub use ranked::{RandomRanker, Ranked};
pub use record::{Flow, Observer, Record};
pub use search::{NEWEST_ENTRIES, Outcome, Search, v1};
pub use simple::{MuPlusLambda, RandomGuessing};
pub use ticket::{Asked, Ticket};
pub use trial::{Purpose, Trial};
pub use validation::errors_to_pass;
pub use vector::{Vector, VectorSettings};
