//! What can go wrong in a search.

use crate::{MAX_OBJECTIVES, Ticket};

/// An error from the user's own fitness function.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Why a search refused a call. It is left as it was before the fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is not allowed, or a saved search contradicts itself.
    #[error(transparent)]
    Core(#[from] neatwork_core::Error),
    /// The results are not one for each member of the batch.
    #[error(
        "the batch has {expected} members but {actual} results were told; give one for each, in order"
    )]
    Count {
        /// The size of the batch.
        expected: usize,
        /// The results given.
        actual: usize,
    },
    /// The batch was told already, or comes from another search.
    #[error("this batch was told already or belongs to another search; ask for the current one")]
    StaleBatch,
    /// The ticket is not out.
    #[error(
        "ticket {0} was told already or was never given out; tell each ticket of `ask_one` once"
    )]
    StaleTicket(Ticket),
    /// The ticket comes from another search.
    #[error("ticket {0} belongs to another run; tell it to the run that gave it out")]
    ForeignTicket(Ticket),
    /// Some text is not a printed [`Ticket`].
    #[error("{0:?} is not a ticket; give the one that came with the candidate")]
    NotATicket(String),
    /// No fitness has been a number, by the end of the run or of its first 10,000 evaluations.
    #[error(
        "every fitness was NaN, in {evaluations} evaluations; look for 0/0, or the root or logarithm of a negative number, in the fitness function"
    )]
    AllNan {
        /// How many there were.
        evaluations: u64,
    },
    /// The run was stopped before it had scored anything.
    #[error("the run was stopped before its first evaluation")]
    NothingScored,
    /// The fitness function returned an error.
    #[error("the fitness function failed: {0}")]
    Fitness(#[source] Failure),
    /// The strategy needs behaviours, and cannot use one.
    #[error(transparent)]
    Behaviour(#[from] neatwork_core::BehaviourError),
    /// An evaluation's objectives are not as many as the others'.
    #[error("an evaluation has {actual} objectives but must have {expected}, like the rest")]
    ObjectiveCount {
        /// The others' count, which is 0 if they have only a fitness.
        expected: usize,
        /// Its own.
        actual: usize,
    },
    /// An evaluation has more than [`MAX_OBJECTIVES`].
    #[error("an evaluation has {0} objectives, and the limit is {MAX_OBJECTIVES}; combine some")]
    TooManyObjectives(usize),
    /// An evaluation has objectives that the strategy would ignore.
    #[error(
        "an evaluation has {0} objectives, but this search takes one fitness; return one number, or choose the Pareto search"
    )]
    UnwantedObjectives(usize),
    /// An evaluation's [readings](neatwork_core::Evaluation::inputs) are of another network.
    #[error(
        "an evaluation has readings of {actual} inputs, but the network has {expected}; send those of the copy that was scored"
    )]
    ReadingCount {
        /// The network's inputs.
        expected: usize,
        /// Those of the readings.
        actual: usize,
    },
    /// There is a budget in steps, but no evaluation has reported any.
    #[error(
        "max_total_steps is set, but no evaluation reported its steps; return `Evaluation::new(fitness).with_steps(steps)`"
    )]
    NoSteps,
    /// A strategy started with an empty generation.
    #[error("the strategy made no candidates; have its `start` make at least one")]
    NoCandidates,
}
