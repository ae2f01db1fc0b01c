//! What a run finds besides its champion.

use std::collections::BTreeSet;

use neatwork_core::{Archived, Evaluation, Point, Tessellation};
use neatwork_evolve::{Measured, NEWEST_ENTRIES, Search, Strategy};
use neatwork_genome::Genome;
use neatwork_net::{Express, Network};
use neatwork_novelty::Grid;
use neatwork_substrate::Substrate;
use serde::{Deserialize, Serialize};

use crate::{Settings, hyperneat::network_on};

/// End points are kept to this many steps a side, so their number is bounded.
const RESOLUTION: usize = 160;

/// A genome that a run kept.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found<G = Genome> {
    /// The genome.
    pub genome: G,
    /// Its fitness: the mean of its samples or, if it has none, the score that the search has for it.
    pub fitness: f64,
    /// The standard error of that fitness, if it is known.
    pub standard_error: Option<f64>,
    /// How many evaluations that had no part in choosing it stand behind its fitness.
    pub samples: u64,
    /// How many more of those gave NaN.
    pub failed_samples: u64,
    /// Its behaviour; for an elite, its place on the map.
    pub behaviour: Vec<f32>,
    /// Under HyperNEAT, what the genome is a pattern for.
    pub(crate) substrate: Option<Substrate>,
}

impl<G: Express> Found<G> {
    /// Its network, without dead structure.
    pub fn network(&self) -> Network {
        network_on(self.genome.pruned().network(), self.substrate.as_ref())
    }
}

impl<G> From<Archived<G>> for Found<G> {
    fn from(Archived { genome, fitness, behaviour }: Archived<G>) -> Self {
        let (standard_error, samples, failed_samples) = Default::default();
        Self {
            genome,
            fitness,
            standard_error,
            samples,
            failed_samples,
            behaviour,
            substrate: None,
        }
    }
}

impl<G> From<Measured<Archived<G>>> for Found<G> {
    fn from(
        Measured { member, samples, standard_errors, failures, .. }: Measured<Archived<G>>,
    ) -> Self {
        let standard_error = standard_errors.first().copied();
        Self { standard_error, samples, failed_samples: failures, ..member.into() }
    }
}

/// The result of MAP-Elites.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EliteMap<G = Genome> {
    /// The grid, within the bounds that were given or learnt. With centroids it has a single cell.
    pub grid: Grid,
    /// The centre of each cell, unless they are the grid's.
    pub centroids: Vec<Vec<f32>>,
    /// The best of each cell that was reached.
    pub elites: Vec<Found<G>>,
    /// The share of the cells that were reached.
    pub coverage: f64,
    /// The sum of how much better each elite is than `qd_floor`. One that is worse adds nothing.
    pub qd_score: f64,
    /// `diversity.floor` if that is set. Otherwise it is 0, or the median of the run's first 15
    /// scores if that is worse.
    pub qd_floor: f64,
    /// How many behaviours fell outside the bounds, and were put in the nearest cell.
    pub outside: u64,
}

impl<G: neatwork_core::Genome> EliteMap<G> {
    fn of<S: Strategy<Genome = G>>(
        search: &Search<S>,
        elites: Vec<Found<G>>,
        settings: &Settings,
    ) -> Option<Self> {
        let Tessellation { bounds, sides, centroids, outside, qd_floor } = search.tessellation()?;
        let grid = Grid::with_sides(bounds, sides).ok()?;
        let orient = |fitness| settings.goal.objective.orient(fitness);
        // Adding 0 turns −0 into 0.
        let qd_floor = settings.diversity.floor.unwrap_or(orient(qd_floor)) + 0.0;
        let qd_score = elites.iter().map(|one| orient(one.fitness - qd_floor).max(0.0)).sum();
        let mut map = Self { grid, centroids, elites, coverage: 0.0, qd_score, qd_floor, outside };
        map.coverage = map.elites.len() as f64 / map.cells() as f64;
        Some(map)
    }
}

impl<G> EliteMap<G> {
    /// The cells in all.
    pub fn cells(&self) -> u64 {
        self.grid.cells().max(self.centroids.len() as u64)
    }

    /// A sentence or two on its cells, its score and any behaviours outside its bounds.
    pub fn summary(&self) -> String {
        use crate::figures::{count, counted, fitness};
        let mut text = format!(
            "Elites hold {} of {} ({:.1}%), with a QD-score of {}, measured from a fitness of {}.",
            count(self.elites.len() as u64),
            counted(self.cells(), "cell"),
            100.0 * self.coverage,
            fitness(self.qd_score),
            fitness(self.qd_floor)
        );
        let fresh = self.elites.iter().filter(|elite| elite.samples > 0).count();
        if fresh > 0 {
            text += &format!(
                " The figures of {} are from fresh evaluations.",
                counted(fresh as u64, "elite")
            );
        }
        if self.outside > 0 {
            text += &format!(
                " {} fell outside diversity.bounds, given or learnt, and went to the nearest cell.",
                counted(self.outside, "behaviour")
            );
        }
        text
    }
}

/// What a run keeps besides its champion, if its evaluations have behaviours.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Findings<G = Genome> {
    /// Each genome that set a fitness record, up to the last 1,000, oldest first. Each has the score that set
    /// the record, which under noise is a lucky one.
    pub records: Vec<Found<G>>,
    /// The ten newest entries of the archive or cells of the map, newest first.
    pub archive: Vec<Found<G>>,
    /// The map, under [`Reward::Elites`](crate::Reward::Elites).
    pub map: Option<EliteMap<G>>,
    /// Every behaviour of the run, if they are points in the plane, to 1/160 of the bounds.
    pub end_points: Vec<Point>,
}

impl<G: neatwork_core::Genome> Findings<G> {
    pub(crate) fn of<S: Strategy<Genome = G>>(
        search: &Search<S>,
        archive: Vec<Measured<Archived<G>>>,
        settings: &Settings,
        end_points: &EndPoints,
    ) -> Self {
        let records = search.records().map(|record| Archived {
            genome: record.genome.clone(),
            fitness: record.evaluation.fitness,
            behaviour: record.evaluation.behaviour.clone().unwrap_or_default(),
        });
        let archive = Vec::from_iter(archive.into_iter().map(Found::from));
        Self {
            records: records.map(Found::from).collect(),
            archive: archive.iter().rev().take(NEWEST_ENTRIES).cloned().collect(),
            map: EliteMap::of(search, archive, settings),
            end_points: end_points.points(settings),
        }
    }

    /// The same findings, as patterns for the substrate if there is one.
    pub(crate) fn on(mut self, substrate: Option<&Substrate>) -> Self {
        let elites = self.map.iter_mut().flat_map(|map| &mut map.elites);
        for found in self.records.iter_mut().chain(&mut self.archive).chain(elites) {
            found.substrate = substrate.cloned();
        }
        self
    }
}

/// The cells of a fine grid over the plane that any behaviour has been in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct EndPoints(pub BTreeSet<u32>);

impl EndPoints {
    pub fn add(&mut self, results: &[Evaluation], settings: &Settings) {
        let bounds = &settings.diversity.bounds;
        let plane = (bounds.len() == 2).then(|| Grid::new(bounds.clone(), RESOLUTION));
        let Some(Ok(grid)) = plane else { return };
        let scored = results.iter().filter(|result| !result.fitness.is_nan());
        let cells = scored.filter_map(|result| grid.cell(result.behaviour.as_deref()?).ok());
        self.0.extend(cells.map(|cell| cell as u32));
    }

    fn points(&self, settings: &Settings) -> Vec<Point> {
        let [across, down] = settings.diversity.bounds[..] else { return Vec::new() };
        let middle = |step: usize, [low, high]: [f32; 2]| {
            low + (high - low) * (step as f32 + 0.5) / RESOLUTION as f32
        };
        let cells = self.0.iter().map(|&cell| cell as usize);
        cells
            .map(|cell| [middle(cell % RESOLUTION, across), middle(cell / RESOLUTION, down)])
            .collect()
    }
}
