//! What selection rewards, and the settings of the searches for diversity.

use neatwork_core::settings;
use neatwork_novelty::{MAX_CENTROIDS, Metric, Resolution};
use serde::{Deserialize, Serialize};

/// What selection rewards. The champion is always the best by fitness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
    /// Being the fittest in a cell of a map of behaviours: MAP-Elites.
    Elites,
    /// Nothing: a control for experiments.
    Random,
    /// Trade-offs that nothing beats in every objective. The fitness function returns an array or
    /// `Vec` of objectives; a single fitness is traded against the network's connections.
    Pareto,
    /// Winning games against other networks. [`Neat::self_play`](crate::Neat::self_play) chooses it by itself.
    SelfPlay,
}

impl Reward {
    /// Every reward that a fitness function can serve.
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
        !matches!(self, Self::Objective | Self::Random | Self::Pareto | Self::SelfPlay)
    }
}

settings! {
    /// How the searches for diversity see behaviours.
    pub struct DiversitySettings in "diversity" {
        /// The distance between behaviours: "euclidean", or "point_wise" to sum it over x, y points.
        metric: Metric = Metric::Euclidean;
        /// The share of novelty in a blend.
        blend: f64 = 0.5, from 0, to 1;
        /// A [low, high] pair for each axis of the elites' map; if empty, the task's own, or else
        /// they are learnt. A behaviour that is a list of such points is placed by their mean.
        bounds: Vec<[f32; 2]> = Vec::new();
        /// The cells along each axis of the grid. One of more than three axes and a million cells
        /// gives way to 1,000 centroids.
        cells: usize = 20, from 1, to 10_000;
        /// If not empty, the cells along each axis in turn. A list that is given for cells comes here.
        axis_cells: Vec<usize> = Vec::new();
        /// If set, the map has this many cells around centroids, in place of a grid.
        centroids: Option<usize> = None, from 1, to MAX_CENTROIDS;
        /// Each parent is the least tried of this many elites, which favours the frontier.
        frontier: usize = 10, from 1, to 1000;
        /// How far a cell's threshold moves towards each fitness that beats it. Gaussian emitters seek
        /// what beats the thresholds most: at 0 only fitness, and at 1 mostly empty cells.
        learning_rate: f64 = 0.2, from 0, to 1;
        /// A fitness worse than any that matters: where the QD score is measured from, and the
        /// threshold of an empty cell. If it is not set, it is learnt.
        floor: Option<f64> = None, from -f64::MAX, to f64::MAX;
    }
}

impl DiversitySettings {
    pub(crate) fn resolution(&self) -> Resolution {
        match (self.centroids, &self.axis_cells[..]) {
            (Some(count), _) => Resolution::Centroids(count),
            (None, []) => Resolution::Side(self.cells),
            (None, sides) => Resolution::Sides(sides.into()),
        }
    }

    /// Sets whichever of `cells`, `axis_cells` and `centroids` says this.
    pub fn set_resolution(&mut self, resolution: impl Into<Resolution>) {
        match resolution.into() {
            Resolution::Side(side) => (self.cells, self.axis_cells) = (side, Vec::new()),
            Resolution::Sides(sides) => self.axis_cells = sides,
            Resolution::Centroids(count) => self.centroids = Some(count),
        }
    }
}
