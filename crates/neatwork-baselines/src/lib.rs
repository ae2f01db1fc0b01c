#![doc = include_str!("../README.md")]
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
