//! Turning a generation's behaviours into what selection rewards.

use std::collections::BTreeSet;

use neatwork_core::{Checked, Evaluation, Rng};
use neatwork_evolve::Objective;
use neatwork_genome::Genome;
use neatwork_novelty::{
    Archive, Elites, Error as BehaviourError, Grid, blend, check_behaviour, compete_locally,
};
use serde::{Deserialize, Serialize};

use crate::{DiversitySettings, EliteMap, Error, Findings, Found, Reward, Settings};

/// How many of the newest archive entries a run reports.
const NEWEST: usize = 10;
/// End points are kept to this many steps a side, so their number is bounded.
const RESOLUTION: usize = 160;

#[derive(Debug, Serialize, Deserialize)]
enum Store {
    None,
    /// Each entry has its genome and its score.
    Archive(Archive<(Genome, f64)>),
    Elites(Elites<Genome>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Explorer {
    reward: Reward,
    settings: Checked<DiversitySettings>,
    store: Store,
    /// The length of every behaviour, once one has been seen.
    length: Option<usize>,
    /// The current generation's so far, if there is an archive.
    behaviours: Vec<Vec<f32>>,
    /// A fine grid over behaviours in the plane, and the cells that any has been in.
    end_points: Option<(Grid, BTreeSet<u32>)>,
}

impl Explorer {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let (reward, diversity) = (settings.run.search, &settings.diversity);
        let store = match reward {
            Reward::Objective | Reward::Random => Store::None,
            Reward::Elites => {
                Store::Elites(Elites::new(Grid::new(diversity.bounds.clone(), diversity.cells)?))
            }
            Reward::Novelty | Reward::Blend | Reward::Local => {
                Store::Archive(Archive::new(settings.novelty.clone(), diversity.metric)?)
            }
        };
        let plane = (diversity.bounds.len() == 2)
            .then(|| Grid::new(diversity.bounds.clone(), RESOLUTION))
            .transpose()?;
        let end_points = plane.map(|grid| (grid, BTreeSet::new()));
        Ok(Self {
            reward,
            settings: Checked::new(diversity.clone())?,
            store,
            length: None,
            behaviours: Vec::new(),
            end_points,
        })
    }

    pub fn configure(&mut self, settings: &Settings) -> Result<(), Error> {
        if let Store::Archive(archive) = &mut self.store {
            archive.configure(settings.novelty.clone())?;
        }
        self.settings = Checked::new(settings.diversity.clone())?;
        Ok(())
    }

    /// Finds the first result whose behaviour cannot be used. One that scored NaN needs none.
    pub fn vet(&self, results: &[Evaluation]) -> Result<(), (usize, BehaviourError)> {
        let mut length = self.length;
        let wanted = if self.reward.needs_behaviour() { results } else { &[] };
        for (index, result) in
            wanted.iter().enumerate().filter(|(_, result)| !result.fitness.is_nan())
        {
            let behaviour = result.behaviour.as_deref().unwrap_or_default();
            check_behaviour(behaviour, length).map_err(|error| (index, error))?;
            let axes =
                if let Store::Elites(map) = &self.store { map.grid().bounds().len() } else { 1 };
            if behaviour.len() % axes != 0 {
                return Err((
                    index,
                    BehaviourError::Length { expected: axes, actual: behaviour.len() },
                ));
            }
            length = Some(behaviour.len());
        }
        Ok(())
    }

    /// Whether it keeps a place for a result that has no behaviour.
    #[inline]
    pub fn notes_all(&self) -> bool {
        matches!(self.store, Store::Archive(_))
    }

    pub fn note(&mut self, genome: &Genome, behaviour: Option<&[f32]>, score: f64) {
        let behaviour = behaviour.filter(|_| !score.is_nan());
        if let (Some(point @ [_, _]), Some((grid, cells))) = (behaviour, &mut self.end_points) {
            cells.extend(grid.cell(point).map(|cell| cell as u32));
        }
        match (&mut self.store, behaviour) {
            (Store::Archive(_), _) => self.behaviours.push(behaviour.unwrap_or_default().into()),
            (Store::Elites(map), Some(behaviour)) => {
                // It was vetted, so the map takes it.
                let _ = map.offer(&mean_point(behaviour, map.grid().bounds().len()), score, || {
                    genome.clone()
                });
            }
            _ => return,
        }
        self.length = self.length.or(behaviour.map(<[f32]>::len));
    }

    /// What to reward a generation with, unless that is its own `scores`. NaN stays NaN.
    pub fn rewards(
        &mut self,
        genomes: &[Genome],
        scores: &[f64],
        rng: &mut Rng,
    ) -> Option<Vec<f64>> {
        if self.reward == Reward::Random {
            return Some(
                scores
                    .iter()
                    .map(|&score| if score.is_nan() { score } else { rng.unit() })
                    .collect(),
            );
        }
        let Store::Archive(archive) = &mut self.store else { return None };
        let behaviours = std::mem::take(&mut self.behaviours).into_iter().enumerate();
        let (members, batch): (Vec<usize>, Vec<_>) =
            behaviours.filter(|(_, behaviour)| !behaviour.is_empty()).unzip();
        let fitness: Vec<f64> = members.iter().map(|&member| scores[member]).collect();
        let survey: Vec<_> = archive.survey(&batch).ok()?.collect();
        let novelty: Vec<f64> = survey.iter().map(|neighbourhood| neighbourhood.novelty).collect();
        let earned = match self.reward {
            Reward::Blend => blend(&novelty, &fitness, self.settings.blend),
            Reward::Local => {
                compete_locally(&survey, &fitness, |entry| archive.entries()[entry].payload.1)
            }
            _ => novelty.clone(),
        };
        archive
            .offer(&batch, &novelty, |index| (genomes[members[index]].clone(), fitness[index]), rng)
            .ok()?;

        let mut rewards = vec![f64::NAN; scores.len()];
        members.into_iter().zip(earned).for_each(|(member, reward)| rewards[member] = reward);
        Some(rewards)
    }

    /// Elites of an easier stage would hold their cells for ever.
    pub fn forget_scores(&mut self) {
        self.behaviours.clear();
        if let Store::Elites(map) = &mut self.store {
            *map = Elites::new(map.grid().clone());
        }
    }

    /// An elite to breed from, if there are any.
    pub fn parent(&mut self, rng: &mut Rng) -> Option<Genome> {
        let Store::Elites(map) = &mut self.store else { return None };
        Some(map.pick(self.settings.frontier, rng)?.payload.clone())
    }

    pub fn findings(&self, objective: Objective) -> Findings {
        let found = |genome: &Genome, score, behaviour: &[f32]| Found {
            genome: genome.clone(),
            fitness: objective.orient(score),
            behaviour: behaviour.into(),
        };
        let mut findings = Findings::default();
        match &self.store {
            Store::None => {}
            Store::Archive(archive) => {
                let newest = archive.entries().iter().rev().take(NEWEST);
                findings.archive = newest
                    .map(|entry| found(&entry.payload.0, entry.payload.1, &entry.behaviour))
                    .collect();
            }
            Store::Elites(map) => {
                let elites: Vec<_> = map
                    .elites()
                    .iter()
                    .map(|elite| found(&elite.payload, elite.fitness, &elite.behaviour))
                    .collect();
                let floor = map.elites().iter().map(|elite| elite.fitness).fold(0.0, f64::min);
                findings.archive = elites.iter().rev().take(NEWEST).cloned().collect();
                findings.map = Some(EliteMap {
                    grid: map.grid().clone(),
                    elites,
                    coverage: map.coverage(),
                    qd_score: map.qd_score(floor),
                });
            }
        }
        if let Some((grid, cells)) = &self.end_points {
            let middle = |step: usize, [low, high]: [f32; 2]| {
                low + (high - low) * (step as f32 + 0.5) / RESOLUTION as f32
            };
            let point = |&cell: &u32| {
                [
                    middle(cell as usize % RESOLUTION, grid.bounds()[0]),
                    middle(cell as usize / RESOLUTION, grid.bounds()[1]),
                ]
            };
            findings.end_points = cells.iter().map(point).collect();
        }
        findings
    }

    pub fn genomes(&self) -> Box<dyn Iterator<Item = &Genome> + '_> {
        match &self.store {
            Store::None => Box::new(std::iter::empty()),
            Store::Archive(archive) => {
                Box::new(archive.entries().iter().map(|entry| &entry.payload.0))
            }
            Store::Elites(map) => Box::new(map.elites().iter().map(|elite| &elite.payload)),
        }
    }

    pub fn is_sound(&self, told: usize) -> bool {
        let noted = if let Store::Archive(_) = self.store { told } else { 0 };
        self.behaviours.len() == noted
            && self.end_points.as_ref().is_none_or(|(grid, _)| grid.bounds().len() == 2)
    }
}

/// The mean of a list of points of `axes` numbers each.
fn mean_point(behaviour: &[f32], axes: usize) -> Vec<f32> {
    let points = (behaviour.len() / axes) as f32;
    (0..axes).map(|axis| behaviour.iter().skip(axis).step_by(axes).sum::<f32>() / points).collect()
}
