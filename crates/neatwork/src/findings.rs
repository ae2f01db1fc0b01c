//! What a run finds besides its champion.

use neatwork_core::Point;
use neatwork_genome::Genome;
use neatwork_net::Network;
use neatwork_novelty::Grid;

/// A network that a run kept.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Its genome.
    pub genome: Genome,
    /// Its fitness, as the search scored it.
    pub fitness: f64,
    /// Its behaviour; for an elite, its place on the grid.
    pub behaviour: Vec<f32>,
}

impl Found {
    /// Its network, without dead structure.
    pub fn network(&self) -> Network {
        self.genome.pruned().network()
    }
}

/// The result of MAP-Elites.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EliteMap {
    /// The grid.
    pub grid: Grid,
    /// The best of each cell that was reached.
    pub elites: Vec<Found>,
    /// The share of the cells that were reached.
    pub coverage: f64,
    /// The sum of the elites' fitness, measured from the worst if that is below zero.
    pub qd_score: f64,
}

/// What a run keeps besides its champion, if its evaluations have behaviours.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// Each network that set a fitness record, up to the last 1,000, oldest first.
    pub records: Vec<Found>,
    /// The ten newest entries of the archive or cells of the map, newest first.
    pub archive: Vec<Found>,
    /// The map, under MAP-Elites.
    pub map: Option<EliteMap>,
    /// Every behaviour of the run, if they are points in the plane, to 1/160 of the bounds.
    pub end_points: Vec<Point>,
}
