//! Where new species come from: a good earlier one that grows, or a restart.
//!
//! The constants here were chosen on the built-in tasks and the suite in `benches/`, together.

use std::collections::BTreeMap;

use neatwork_core::{Grow, Rng};
use serde::{Deserialize, Serialize};

use super::{
    AdaptationSettings,
    gaussian::{Gaussian, Origin},
    tuner::{Lineage, Tuner},
};
use crate::{SpeciesId, error::COUNTER_LIMIT, strategy::rank_key};

/// How many retired species are kept as parents.
const PARENTS: usize = 4;
/// The most times that a restart's structure is grown.
const MOST_GROWTHS: f64 = 16.0;
/// Nodes with weights much larger than this are saturated, and no longer respond to tuning.
const SATURATION: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parent<G> {
    genome: G,
    gaussian: Gaussian,
    score: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Nursery<G> {
    /// Best first.
    parents: Vec<Parent<G>>,
    born: u64,
    restarts: u64,
    /// Evaluations spent on grown species, less those spent on restarts.
    balance: f64,
}

impl<G: Grow> Nursery<G> {
    pub const NEW: Self = Self { parents: Vec::new(), born: 0, restarts: 0, balance: 0.0 };

    /// Takes in a genome from outside the search, to be grown from next.
    pub fn adopt(&mut self, genome: &G, score: f64, settings: &AdaptationSettings) {
        let step = step_for(genome.weights().len(), settings) / 10.0;
        let gaussian = Gaussian::new(weights_of(genome), step, settings.full_covariance);
        self.admit(Parent { genome: genome.clone(), gaussian, score });
        self.balance = -1.0;
    }

    pub fn retire(&mut self, Tuner { lineage, genome, score, gaussian, spent, .. }: Tuner<G>) {
        self.balance += if lineage == Lineage::Grown { spent as f64 } else { -(spent as f64) };
        if let Some(score) = score.filter(|_| gaussian.is_sound(genome.weights().len())) {
            self.admit(Parent { genome, gaussian, score });
        }
    }

    /// Ranks the parents below whatever retires next, since their scores mean nothing now.
    pub fn forget_scores(&mut self) {
        self.parents.iter_mut().for_each(|parent| parent.score = f64::NEG_INFINITY);
        self.balance = self.balance.min(0.0);
    }

    fn admit(&mut self, parent: Parent<G>) {
        // The newcomer goes before its equals, so that a plateau is still explored.
        let place =
            self.parents.partition_point(|held| rank_key(held.score) < rank_key(parent.score));
        self.parents.insert(place, parent);
        self.parents.truncate(PARENTS);
    }

    pub fn spawn(
        &mut self,
        context: &mut G::Context,
        settings: &AdaptationSettings,
        rng: &mut Rng,
    ) -> Tuner<G> {
        let (lineage, (genome, gaussian)) = if self.balance < 0.0 && !self.parents.is_empty() {
            (Lineage::Grown, self.grow(context, settings, rng))
        } else {
            (Lineage::Restarted, self.restart(context, settings, rng))
        };
        G::end_generation(context);
        self.born += 1;

        // The longer a task resists, the more patience a species gets, and the more samples it may
        // take for a lesson, which is what overcomes noise and ruggedness.
        let resistance = self.born as f64;
        let patience = (1.0 + 0.3 * resistance).sqrt().min(8.0);
        let effort = libm::pow((1.0 + 0.03 * resistance).min(32.0), rng.unit());
        let lesson = effort * (4.0 + 3.0 * libm::log(genome.weights().len().max(1) as f64));
        Tuner::new(SpeciesId(self.born), lineage, genome, gaussian, lesson as usize, patience)
    }

    /// A parent with more structure, which keeps what it had learnt of its old weights.
    fn grow(
        &self,
        context: &mut G::Context,
        settings: &AdaptationSettings,
        rng: &mut Rng,
    ) -> (G, Gaussian) {
        let parent = &self.parents[if rng.chance(0.7) { 0 } else { rng.index(self.parents.len()) }];
        let mut genome = parent.genome.clone();
        (0..=rng.index(3)).for_each(|_| genome.grow(context, rng));

        let (mut mean, inherited) = (weights_of(&genome), parent.genome.weights());
        let places: BTreeMap<_, _> =
            (0..inherited.len()).map(|index| (parent.genome.weight_id(index), index)).collect();
        let place = |index: usize| places.get(&genome.weight_id(index)).copied();
        let size = (inherited.iter().map(|&x| f64::from(x * x)).sum::<f64>()
            / inherited.len() as f64)
            .sqrt();
        if size > SATURATION && rng.chance(0.5) {
            (0..mean.len())
                .filter(|&index| place(index).is_some())
                .for_each(|index| mean[index] *= SATURATION / size);
        }
        // Anything from carrying on as it was to a shake nearly as hard as a restart's.
        let (spread, fresh) = (parent.gaussian.spread().max(1e-12), step_for(mean.len(), settings));
        let widen = libm::pow(0.8 * fresh / spread, rng.unit());
        // A new weight of 0 is a gate that keeps the rest silent, so only those need be gentle.
        let deviation = |index: usize| {
            (spread * widen).max(if genome.weights()[index] == 0.0 { 0.0 } else { fresh / 2.0 })
        };
        let origins: Vec<_> = (0..mean.len())
            .map(|index| place(index).map_or(Origin::New(deviation(index)), Origin::Old))
            .collect();
        let gaussian = parent.gaussian.extended(mean, widen, &origins, settings.full_covariance);
        (genome, gaussian)
    }

    /// Fresh weights, on a structure that may be larger the more restarts have failed.
    fn restart(
        &mut self,
        context: &mut G::Context,
        settings: &AdaptationSettings,
        rng: &mut Rng,
    ) -> (G, Gaussian) {
        let mut genome = G::random(context, rng);
        // Small ones stay common: they cost little, and often fail by bad luck alone.
        let most = (2.0 * self.restarts.saturating_sub(1) as f64).min(MOST_GROWTHS);
        let growths = if rng.chance(0.3) { 0.0 } else { most * rng.unit() };
        (0..growths.round() as usize).for_each(|_| genome.grow(context, rng));
        let size = genome.weights().len();
        let variety =
            if self.restarts < 2 { 1.0 } else { libm::exp(0.5 * f64::from(rng.normal())) };
        self.restarts += 1;
        (
            genome,
            Gaussian::new(
                vec![0.0; size],
                step_for(size, settings) * variety,
                settings.full_covariance,
            ),
        )
    }

    pub fn is_sound(&self, context: &G::Context) -> bool {
        let fits = |parent: &Parent<G>| {
            parent.genome.belongs(context)
                && parent.gaussian.is_sound(parent.genome.weights().len())
        };
        self.born.max(self.restarts) < COUNTER_LIMIT && self.parents.iter().all(fits)
    }
}

/// Many weights get smaller steps, so that their sums do not saturate the nodes.
fn step_for(weights: usize, settings: &AdaptationSettings) -> f64 {
    let many = weights.max(20) as f64;
    settings.step * libm::pow(20.0 / many, 0.8).max(1.0 / many.sqrt())
}

fn weights_of(genome: &impl Grow) -> Vec<f64> {
    genome.weights().iter().map(|&weight| weight.into()).collect()
}
