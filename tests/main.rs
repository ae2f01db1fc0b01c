//! Integration tests that use much generic or vector code, with a module for each crate.
//!
//! Cargo builds a crate and its tests at one level of optimisation. Apart from their crates, these
//! need none: they compile eight times as fast, and run about as fast.

mod evolve;
mod mlp;
mod net;
mod novelty;
mod physics;
mod runs;
