//! Classic learners and searches that evolved and trained networks are measured against.
//!
//! ```
//! use neatwork_baselines::{Classifier, GaussianBayes, Label};
//!
//! let mut model = GaussianBayes::default();
//! for (height, label) in [(1.6, 0), (1.7, 0), (0.9, 1), (1.1, 1)] {
//!     model.learn(&[height], Label(label))?;
//! }
//! assert_eq!(model.classify(&[1.2])?, Label(1));
//! # Ok::<(), neatwork_baselines::Error>(())
//! ```
//!
//! Each [`Classifier`] learns one case at a time, and ranks the labels that it has seen:
//! [`NearestNeighbours`], [`GaussianBayes`] and [`CategoricalBayes`]. A [`Terrain`] has
//! breadth-first and cheapest-path search.

mod bayes;
mod classifier;
mod error;
mod nearest;
mod terrain;

pub use bayes::{CategoricalBayes, GaussianBayes};
pub use classifier::{Classifier, Label};
pub use error::Error;
pub use nearest::NearestNeighbours;
pub use terrain::{Cell, Path, Steps, Terrain};
