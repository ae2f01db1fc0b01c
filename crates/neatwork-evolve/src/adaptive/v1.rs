//! The strategy as version 0.1.0 serialised it.

use neatwork_core::{Checked, Grow};
use serde::Deserialize;

use super::{
    AdaptationSettings,
    gaussian::Gaussian,
    model::Model,
    progress::Trend,
    ranges::Scaling,
    restarts::{self, Restarts},
    scores::finite,
    species::{self, Species},
};
use crate::{Error, SpeciesId};

/// A saved [`Adaptive`](super::Adaptive).
#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Adaptive<G: Grow> {
    context: G::Context,
    population: Option<usize>,
    settings: Checked<AdaptationSettings>,
    #[serde(deserialize_with = "G::deserialize_all")]
    candidates: Vec<G>,
    tuners: Vec<Tuner<G>>,
    nursery: Nursery<G>,
    waiting: Vec<G>,
    arriving: usize,
    best: Option<(G, f64)>,
    renewing: bool,
    generation: u64,
}

#[derive(Debug, Deserialize)]
struct Tuner<G> {
    id: SpeciesId,
    lineage: Lineage,
    genome: G,
    score: Option<f64>,
    gaussian: Gaussian,
    trend: Trend,
    lesson: usize,
    members: usize,
    spent: u64,
    draws: Vec<f64>,
    scores: Vec<f64>,
}

#[derive(Debug, Deserialize)]
enum Lineage {
    Grown,
    Restarted,
}

#[derive(Debug, Deserialize)]
struct Nursery<G> {
    parents: Vec<Parent<G>>,
    born: u64,
    restarts: u64,
    balance: f64,
}

#[derive(Debug, Deserialize)]
struct Parent<G> {
    genome: G,
    gaussian: Gaussian,
    score: f64,
}

impl<G: Grow> Adaptive<G> {
    /// Today's strategy, with the same candidates, distributions and parents, all in raw units.
    pub fn upgrade(self) -> Result<super::Adaptive<G>, Error> {
        let Nursery { parents, born, restarts, balance } = self.nursery;
        let parents = parents.into_iter().map(|Parent { genome, gaussian, score }| {
            let score = (score > f64::NEG_INFINITY).then(|| finite(score));
            restarts::Parent { model: Model::raw(genome), gaussian, score }
        });
        let strategy = super::Adaptive {
            candidates: self.candidates,
            species: self.tuners.into_iter().map(Tuner::upgrade).collect(),
            restarts: Restarts { parents: parents.collect(), born, restarted: restarts, balance },
            waiting: self.waiting,
            arriving: self.arriving,
            best: self.best.map(|(genome, score)| (genome, finite(score))),
            renewing: self.renewing,
            generation: self.generation,
            ..super::Adaptive::new(self.context, self.population, (*self.settings).clone())?
        };
        strategy.check()?;
        Ok(strategy)
    }
}

impl<G: Grow> Tuner<G> {
    fn upgrade(self) -> Species<G> {
        Species {
            id: self.id,
            lineage: match self.lineage {
                Lineage::Grown => species::Lineage::Grown,
                Lineage::Restarted => species::Lineage::Restarted(Scaling::Common),
            },
            model: Model::raw(self.genome),
            best: self.score.map(finite),
            gaussian: self.gaussian,
            trend: self.trend,
            batch_size: self.lesson,
            spent: self.spent,
            samples: self.members,
            draws: self.draws,
            scores: self.scores.into_iter().map(finite).collect(),
            evidence: None,
        }
    }
}
