//! Candidates that are waiting for their fitness.

use neatwork_core::{Evaluation, Seed};

use crate::GoalSettings;

/// Proof of which batch some results are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub(crate) seed: Seed,
    pub(crate) first: usize,
    pub(crate) count: usize,
}

/// Candidates to evaluate: a generation, or as much of one as the budget allows.
#[derive(Debug)]
pub struct Batch<'a, G> {
    pub(crate) genomes: &'a [G],
    pub(crate) ticket: Ticket,
    pub(crate) stage: usize,
    pub(crate) purpose: Purpose<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose<'a> {
    /// Every member is wanted.
    Selection,
    /// Members after the first that meets the goal are not wanted.
    FirstSolution(&'a GoalSettings),
    /// One candidate many times, so no two members may share a seed.
    Confirmation,
}

impl<'a, G> Batch<'a, G> {
    /// The candidates.
    pub fn genomes(&self) -> &'a [G] {
        self.genomes
    }

    /// What to hand to [`Search::tell`](crate::Search::tell) with the results.
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// The latest stage of a curriculum to score them on, from 0.
    pub fn stage(&self) -> usize {
        self.stage
    }

    /// Whether no member after one with this result is wanted.
    pub fn ends_at(&self, evaluation: &Evaluation) -> bool {
        self.purpose.ends_at(evaluation)
    }

    /// Whether its results count as evaluations, as those that only confirm a champion do not.
    pub fn is_counted(&self) -> bool {
        !matches!(self.purpose, Purpose::Confirmation)
    }

    /// A seed for evaluating the member at `index`. A whole generation shares one, so that its
    /// members are compared on the same luck; the next generation gets another.
    #[inline]
    pub fn seed(&self, index: usize) -> Seed {
        match self.purpose {
            Purpose::Confirmation => self.own_seed(index),
            Purpose::Selection | Purpose::FirstSolution(_) => self.ticket.seed,
        }
    }

    /// A seed that no other evaluation in the run has.
    #[inline]
    pub fn own_seed(&self, index: usize) -> Seed {
        self.ticket.seed.derive(u64::MAX - (self.ticket.first + index) as u64)
    }
}

impl Purpose<'_> {
    /// Whether nothing after this result is wanted.
    #[inline]
    pub fn ends_at(self, evaluation: &Evaluation) -> bool {
        matches!(self, Self::FirstSolution(goal) if goal.is_met_by(evaluation))
    }
}
