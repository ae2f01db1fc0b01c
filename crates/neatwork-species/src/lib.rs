#![doc = include_str!("../README.md")]
//!
//! - A [`SpeciesSet`] sorts genomes into species, and [`shared_fitness`] and [`quotas`] divide a
//!   generation's children among those.
//! - [`Generational`] is NEAT's reproduction: species, fitness sharing, stagnation and elitism.
//!   [`SteadyState`] replaces only a few members at a time. Each is a [`Strategy`], which
//!   `neatwork-evolve` can run with budgets and validation.

mod breeding;
mod generational;
mod sharing;
mod species;
mod steady_state;

pub use breeding::BreedingSettings;
pub use generational::Generational;
pub use neatwork_core::{
    self, Distance, Error, Evaluation, Genome, Kept, Next, Rng, Seed, SpeciesId, SpeciesSize,
    Strategy, Workers,
};
pub use sharing::{quotas, shared_fitness};
pub use species::SpeciesSet;
pub use steady_state::SteadyState;
