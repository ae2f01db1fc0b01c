//! Strategies that name their own champion.

use alloc::vec::Vec;

use crate::Evaluation;

/// A strategy whose evaluations cannot be compared with each other, such as games against changing
/// opponents. A search then adds no validation, and takes its word.
///
/// `told` has the evaluations of its first candidates, which it has not been given yet. Those whose
/// tickets are out are NaN.
pub trait Judge<G> {
    /// The champion. It can reach only a `target` that is given.
    fn champion(&self, told: &[Evaluation], target: Option<f64>) -> Judged<G>;

    /// How many evaluations so far have gone to choosing and measuring champions.
    fn confirmations(&self, told: &[Evaluation]) -> u64;

    /// What stands for the scores of the generation in its record.
    fn scores(&self, told: &[Evaluation]) -> Vec<f64>;
}

/// A [`Judge`]'s champion.
#[derive(Clone, Debug, PartialEq)]
pub struct Judged<G> {
    /// The candidate.
    pub genome: G,
    /// The generation that it came from, counted from 1.
    pub generation: u64,
    /// Its fitness, of which more is better. It is NaN if nothing is known.
    pub score: f64,
    /// The standard error of that, if it is known.
    pub standard_error: Option<f64>,
    /// How many evaluations stand behind its score, unless they were those that ranked it first.
    pub samples: u64,
    /// How many more of those gave NaN, or have not come back.
    pub failures: u64,
    /// Whether it has been shown to reach the target.
    pub is_solver: bool,
}

/// Where a run stands as a generation begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlook {
    /// The generation's number, counted from 1.
    pub generation: u64,
    /// The evaluations before it.
    pub calls_made: u64,
    /// Those that the budgets leave. For a budget in steps it is an estimate.
    pub calls_left: Option<u64>,
    /// The generations that they leave, this one included.
    pub generations_left: Option<u64>,
    /// The score to reach, of which more is better.
    pub target: Option<f64>,
}
