//! The best of a run.

use std::fmt;

use neatwork_core::Evaluation;
use serde::{Deserialize, Serialize};

use crate::Objective;

/// The best candidate of a run. A solver outranks a fitter candidate that does not solve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Champion<G> {
    /// The candidate.
    pub genome: G,
    /// Its result. Under noise the fitness is the mean of its [samples](Champion::samples). The
    /// verdict is [`Solved`](neatwork_core::Verdict::Solved) only once the search accepts that.
    pub evaluation: Evaluation,
    /// The generation that it came from, counted from 1.
    pub generation: u64,
    /// How many evaluations that had no part in choosing it stand behind its fitness. With none,
    /// the fitness is the score that chose it.
    #[serde(default)]
    pub samples: u64,
    /// The standard error of its fitness, if that is known.
    #[serde(default)]
    pub standard_error: Option<f64>,
    /// How many more such evaluations gave NaN, and are left out of its fitness.
    #[serde(default)]
    pub failures: u64,
}

/// A member of a front or an archive, and what its figures rest on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measured<T> {
    /// The member. If it has samples, its fitness or objectives are their means.
    pub member: T,
    /// As [`Champion::samples`].
    pub samples: u64,
    /// The standard error of its fitness, or of each objective. There are none if they are not known.
    pub standard_errors: Vec<f64>,
    /// As [`Champion::failures`].
    pub failures: u64,
}

impl<T> Measured<T> {
    /// A member with the score that chose it.
    pub(crate) fn once(member: T) -> Self {
        Self { member, samples: 0, standard_errors: Vec::new(), failures: 0 }
    }

    /// The same evidence for `member`.
    pub(crate) fn of<U>(self, member: U) -> Measured<U> {
        let Self { samples, standard_errors, failures, .. } = self;
        Measured { member, samples, standard_errors, failures }
    }
}

/// Why a champion whose fitness meets the target has not solved the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortfall {
    /// It has not been tried in enough different worlds.
    Worlds {
        /// Those that it has been tried in.
        tried: u64,
        /// Those that its next test needs.
        needed: u64,
    },
    /// Its lead over the target is too small beside its standard error.
    Margin,
    /// The curriculum has not reached its last stage.
    Stage,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worlds { tried, needed } => {
                write!(f, "it has been tried in {tried} different worlds, and needs {needed}")
            }
            Self::Margin => f.write_str("by too little to rule out luck"),
            Self::Stage => f.write_str("not on the curriculum's last stage"),
        }
    }
}

impl<G> Champion<G> {
    /// A candidate with the score that chose it.
    pub(crate) fn new(genome: G, evaluation: Evaluation, generation: u64) -> Self {
        Self { genome, evaluation, generation, samples: 0, standard_error: None, failures: 0 }
    }
}

/// Whether a result outranks the one that `holder` has.
#[inline]
pub(crate) fn beats<G>(
    evaluation: &Evaluation,
    holder: Option<&Champion<G>>,
    objective: Objective,
) -> bool {
    let rank = |one: &Evaluation| (one.is_solved(), objective.orient(one.fitness));
    holder.is_none_or(|holder| rank(evaluation) > rank(&holder.evaluation))
}
