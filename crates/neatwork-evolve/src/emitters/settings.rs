//! Which emitters fill a map of elites, and how they sample.

use neatwork_core::settings;

use crate::Error;

/// A distribution learns nothing from fewer samples.
pub(super) const MIN_BATCH: usize = 4;

settings! {
    /// Which emitters fill a map of elites, and how they sample.
    pub struct EmitterSettings in "emitters" {
        /// The mutants in a generation. With none, every Gaussian emitter runs from the start, as
        /// in CMA-MAE.
        mutants: usize = 32, from 0, to 1_000_000;
        /// The share of the mutants that are new random genomes instead.
        newcomers: f64 = 0.2, from 0, to 1;
        /// The most Gaussian emitters. Beside mutants, they start as those stop finding cells.
        gaussians: usize = 4, from 0, to 1000;
        /// The samples of each in a generation.
        batch_size: usize = 16, from MIN_BATCH, to 1000;
        /// The standard deviation with which one starts. Half of those that start at an elite take less.
        initial_step: f64 = 0.5, from 1e-6, to 1e6;
        /// The chance that one starts by growing its elite's structure.
        growth: f64 = 0.5, from 0, to 1;
    }
}

impl EmitterSettings {
    /// The members of a generation once all its emitters have started, unless a population is set.
    pub fn largest_generation(&self) -> usize {
        self.mutants.saturating_add(self.gaussians.saturating_mul(self.batch_size))
    }

    /// Refuses settings that leave no emitter.
    pub fn check_members(&self) -> Result<(), Error> {
        if self.largest_generation() > 0 {
            return Ok(());
        }
        let allowed = "at least 1 if emitters.gaussians is 0";
        Err(neatwork_core::Error::setting("emitters.mutants", 0, allowed).into())
    }
}
