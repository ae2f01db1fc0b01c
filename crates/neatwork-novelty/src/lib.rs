#![doc = include_str!("../README.md")]
//!
//! - An [`Archive`] scores behaviours by their sparseness under a [`Metric`], or any [`Measure`].
//!   Neighbours are exact, and scores do not depend on the order of a batch.
//! - [`blend`] and [`compete_locally`] mix novelty with fitness.
//! - [`Elites`] is the map of MAP-Elites: a [`Grid`] or centroidal cells, within bounds that are
//!   given or learnt, with the [`Annealing`] of CMA-MAE.
//! - With `neatwork-evolve`, a [`NoveltyRanker`] makes any strategy a novelty search, and
//!   [`Elites`] is the archive of its `MapElites` and `Emitters`.
//!
//! A behaviour has up to [`MAX_LENGTH`] numbers, each within ±[`MAX_VALUE`], and all of an archive's
//! have one length. Anything else is refused, and changes nothing.

mod archive;
mod centroids;
mod elites;
mod error;
mod extremes;
mod grid;
mod metric;
mod mix;
mod nearest;
mod neighbours;
mod ranker;
mod resolution;
mod settings;
mod threshold;
mod tree;

pub use archive::{Archive, Entry, Neighbour, Neighbourhood};
pub use elites::{Elite, Elites};
pub use error::Error;
pub use grid::Grid;
pub use metric::{Measure, Metric};
pub use mix::{blend, compete_locally};
pub use neatwork_core::{self, BehaviourError, Evaluation, Rng, Seed};
pub use ranker::{Mix, NoveltyRanker};
pub use resolution::Resolution;
pub use settings::{Admission, Among, NoveltySettings};
pub use threshold::Annealing;

/// The most numbers in a behaviour.
pub const MAX_LENGTH: usize = BehaviourError::MAX_LENGTH;
/// The largest number in a behaviour, so that squared distances stay finite.
pub const MAX_VALUE: f32 = BehaviourError::MAX_VALUE;
/// The most centroids in a map of elites.
pub const MAX_CENTROIDS: usize = 100_000;
/// The most numbers in all of a map's centroids. A map that learns its axes takes fewer centroids.
pub const MAX_CENTROID_NUMBERS: usize = 10_000_000;
