//! What selection rewards, and the settings of the searches for diversity.

use neatwork_core::settings;
use neatwork_novelty::Metric;
use serde::{Deserialize, Serialize};

/// What selection rewards. The champion is always the best by fitness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reward {
    /// Fitness.
    #[default]
    Objective,
    /// Behaving unlike anything before.
    Novelty,
    /// A weighted sum of novelty and fitness.
    Blend,
    /// Novelty, and being fitter than those that behave alike.
    Local,
    /// Being the fittest in a cell of a grid over behaviours: MAP-Elites.
    Elites,
    /// Nothing: a control for experiments.
    Random,
    /// Trade-offs that nothing beats in every objective. The fitness function returns an array or
    /// `Vec` of objectives; a single fitness is traded against the network's connections.
    Pareto,
}

impl Reward {
    /// Every reward.
    pub const ALL: &[Self] = &[
        Self::Objective,
        Self::Novelty,
        Self::Blend,
        Self::Local,
        Self::Elites,
        Self::Random,
        Self::Pareto,
    ];

    /// Whether each evaluation must have a behaviour.
    pub(crate) fn needs_behaviour(self) -> bool {
        !matches!(self, Self::Objective | Self::Random | Self::Pareto)
    }
}

settings! {
    /// How the searches for diversity see behaviours.
    pub struct DiversitySettings in "diversity" {
        /// The distance between behaviours: "euclidean", or "point_wise" to sum it over x, y points.
        metric: Metric = Metric::Euclidean;
        /// The share of novelty in a blend.
        blend: f64 = 0.5, from 0, to 1;
        /// A [low, high] pair for each axis of the elites' grid; if empty, the task's own. A
        /// behaviour that is a list of such points is placed by their mean.
        bounds: Vec<[f32; 2]> = Vec::new();
        /// The cells along each axis of the grid.
        cells: usize = 20, from 1, to 10_000;
        /// Each parent is the least tried of this many elites, which favours the frontier.
        frontier: usize = 10, from 1, to 1000;
    }
}
