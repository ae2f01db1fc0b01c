//! What observers see of each generation.

use std::fmt;

use neatwork_core::Size;
use serde::{Deserialize, Serialize};

/// Names a species. Later species have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SpeciesId(pub u64);

impl SpeciesId {
    /// Members that are in no species, such as those that validation adds.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for SpeciesId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A species, and how much of a generation it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesSize {
    /// The species.
    pub id: SpeciesId,
    /// Its members.
    pub members: usize,
}

/// One generation. A run's last may have been cut short by a solution or the budget.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Its number, counted from 1.
    pub generation: u64,
    /// The latest stage of a curriculum that it was scored on, from 0.
    pub stage: usize,
    /// The calls of the fitness so far, validation included.
    pub evaluations: u64,
    /// The fitness of the run's champion.
    pub best: f64,
    /// Its own best fitness.
    pub generation_best: f64,
    /// Its mean fitness, leaving out NaN.
    pub mean: f64,
    /// How many of its members scored NaN.
    pub nans: usize,
    /// The size of the run's champion.
    pub champion_size: Size,
    /// The strategy's candidates' mean number of hidden nodes.
    pub mean_hidden_nodes: f64,
    /// Their mean number of enabled links, biases included.
    pub mean_connections: f64,
    /// Its species, oldest first.
    pub species: Vec<SpeciesSize>,
}

/// An observer's say in whether a run goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on.
    Continue,
    /// Stop, and return the best so far.
    Stop,
}

impl From<()> for Flow {
    fn from((): ()) -> Self {
        Self::Continue
    }
}

/// Watches a run. Any `FnMut(&Record)` that returns nothing or a [`Flow`] is one.
pub trait Observer {
    /// Sees a generation.
    fn observe(&mut self, record: &Record) -> Flow;
}

impl<F: FnMut(&Record) -> R, R: Into<Flow>> Observer for F {
    fn observe(&mut self, record: &Record) -> Flow {
        self(record).into()
    }
}
