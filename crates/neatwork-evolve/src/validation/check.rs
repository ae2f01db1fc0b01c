//! The members that validation adds to a generation.

use serde::{Deserialize, Serialize};

use crate::{Purpose, Scoring, budget::Horizon};

/// A genome that validation wants scored again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check<G> {
    pub genome: G,
    pub episode: u32,
    pub kind: CheckKind,
    /// Whether pruning wants the inputs that it sees.
    #[serde(default)]
    pub is_watched: bool,
}

impl<G: Clone> Check<G> {
    pub fn new(genome: &G, episode: usize, kind: CheckKind) -> Self {
        Self { genome: genome.clone(), episode: episode as u32, kind, is_watched: false }
    }

    pub fn scoring(&self) -> Scoring {
        Scoring { episode: self.episode, is_watched: self.is_watched }
    }

    pub fn purpose(&self) -> Purpose {
        match self.kind {
            CheckKind::Smaller => Purpose::Search,
            _ => Purpose::Validation,
        }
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
    /// It helps to compare the champion with its prunings.
    Pruning,
    /// The same without noise, where a pruning is one more candidate, and one score decides.
    Smaller,
    /// It helps to choose the members of a front, among which it has this index.
    Sifting(usize),
    /// It measures the member of a front or an archive that has this index.
    Survey(usize),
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
