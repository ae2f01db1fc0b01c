//! The part of a search that proposes candidates.

use neatwork_core::{Evaluation, Genome, Seed};

use crate::{Error, Failure, MAX_POPULATION, SpeciesSize, Workers};

/// The [`Strategy::nan_patience`] of a strategy with small generations.
pub(crate) const NAN_PATIENCE: u64 = 500;

/// Turns one generation's scores into the next generation.
pub trait Strategy {
    /// What it evolves.
    type Genome: Genome;

    /// Makes the first generation.
    fn start(&mut self, seed: Seed, workers: &Workers);

    /// The current generation, which is never empty once started.
    fn candidates(&self) -> &[Self::Genome];

    /// Makes the next generation. `scores` has one for each candidate; higher is better, and NaN
    /// is worst. All randomness must come from `seed`.
    fn advance(&mut self, scores: &[f64], seed: Seed, workers: &Workers);

    /// Finds the first of the next results that it cannot use, and says why.
    fn vet(&self, _results: &[Evaluation]) -> Result<(), (usize, Failure)> {
        Ok(())
    }

    /// Sees the vetted behaviour and the score of the candidate at `index`. Each comes once, in order.
    fn note(&mut self, _index: usize, _behaviour: Option<&[f32]>, _score: f64) {}

    /// Drops whatever it knows of earlier scores, because the task has changed. The current
    /// generation is about to be scored again.
    fn forget_scores(&mut self) {}

    /// How the current generation divides into species.
    fn species(&self) -> Vec<SpeciesSize> {
        Vec::new()
    }

    /// How many NaN scores in a row may be chance. A strategy that picks small generations for
    /// itself raises this, so that one unlucky generation does not end a run.
    fn nan_patience(&self) -> u64 {
        0
    }
}

/// Refuses a population that is too small to breed, or above [`MAX_POPULATION`].
pub fn check_population(population: usize) -> Result<usize, Error> {
    if (2..=MAX_POPULATION).contains(&population) {
        Ok(population)
    } else {
        Err(neatwork_core::Error::setting(
            "population",
            population,
            format!("from 2 to {MAX_POPULATION}"),
        )
        .into())
    }
}

/// A score as an integer that sorts the best first and NaN last.
#[inline]
pub(crate) fn rank_key(score: f64) -> u64 {
    match score.to_bits() {
        _ if score.is_nan() => u64::MAX,
        bits if bits >> 63 == 1 => bits,
        bits => !bits & (u64::MAX >> 1),
    }
}
