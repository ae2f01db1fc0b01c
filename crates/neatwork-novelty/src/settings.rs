//! How novelty is measured, and what an archive keeps.

use neatwork_core::settings;
use serde::{Deserialize, Serialize};

/// Where a behaviour's neighbours are sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    /// In the archive alone.
    Archive,
    /// In the archive and the rest of its own batch.
    Both,
}

/// Which behaviours enter an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Admission {
    /// Each with a fixed chance, which needs no threshold (Gomes, Mariano and Christensen, 2015).
    Random,
    /// Those above the threshold, and all until the archive holds `neighbours`.
    Fixed,
    /// The same, but the threshold rises by 20% after more than 4 additions in 250 offers, and
    /// falls by 5% after 2,500 with none (Lehman and Stanley, 2011).
    Adaptive,
}

settings! {
    /// How novelty is measured, and what an archive keeps.
    pub struct NoveltySettings in "novelty" {
        /// Novelty is the mean distance to this many nearest behaviours, or to all if there are fewer.
        neighbours: usize = 15, from 1, to 10_000;
        /// Where they are sought: in the "archive", or in "both" it and the generation.
        among: Among = Among::Both;
        /// If set, novelty is divided by this and held to at most 1.
        max_distance: Option<f64> = None, from 1e-12, to 1e15;
        /// What enters the archive: a "random" share, or what is above a "fixed" or an "adaptive"
        /// threshold.
        admission: Admission = Admission::Random;
        /// The share that enters at random.
        admission_rate: f64 = 0.04, from 0, to 1;
        /// The novelty that enters by threshold; if adaptive, at the start.
        admission_threshold: f64 = 1.0, from 0, to 1e15;
        /// Beyond this many entries, the archive drops its oldest.
        capacity: usize = 10_000, from 1, to 10_000_000;
    }
}
