//! The default search's settings.

use neatwork_core::Checked;
use neatwork_es::Parameters;

use crate::Error;

neatwork_core::settings! {
    /// How the default search tunes weights and moves on.
    pub struct AdaptationSettings in "adaptation" {
        /// About how far a new species' samples move the sum of a node. Large networks get less.
        step: f64 = 1.0, from 1e-6, to 1e6;
        /// A species is replaced once its recent gain is below this share of all its gain.
        stall: f64 = 0.03, from 0, to 1;
        /// Up to this many weights, a species learns how they vary together, at a cost that grows
        /// with their square. Above it, it learns a scale for each and a few directions.
        full_covariance: usize = 128, from 0, to 2000;
        /// Weights stay within plus or minus this, for inputs and outputs scaled to ordinary sizes.
        max_weight: f64 = 1000.0, from 0.001, to 1e9;
    }
}

impl AdaptationSettings {
    pub(super) fn laid_over(self, rest: Parameters) -> Result<Checked<Parameters>, Error> {
        let Self { step, stall, full_covariance, max_weight } = *Checked::new(self)?;
        Ok(Checked::new(Parameters { step, stall, full_covariance, max_weight, ..rest })?)
    }
}
