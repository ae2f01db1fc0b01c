//! The members that validation adds to a generation.

use serde::{Deserialize, Serialize};

use crate::{Scoring, budget::Horizon};

/// A genome that validation wants scored again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check<G> {
    pub genome: G,
    pub episode: u32,
    pub kind: CheckKind,
}

impl<G> Check<G> {
    pub fn scoring(&self) -> Scoring {
        Scoring { episode: self.episode, is_watched: false }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum CheckKind {
    /// Any other fitness than this shows noise.
    Probe { expected: f64 },
    /// It helps to choose the champion.
    Race,
    /// It helps to measure the champion, and has no part in choosing it.
    HeldOut,
    /// It only keeps a set population exact.
    Filler,
}

/// What validation wants of one generation.
#[derive(Debug)]
pub(crate) struct Plan<G> {
    pub checks: Vec<Check<G>>,
    pub members: Members,
}

/// Who is in a generation besides its checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Members {
    WithCandidates,
    ChecksAlone,
}

impl<G> Plan<G> {
    pub fn beside_candidates(checks: Vec<Check<G>>) -> Self {
        Self { checks, members: Members::WithCandidates }
    }

    /// A generation of checks alone, unless its size is set.
    pub fn alone_if_allowed(checks: Vec<Check<G>>, horizon: &Horizon) -> Self {
        match horizon.population {
            None if !checks.is_empty() => Self { checks, members: Members::ChecksAlone },
            _ => Self::beside_candidates(checks),
        }
    }
}
