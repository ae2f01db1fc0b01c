//! The conditions of one evaluation.

use neatwork_core::Seed;
use serde::{Deserialize, Serialize};

/// Why a member of a generation is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Purpose {
    /// It is a candidate, and its score guides the search.
    Search,
    /// It is scored to find out whether fitness is noisy, who is champion, or what the champion is
    /// worth. Score it like any other.
    Validation,
}

/// The conditions of one evaluation. Take all randomness from here, and a run repeats exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// A seed that no other evaluation has.
    pub seed: Seed,
    /// A seed that the whole generation has. Members that meet the same luck are ranked more
    /// truly, so prefer this one or [`Trial::episode_seed`] for starting positions and opponents.
    pub shared_seed: Seed,
    /// Counts from 0 among the copies of one genome in a generation.
    pub episode: u32,
    /// The latest stage of a curriculum to score on, from 0.
    pub stage: usize,
    /// Why it is scored.
    pub purpose: Purpose,
    /// Whether the search wants [`Evaluation::inputs`](neatwork_core::Evaluation::inputs). The
    /// built-in evaluators see to that, unless the network is scored as a deserialised copy: watch
    /// that, and give its readings to [`with_inputs`](neatwork_core::Evaluation::with_inputs).
    pub is_watched: bool,
}

impl Trial {
    /// [`Trial::shared_seed`], but different for each copy of one genome, so that one generation
    /// can try the champion in many worlds. Arenas use it.
    #[inline]
    pub fn episode_seed(self) -> Seed {
        match self.episode {
            0 => self.shared_seed,
            later => self.shared_seed.derive(u64::MAX / 2 - u64::from(later)),
        }
    }
}
