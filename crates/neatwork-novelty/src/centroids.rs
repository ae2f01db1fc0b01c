//! A centroidal Voronoi tessellation of the unit cube (Vassiliades, Chatzilygeroudis and Mouret,
//! 2018). Unlike a grid, it has as many cells as it is asked for in any number of dimensions.

use neatwork_core::Seed;
use serde::{Deserialize, Serialize};

use crate::{MAX_CENTROID_NUMBERS, MAX_CENTROIDS, Metric, nearest::Nearest, neighbours::Index};

/// Rounds of Lloyd's algorithm, and the samples for each centroid in one. More of either makes the
/// cells more even, and the start of a run slower.
const ROUNDS: usize = 6;
const SAMPLES: usize = 16;
/// Rounds are left out beyond this many multiplications, which take about a second.
const MOST_WORK: f64 = 4e9;

/// Points in the unit cube. Each one's cell is what lies nearer to it than to any other.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<f32>>", into = "Vec<Vec<f32>>")]
pub(crate) struct Centroids {
    points: Vec<Vec<f32>>,
    index: Index,
}

impl Centroids {
    /// Evenly spread points. They are the same in every run, so that runs' maps can be compared.
    pub fn spread(count: usize, axes: usize) -> Self {
        let mut rng = Seed(0).rng();
        let mut draw = || Vec::from_iter((0..axes).map(|_| rng.unit() as f32));
        let mut centroids = Self::of((0..count).map(|_| draw()).collect());
        let work = (count * axes) as f64 * (count * SAMPLES) as f64;
        for _ in 0..ROUNDS.min((MOST_WORK / work) as usize) {
            // Each centroid counts as a sample, so no cell is empty.
            let (mut means, mut members) = (centroids.points.clone(), vec![1.0; count]);
            for _ in 0..count * SAMPLES {
                let sample = draw();
                let cell = centroids.nearest(&sample);
                members[cell] += 1.0;
                for (mean, value) in means[cell].iter_mut().zip(sample) {
                    *mean += (value - *mean) / members[cell];
                }
            }
            centroids = Self::of(means);
        }
        centroids
    }

    fn of(points: Vec<Vec<f32>>) -> Self {
        let mut index = Index::default();
        points.iter().for_each(|point| index.push(point));
        index.plant(&Metric::Euclidean);
        Self { points, index }
    }

    pub fn points(&self) -> &[Vec<f32>] {
        &self.points
    }

    /// The index of the centroid that is nearest to a point of the cube.
    pub fn nearest(&self, point: &[f32]) -> usize {
        let mut nearest = Nearest::new(1);
        self.index.search(point, None, &Metric::Euclidean, &mut nearest);
        nearest.found.first().map_or(0, |&(_, serial)| serial as usize)
    }
}

impl TryFrom<Vec<Vec<f32>>> for Centroids {
    type Error = &'static str;

    fn try_from(points: Vec<Vec<f32>>) -> Result<Self, Self::Error> {
        let axes = points.first().map_or(0, Vec::len);
        let is_sound = points.len() <= MAX_CENTROIDS
            && (1..=MAX_CENTROID_NUMBERS).contains(&points.len().saturating_mul(axes))
            && points.iter().all(|point| point.len() == axes)
            && points.iter().flatten().all(|value| (0.0..=1.0).contains(value));
        is_sound.then(|| Self::of(points)).ok_or("the centroids are not points of one unit cube")
    }
}

impl From<Centroids> for Vec<Vec<f32>> {
    fn from(centroids: Centroids) -> Self {
        centroids.points
    }
}
