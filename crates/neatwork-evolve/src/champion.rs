//! The best of a run.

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
}

impl<G> Champion<G> {
    /// A candidate with the score that chose it.
    pub(crate) fn new(genome: G, evaluation: Evaluation, generation: u64) -> Self {
        Self { genome, evaluation, generation, samples: 0, standard_error: None }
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
