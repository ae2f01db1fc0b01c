#![doc = include_str!("../README.md")]
//!
//! - A [`SpeciesSet`] sorts genomes into species, and [chooses](SpeciesSet::breed) each generation's
//!   parents. [`SpeciesSet::members`], [`SpeciesSet::shared_fitness`] and [`quotas`] let you choose them yourself.
//! - [`Generational`] is NEAT's reproduction: species, fitness sharing, stagnation and elitism.
//!   [`SteadyState`] replaces only a few members at a time. Each is a [`Strategy`], which
//!   `neatwork-evolve` can run with budgets and validation.
//!
//! Any type can be the genome:
//!
//! ```rust
//! use neatwork_species::*;
//!
//! /// A number that should come near 3 or −3. Species keep members at both.
//! #[derive(Clone, PartialEq)]
//! struct Number(f64);
//!
//! impl Genome for Number {
//!     type Context = ();
//!
//!     fn random((): &mut (), rng: &mut Rng) -> Self {
//!         Self(4.0 * rng.unit() - 2.0)
//!     }
//!
//!     fn mutate(&mut self, (): &(), rng: &mut Rng) {
//!         self.0 += 0.2 * rng.unit() - 0.1;
//!     }
//! }
//!
//! impl Distance for Number {
//!     fn distance(&self, other: &Self, (): &()) -> f64 {
//!         (self.0 - other.0).abs()
//!     }
//! }
//!
//! fn main() -> Result<(), Error> {
//!     let settings = BreedingSettings { stagnation: 1000, ..Default::default() };
//!     let (mut population, workers) = (Generational::<Number>::new((), 100, settings)?, Workers::one());
//!     population.start(Next::new(Seed(0), &workers));
//!     for generation in 1..=30 {
//!         let score = |x: &Number| Evaluation::new(9.0 - (x.0.abs() - 3.0).powi(2));
//!         let scores: Vec<_> = population.candidates().iter().map(score).collect();
//!         population.advance(&scores, Next::new(Seed(generation), &workers));
//!     }
//!     for peak in [-3.0, 3.0] {
//!         assert!(population.candidates().iter().any(|x| (x.0 - peak).abs() < 0.01));
//!     }
//!     Ok(())
//! }
//! ```

mod breeding;
mod generational;
mod selection;
mod sharing;
mod species;
mod steady_state;

pub use breeding::{Birth, BreedingSettings};
pub use generational::Generational;
pub use neatwork_core::{
    self, Distance, Error, Evaluation, Genome, Kept, Next, Rng, Seed, SpeciesId, SpeciesSize,
    Strategy, Workers,
};
pub use sharing::{quotas, shared_fitness};
pub use species::SpeciesSet;
pub use steady_state::SteadyState;
