//! Novelty search and quality diversity, for any genetic algorithm.
//!
//! ```
//! use neatwork_core::Seed;
//! use neatwork_novelty::{Among, Archive, Metric, NoveltySettings};
//!
//! // A genetic algorithm of our own, on points that are their own behaviour.
//! let settings = NoveltySettings { among: Among::Archive, ..Default::default() };
//! let mut archive = Archive::new(settings, Metric::Euclidean)?;
//! let (mut points, mut rng) = (vec![[0.0f32; 2]; 40], Seed(1).rng());
//! for generation in 0..50 {
//!     let novelty = archive.score(&points)?;
//!     archive.offer(&points, &novelty, |_| generation, &mut rng)?;
//!     let mut order: Vec<usize> = (0..40).collect();
//!     order.sort_by(|&a, &b| novelty[b].total_cmp(&novelty[a]));
//!     points = (0..40).map(|child| points[order[child / 4]].map(|x| x + rng.within(1.0))).collect();
//! }
//! // With no goal at all, they have spread far beyond a random walk's usual 6 or 7.
//! assert!(points.iter().any(|[x, y]| x.abs() + y.abs() > 15.0));
//! # Ok::<(), neatwork_novelty::Error>(())
//! ```
//!
//! - An [`Archive`] scores behaviours by their sparseness under a [`Metric`], or any [`Measure`].
//!   Neighbours are exact, and scores do not depend on the order of a batch.
//! - [`blend`] and [`compete_locally`] mix novelty with fitness.
//! - [`Elites`] is the grid of MAP-Elites.
//!
//! A behaviour has up to [`MAX_LENGTH`] numbers, each within ±[`MAX_VALUE`], and all of an archive's
//! have one length. Anything else is refused, and changes nothing.

mod archive;
mod elites;
mod error;
mod metric;
mod mix;
mod neighbours;
mod settings;
mod tree;

pub use archive::{Archive, Entry, Neighbour, Neighbourhood};
pub use elites::{Elite, Elites, Grid};
pub use error::{Error, check_behaviour};
pub use metric::{Measure, Metric};
pub use mix::{blend, compete_locally};
pub use settings::{Admission, Among, NoveltySettings};

/// The most numbers in a behaviour.
pub const MAX_LENGTH: usize = 100_000;
/// The largest number in a behaviour, so that squared distances stay finite.
pub const MAX_VALUE: f32 = 1e15;
