//! What observers see of each generation.

use neatwork_core::{Size, SpeciesSize};
use serde::{Deserialize, Serialize};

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
