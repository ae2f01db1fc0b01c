//! MAP-Elites (Mouret and Clune, 2015): the best of each cell of a grid over behaviours.

use std::collections::BTreeMap;

use neatwork_core::{
    Archived, BehaviourError, EliteArchive, Error as SettingError, Evaluation, Rng,
};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::{Error, MAX_VALUE};

const MAX_CELLS: u64 = 1 << 40;

/// Equal cells over a box. Behaviours outside it fall in the nearest cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Vec<[f32; 2]>, usize)", into = "(Vec<[f32; 2]>, usize)")]
pub struct Grid {
    bounds: Vec<[f32; 2]>,
    side: usize,
}

impl Grid {
    /// A grid with `side` cells between each pair of `bounds`.
    pub fn new(bounds: Vec<[f32; 2]>, side: usize) -> Result<Self, Error> {
        if bounds.is_empty()
            || !bounds
                .iter()
                .all(|&[low, high]| -MAX_VALUE <= low && low < high && high <= MAX_VALUE)
        {
            let allowed =
                "a [low, high] pair for each number of a behaviour, such as [[0, 1], [-5, 5]]";
            return Err(
                SettingError::setting("diversity.bounds", format!("{bounds:?}"), allowed).into()
            );
        }
        let cells =
            bounds.len().try_into().ok().and_then(|length| (side as u64).checked_pow(length));
        if !cells.is_some_and(|cells| (1..=MAX_CELLS).contains(&cells)) {
            return Err(SettingError::setting(
                "diversity.cells",
                side,
                "at least 1, and give at most 2^40 cells in all",
            )
            .into());
        }
        Ok(Self { bounds, side })
    }

    /// The least and greatest value along each axis.
    pub fn bounds(&self) -> &[[f32; 2]] {
        &self.bounds
    }

    /// The cells along each axis.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The cells in all.
    pub fn cells(&self) -> u64 {
        (self.side as u64).pow(self.bounds.len() as u32)
    }

    /// The number of a behaviour's cell, in which the first axis varies fastest.
    pub fn cell(&self, behaviour: &[f32]) -> Result<u64, Error> {
        BehaviourError::check(behaviour, Some(self.bounds.len()))?;
        let side = self.side as u64;
        Ok(behaviour.iter().zip(&self.bounds).rev().fold(0, |cell, (&value, &[low, high])| {
            cell * side + (((value - low) / (high - low) * side as f32) as u64).min(side - 1)
        }))
    }
}

impl TryFrom<(Vec<[f32; 2]>, usize)> for Grid {
    type Error = Error;

    fn try_from((bounds, side): (Vec<[f32; 2]>, usize)) -> Result<Self, Error> {
        Self::new(bounds, side)
    }
}

impl From<Grid> for (Vec<[f32; 2]>, usize) {
    fn from(grid: Grid) -> Self {
        (grid.bounds, grid.side)
    }
}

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
}

/// The fittest behaviour found in each cell of a [`Grid`], each with a payload `P`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Elites<P> {
    grid: Grid,
    elites: Vec<Elite<P>>,
    /// From a cell to an index into `elites`.
    #[serde(skip)]
    holders: BTreeMap<u64, usize>,
}

impl<P> Elites<P> {
    /// An empty map.
    pub fn new(grid: Grid) -> Self {
        Self { grid, elites: Vec::new(), holders: BTreeMap::new() }
    }

    /// Its grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The elites, in the order that their cells were first filled.
    pub fn elites(&self) -> &[Elite<P>] {
        &self.elites
    }

    /// Keeps a behaviour unless its cell holds a fitter one or its fitness is NaN, and says if it did.
    pub fn offer(
        &mut self,
        behaviour: &[f32],
        fitness: f64,
        payload: impl FnOnce() -> P,
    ) -> Result<bool, Error> {
        let cell = self.grid.cell(behaviour)?;
        if fitness.is_nan() {
            return Ok(false);
        }
        let index = *self.holders.entry(cell).or_insert(self.elites.len());
        let elite =
            |tries| Elite { behaviour: behaviour.into(), fitness, payload: payload(), tries };
        let Some(held) = self.elites.get_mut(index) else {
            self.elites.push(elite(0));
            return Ok(true);
        };
        held.tries = held.tries.saturating_add(1);
        let wins = fitness >= held.fitness;
        if wins {
            *held = elite(held.tries);
        }
        Ok(wins)
    }

    /// An elite to breed from: of several drawn at random, the one whose cell has been picked or
    /// landed in least. That favours the frontier.
    pub fn pick(&mut self, among: usize, rng: &mut Rng) -> Option<&Elite<P>> {
        let draws = (0..among.max(1)).map(|_| rng.index(self.elites.len()));
        let index = draws.min_by_key(|&index| self.elites.get(index).map(|elite| elite.tries))?;
        let elite = self.elites.get_mut(index)?;
        elite.tries = elite.tries.saturating_add(1);
        Some(elite)
    }

    /// The share of the cells that are filled.
    pub fn coverage(&self) -> f64 {
        self.elites.len() as f64 / self.grid.cells() as f64
    }

    /// The sum of the elites' fitness above `floor`, which should be the least that a task gives.
    pub fn qd_score(&self, floor: f64) -> f64 {
        self.elites.iter().map(|elite| (elite.fitness - floor).max(0.0)).sum()
    }
}

/// A behaviour that is a list of points is placed by their mean.
impl<G: Clone> EliteArchive<G> for Elites<G> {
    fn axes(&self) -> usize {
        self.grid.bounds.len()
    }

    fn add(&mut self, genomes: &[G], evaluations: &[Evaluation]) -> Vec<f64> {
        let axes = self.grid.bounds.len();
        let point = |evaluation: &Evaluation| {
            let behaviour = evaluation.behaviour.as_deref().unwrap_or_default();
            let points = (behaviour.len() / axes) as f32;
            let mean = |axis| behaviour.iter().skip(axis).step_by(axes).sum::<f32>() / points;
            Vec::from_iter((0..axes).map(mean))
        };
        let points = Vec::from_iter(evaluations.iter().map(point));
        let improvement = |(point, evaluation): (&Vec<f32>, &Evaluation)| {
            let Ok(cell) = self.grid.cell(point) else { return f64::NAN };
            let held = self.holders.get(&cell).map(|&index| self.elites[index].fitness);
            evaluation.fitness - held.unwrap_or(0.0)
        };
        let improvements = points.iter().zip(evaluations).map(improvement).collect();
        for ((genome, point), evaluation) in genomes.iter().zip(&points).zip(evaluations) {
            // A behaviour that fits no cell is not kept.
            let _ = self.offer(point, evaluation.fitness, || genome.clone());
        }
        improvements
    }

    fn parent(&mut self, among: usize, rng: &mut Rng) -> Option<&G> {
        Some(&self.pick(among, rng)?.payload)
    }

    fn members(&self) -> Vec<Archived<G>> {
        let member = |elite: &Elite<G>| Archived {
            genome: elite.payload.clone(),
            fitness: elite.fitness,
            behaviour: elite.behaviour.clone(),
        };
        self.elites.iter().map(member).collect()
    }

    fn clear(&mut self) {
        self.elites.clear();
        self.holders.clear();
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
        for (index, elite) in map.elites.iter().enumerate() {
            if map
                .holders
                .insert(map.grid.cell(&elite.behaviour).map_err(D::Error::custom)?, index)
                .is_some()
            {
                return Err(D::Error::custom("two elites share a cell"));
            }
        }
        Ok(map)
    }
}
