//! MAP-Elites (Mouret and Clune, 2015): the best of each cell of a map of behaviours.

mod learnt_bounds;
mod rescoring;

use std::{borrow::Cow, collections::BTreeMap};

use neatwork_core::{
    Archived, BehaviourError, Draws, EliteArchive, Error as SettingError, Evaluation, Rng,
    Tessellation, rand,
};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::{
    Annealing, Error, Grid, MAX_CENTROID_NUMBERS, MAX_LENGTH, Resolution, centroids::Centroids,
    extremes::Extremes, threshold::Threshold,
};

/// How many of the first scores fix a map's [floor](Elites::qd_floor). Most first generations have more.
const FLOOR_SAMPLES: usize = 15;

/// The holder of a cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elite<P> {
    /// Its behaviour.
    pub behaviour: Vec<f32>,
    /// Its fitness, of which more is better.
    pub fitness: f64,
    /// Whatever was stored with it, such as its genome.
    pub payload: P,
    /// How often its cell has been picked or landed in.
    tries: u32,
    /// A map from version 0.1.0 has none.
    #[serde(default)]
    threshold: Option<Threshold>,
    /// How often it has been scored again. Its fitness is then a mean of those scores.
    #[serde(default)]
    rescorings: u32,
}

impl<P> Elite<P> {
    fn threshold(&self) -> Threshold {
        self.threshold.unwrap_or(Threshold::at(self.fitness))
    }
}

/// Where a map's bounds come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Bounds {
    #[default]
    Given,
    /// The first behaviour will say how many axes there are.
    Unknown(Resolution),
    Learnt,
}

/// The fittest behaviour found in each cell of a map, each with a payload `P`.
///
/// ```
/// use neatwork_novelty::{Elites, Resolution};
///
/// let mut map = Elites::learning_bounds(Resolution::Side(10))?;
/// for metres in [500.0, 9000.0, 4000.0, 4001.0] {
///     map.offer(&[metres], 1.0, || ())?;
/// }
/// assert_eq!((map.elites().len(), map.outside()), (3, 0));
/// # Ok::<(), neatwork_novelty::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Elites<P> {
    grid: Grid,
    elites: Vec<Elite<P>>,
    /// If there are any, they divide the grid's box in its place.
    #[serde(default)]
    centroids: Option<Centroids>,
    #[serde(default)]
    bounds: Bounds,
    /// One for each axis, if the bounds are learnt.
    #[serde(default)]
    extremes: Vec<Extremes>,
    /// The behaviours that have come since learnt bounds last moved.
    #[serde(default)]
    since_move: u64,
    #[serde(default)]
    outside: u64,
    #[serde(default)]
    annealing: Annealing,
    /// The least and the greatest finite fitness that have held a cell.
    #[serde(default)]
    held: Option<[f64; 2]>,
    /// The first finite scores that were offered.
    #[serde(default)]
    first_scores: Vec<f64>,
    /// The cells whose holders are out to be scored again.
    #[serde(default)]
    doubted: Vec<u64>,
    /// About how far a fresh score lies from the mean of a holder's earlier ones.
    #[serde(default)]
    luck: f64,
    /// From a cell to an index into `elites`.
    #[serde(skip)]
    holders: BTreeMap<u64, usize>,
}

impl<P> Elites<P> {
    /// An empty map over a grid.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            elites: Vec::new(),
            centroids: None,
            bounds: Bounds::Given,
            extremes: Vec::new(),
            since_move: 0,
            outside: 0,
            annealing: Annealing::default(),
            held: None,
            first_scores: Vec::new(),
            doubted: Vec::new(),
            luck: 0.0,
            holders: BTreeMap::new(),
        }
    }

    /// An empty map with a least and a greatest value for each axis.
    pub fn within(bounds: Vec<[f32; 2]>, resolution: Resolution) -> Result<Self, Error> {
        resolution.check()?;
        let axes = bounds.len();
        if axes > MAX_LENGTH {
            let (pairs, allowed) = (format!("{axes} pairs"), format!("at most {MAX_LENGTH} pairs"));
            return Err(SettingError::setting("diversity.bounds", pairs, allowed).into());
        }
        let mut map = Self::new(Grid::new(bounds, 1)?);
        if let Resolution::Centroids(count) = resolution
            && resolution.for_axes(axes) != resolution
        {
            let allowed = format!("at most {} for {axes} axes", MAX_CENTROID_NUMBERS / axes);
            return Err(SettingError::setting("diversity.centroids", count, allowed).into());
        }
        map.divide(map.grid.bounds().into(), &resolution)?;
        Ok(map)
    }

    /// An empty map whose bounds follow its behaviours. When they move, so do its cells, and of
    /// elites that come to share one the fittest stays.
    ///
    /// Outliers go to the nearest cell, and are counted in [`Elites::outside`]. They are up to 12
    /// distinct values in 400 behaviours, at either end of an axis, that a wide gap parts from the
    /// rest. Two may come again and again, in up to a quarter of all. If more come, the bounds follow.
    /// A large map of centroids lets them lag by about as many behaviours as it has elites.
    pub fn learning_bounds(resolution: Resolution) -> Result<Self, Error> {
        resolution.check()?;
        let grid = Grid::new(vec![[0.0, 1.0]], 1)?;
        Ok(Self { bounds: Bounds::Unknown(resolution), ..Self::new(grid) })
    }

    /// Sets how thresholds rise from now on. They decide the improvements that emitters are told,
    /// and never who holds a cell.
    pub fn anneal(&mut self, annealing: Annealing) -> Result<(), Error> {
        annealing.check().map(|()| self.annealing = annealing)
    }

    /// Its grid. That has a single cell if centroids divide it, or if nothing has been learnt yet.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells in all.
    pub fn cells(&self) -> u64 {
        self.centroids.as_ref().map_or(self.grid.cells(), |all| all.points().len() as u64)
    }

    /// The number of a behaviour's cell, as the bounds stand.
    pub fn cell(&self, behaviour: &[f32]) -> Result<u64, Error> {
        let cell = self.grid.cell(behaviour)?;
        let nearest = |centroids: &Centroids| centroids.nearest(&self.grid.shares(behaviour));
        Ok(self.centroids.as_ref().map_or(cell, |centroids| nearest(centroids) as u64))
    }

    /// The elites, in the order that their cells were first filled.
    pub fn elites(&self) -> &[Elite<P>] {
        &self.elites
    }

    /// How many behaviours fell outside the bounds, and were put in the nearest cell. It falls again
    /// as learnt bounds come to hold them.
    pub fn outside(&self) -> u64 {
        self.outside
    }

    /// Keeps a behaviour unless its cell holds a fitter one or its fitness is NaN, and says if it did.
    pub fn offer(
        &mut self,
        behaviour: &[f32],
        fitness: f64,
        payload: impl FnOnce() -> P,
    ) -> Result<bool, Error> {
        BehaviourError::check(behaviour, self.length())?;
        if fitness.is_nan() {
            return Ok(false);
        }
        self.learn_bounds(&[behaviour])?;
        let (cell, floor) = (self.cell(behaviour)?, self.floor([fitness]));
        Ok(self.place(cell, behaviour, fitness, floor, payload))
    }

    /// An elite to breed from: of several drawn at random, the one whose cell has been picked or
    /// landed in least. That favours the frontier.
    pub fn pick(&mut self, among: usize, rng: &mut impl rand::Rng) -> Option<&Elite<P>> {
        let draws = (0..among.max(1)).map(|_| rng.index(self.elites.len()));
        let index = draws.min_by_key(|&index| self.elites.get(index).map(|elite| elite.tries))?;
        let elite = self.elites.get_mut(index)?;
        elite.tries = elite.tries.saturating_add(1);
        Some(elite)
    }

    /// The share of the cells that are filled.
    pub fn coverage(&self) -> f64 {
        self.elites.len() as f64 / self.cells() as f64
    }

    /// The sum of the elites' fitness above `floor`, which should be the least that a task gives.
    pub fn qd_score(&self, floor: f64) -> f64 {
        self.elites.iter().map(|elite| (elite.fitness - floor).max(0.0)).sum()
    }

    /// A floor for [`Elites::qd_score`] where the task's least fitness is not known: 0, or the median
    /// of the first 15 scores if that is less. Nothing that comes later moves it, so the score never
    /// falls as cells are filled or improved.
    pub fn qd_floor(&self) -> f64 {
        let mut scores = self.first_scores.clone();
        scores.sort_by(f64::total_cmp);
        scores.get(scores.len() / 2).map_or(0.0, |median| median.min(0.0))
    }

    fn note_score(&mut self, fitness: f64) {
        if self.first_scores.len() < FLOOR_SAMPLES && fitness.is_finite() {
            self.first_scores.push(fitness);
        }
    }

    /// The length of its behaviours, once that is known.
    fn length(&self) -> Option<usize> {
        match &self.bounds {
            Bounds::Unknown(Resolution::Sides(sides)) => Some(sides.len()),
            Bounds::Unknown(_) => None,
            Bounds::Given | Bounds::Learnt => Some(self.grid.bounds().len()),
        }
    }

    fn divide(&mut self, bounds: Vec<[f32; 2]>, resolution: &Resolution) -> Result<(), Error> {
        let axes = bounds.len();
        (self.grid, self.centroids) = match resolution.for_axes(axes) {
            Resolution::Side(side) => (Grid::new(bounds, side)?, None),
            Resolution::Sides(sides) => (Grid::with_sides(bounds, sides)?, None),
            Resolution::Centroids(count) => {
                (Grid::new(bounds, 1)?, Some(Centroids::spread(count, axes)))
            }
        };
        Ok(())
    }

    /// An empty map has only the newcomers' fitness to go by.
    fn floor(&self, newcomers: impl IntoIterator<Item = f64>) -> f64 {
        self.annealing.floor(self.held.or_else(|| newcomers.into_iter().fold(None, spanning)))
    }

    /// Says whether the behaviour took the cell.
    fn place(
        &mut self,
        cell: u64,
        behaviour: &[f32],
        fitness: f64,
        floor: f64,
        payload: impl FnOnce() -> P,
    ) -> bool {
        self.outside = self.outside.saturating_add((!self.grid.contains(behaviour)).into());
        self.note_score(fitness);
        let rate = self.annealing.learning_rate;
        let raised = |old: Threshold| Some(old.raised(fitness, floor, rate));
        let index = *self.holders.entry(cell).or_insert(self.elites.len());
        let elite = |tries, threshold| Elite {
            behaviour: behaviour.into(),
            fitness,
            payload: payload(),
            tries,
            threshold,
            rescorings: 0,
        };
        match self.elites.get_mut(index) {
            None => self.elites.push(elite(0, raised(Threshold::AT_FLOOR))),
            Some(held) => {
                held.tries = held.tries.saturating_add(1);
                held.threshold = raised(held.threshold());
                if fitness < held.fitness_to_beat(self.luck) {
                    return false;
                }
                *held = elite(held.tries, held.threshold);
            }
        }
        self.held = spanning(self.held, fitness);
        true
    }

    /// Where an evaluation lies, if it has a fitness and a behaviour that fits.
    fn point<'a>(&self, evaluation: &'a Evaluation) -> Option<Cow<'a, [f32]>> {
        let behaviour = evaluation.behaviour.as_deref().filter(|_| !evaluation.fitness.is_nan())?;
        let axes = self.length().unwrap_or(behaviour.len());
        let point = if behaviour.len() > axes && behaviour.len().is_multiple_of(axes) {
            let points = (behaviour.len() / axes) as f32;
            let mean = |axis| behaviour.iter().skip(axis).step_by(axes).sum::<f32>() / points;
            (0..axes).map(mean).collect()
        } else {
            Cow::Borrowed(behaviour)
        };
        BehaviourError::check(&point, self.length()).is_ok().then_some(point)
    }

    fn check(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        self.annealing.check()?;
        if let Bounds::Unknown(resolution) = &self.bounds {
            resolution.check()?;
            if !self.elites.is_empty() {
                return Err("there are elites but no bounds".into());
            }
        }
        let axes = self.grid.bounds().len();
        if self.centroids.as_ref().is_some_and(|all| all.points()[0].len() != axes) {
            return Err("the centroids do not fit the bounds".into());
        }
        for (index, elite) in self.elites.iter().enumerate() {
            if self.holders.insert(self.cell(&elite.behaviour)?, index).is_some() {
                return Err("two elites share a cell".into());
            }
        }
        self.check_extremes()?;
        // A map that was saved without its first scores has those of its first cells.
        if self.first_scores.is_empty() {
            let scores = Vec::from_iter(self.elites.iter().map(|elite| elite.fitness));
            scores.into_iter().for_each(|fitness| self.note_score(fitness));
        }
        Ok(())
    }
}

/// The range, widened to hold a fitness if that is finite.
fn spanning(range: Option<[f64; 2]>, fitness: f64) -> Option<[f64; 2]> {
    let [least, most] = range.unwrap_or([fitness; 2]);
    if fitness.is_finite() { Some([least.min(fitness), most.max(fitness)]) } else { range }
}

/// Once the axes are known, a behaviour that is a list of points is placed by their mean.
impl<G: Clone + PartialEq> EliteArchive<G> for Elites<G> {
    fn axes(&self) -> usize {
        self.length().unwrap_or(1)
    }

    fn add(&mut self, genomes: &[G], evaluations: &[Evaluation]) -> Vec<f64> {
        let mut improvements = vec![f64::NAN; evaluations.len()];
        let scored = evaluations.iter().enumerate().take(genomes.len());
        let scored = Vec::from_iter(
            scored.filter(|&(index, one)| !self.rescore(&genomes[index], one.fitness)),
        );
        let mut points = Vec::from_iter(
            scored.into_iter().filter_map(|(index, one)| Some((index, self.point(one)?))),
        );
        let length = points.first().map(|(_, point)| point.len());
        points.retain(|(_, point)| Some(point.len()) == length);
        let behaviours = Vec::from_iter(points.iter().map(|(_, point)| &point[..]));
        self.learn_bounds(&behaviours).expect("the behaviours and the resolution were checked");

        // All are measured before any is placed, so that their order favours none.
        let floor = self.floor(points.iter().map(|&(index, _)| evaluations[index].fitness));
        let mut cells = Vec::with_capacity(points.len());
        for (index, point) in &points {
            let cell = self.cell(point).expect("the behaviour was checked");
            let held = self.holders.get(&cell).map(|&holder| self.elites[holder].threshold());
            improvements[*index] =
                held.unwrap_or(Threshold::AT_FLOOR).improvement(evaluations[*index].fitness, floor);
            cells.push(cell);
        }
        for ((index, point), cell) in points.into_iter().zip(cells) {
            self.place(cell, &point, evaluations[index].fitness, floor, || genomes[index].clone());
        }
        improvements
    }

    fn parent(&mut self, among: usize, rng: &mut Rng) -> Option<&G> {
        Some(&self.pick(among, rng)?.payload)
    }

    fn doubted(&mut self, count: usize, rng: &mut Rng) -> Vec<G> {
        self.doubt(count, rng)
    }

    fn members(&self) -> Vec<Archived<G>> {
        let member = |elite: &Elite<G>| Archived {
            genome: elite.payload.clone(),
            fitness: elite.fitness,
            behaviour: elite.behaviour.clone(),
        };
        self.elites.iter().map(member).collect()
    }

    fn tessellation(&self) -> Option<Tessellation> {
        let bounds = (!matches!(self.bounds, Bounds::Unknown(_))).then(|| self.grid.bounds())?;
        let scaled = |shares: &Vec<f32>| {
            shares
                .iter()
                .zip(bounds)
                .map(|(share, [low, high])| low + share * (high - low))
                .collect()
        };
        Some(Tessellation {
            bounds: bounds.into(),
            sides: self.grid.sides().into(),
            centroids: self.centroids.iter().flat_map(Centroids::points).map(scaled).collect(),
            outside: self.outside,
            qd_floor: self.qd_floor(),
        })
    }

    fn clear(&mut self) {
        self.elites.clear();
        self.holders.clear();
        self.doubted.clear();
        self.held = None;
        self.first_scores.clear();
    }
}

impl<P: Serialize> Serialize for Elites<P> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de, P: Deserialize<'de>> Deserialize<'de> for Elites<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut map = Self::deserialize(deserializer)?;
        map.check().map_err(D::Error::custom)?;
        Ok(map)
    }
}
