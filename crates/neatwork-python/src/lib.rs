//! The native half of the Python package. It converts values and errors, and holds no algorithm.

#![cfg(feature = "extension")]
#![allow(missing_debug_implementations, reason = "only Python sees these types")]

mod arrays;
mod bounds;
mod error;
mod evolution;
mod fitness;
mod network;
mod options;
mod pattern;
mod results;
mod run;
mod settings;

/// Use these through the `neatwork` package.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        bounds::Bounds,
        evolution::{Candidate, Game, Generation, Search},
        fitness::score_job,
        network::Network,
        pattern::Pattern,
        run::run,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
