//! Where new species come from: a good earlier one that grows, or a restart.
//!
//! The constants here and in `noisy` were chosen on the built-in tasks and the suite in `benches/`.

use std::collections::BTreeMap;

use neatwork_core::{Grow, Rng, Unit, Units};
use serde::{Deserialize, Serialize};

use super::{
    gaussian::{Gaussian, Origin},
    model::Model,
    noisy::Reference,
    progress::Trend,
    ranges::{Ranges, Scaling},
    settings::AdaptationSettings,
    species::{Lineage, Species},
};
use crate::{SpeciesId, error::COUNTER_LIMIT};

/// How many retired species are kept as parents.
const PARENTS: usize = 4;
/// The chance that the best of them is grown, and not one at random.
const BEST_PARENT: f64 = 0.7;
/// The most times that a parent's structure is grown.
const MOST_PARENT_GROWTHS: usize = 3;
/// Nodes with weights much larger than this are saturated, and no longer respond to tuning. Half
/// of the species that grow from them start scaled back to it.
const SATURATION: f64 = 2.0;
/// A grown species' spread lies between its parent's and this share of a restart's.
const MOST_WIDENING: f64 = 0.8;
/// A genome from outside the search starts with this share of a restart's spread.
const ADOPTED_SPREAD: f64 = 0.1;

/// The first restarts have the starting structure and the usual step, one for each [`Scaling`].
const PLAIN_RESTARTS: u64 = 2;
/// Under noise they have this share of it. Saturated outputs are slow to recover when few
/// generations can be afforded.
const NOISY_PLAIN_STEP: f64 = 0.4;
/// Each later one may be grown this many times more than the last, up to the second number.
const GROWTHS_PER_RESTART: f64 = 2.0;
const MOST_GROWTHS: f64 = 16.0;
/// The chance that it is not grown at all. Small ones cost little, and often fail by bad luck alone.
const SMALL_RESTART: f64 = 0.3;
/// The standard deviation of the logarithm of its step.
const STEP_VARIETY: f64 = 0.5;
/// Under noise few species can be afforded, so they start large. The first such has the usual step,
/// and the later ones, which have longer, about this share of it.
const NOISY_GROWTHS: usize = 18;
const NOISY_STEP: f64 = 0.6;

/// Above this many weights steps shrink, so that their sums do not saturate the nodes. They do so
/// as the first power without noise, and the second with it.
const FEW_WEIGHTS: f64 = 20.0;
const STEP_POWERS: [f64; 2] = [0.8, 0.5];
/// How far separately scaled inputs reach, without noise and with it. Scores must differ by more
/// than the noise, which takes bolder samples.
const REACHES: [f64; 2] = [1.0, 2.0];
/// The longer a task resists, the more patience a species gets and the larger its batches may be,
/// which overcomes ruggedness. These are the rates for each species born, and the largest factors.
const PATIENCE_GROWTH: f64 = 0.3;
const MOST_PATIENCE: f64 = 8.0;
const BATCH_GROWTH: f64 = 0.03;
const MOST_BATCH_GROWTH: f64 = 32.0;

/// What every new species depends on.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub settings: &'a AdaptationSettings,
    pub ranges: &'a Ranges,
    pub is_noisy: bool,
}

impl Conditions<'_> {
    pub fn input_units(self, scaling: Scaling) -> Vec<Unit> {
        self.ranges.units(scaling, REACHES[usize::from(self.is_noisy)])
    }

    /// A restart's step.
    fn step(self, weights: usize) -> f64 {
        let many = (weights as f64).max(FEW_WEIGHTS);
        let share = libm::pow(FEW_WEIGHTS / many, STEP_POWERS[usize::from(self.is_noisy)]);
        self.settings.step * share.max(1.0 / many.sqrt())
    }

    /// A narrow distribution around a model's own weights.
    fn around(self, model: &Model<impl Grow>) -> Gaussian {
        let step = ADOPTED_SPREAD * self.step(model.size());
        Gaussian::new(weights_of(&model.genome), step, self.settings.full_covariance)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Parent<G> {
    pub model: Model<G>,
    pub gaussian: Gaussian,
    /// `None` if the task has changed since.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Restarts<G> {
    /// Best first.
    pub parents: Vec<Parent<G>>,
    pub born: u64,
    pub restarted: u64,
    /// Evaluations spent on grown species, less those spent on restarts.
    pub balance: f64,
}

impl<G: Grow> Restarts<G> {
    pub const NEW: Self = Self { parents: Vec::new(), born: 0, restarted: 0, balance: 0.0 };

    /// Takes in a genome from outside the search, to be grown from next.
    pub fn adopt(&mut self, genome: &G, score: f64, context: &mut G::Context, now: Conditions<'_>) {
        if self.place_for(score) < PARENTS {
            let model = Model::of_raw(genome, now.input_units(Scaling::Common), context);
            self.admit(now.around(&model), model, score);
        }
        self.balance = -1.0;
    }

    pub fn retire(&mut self, species: Species<G>, context: &mut G::Context, now: Conditions<'_>) {
        let Species { lineage, mut model, mut best, gaussian, spent, evidence, .. } = species;
        self.balance += if lineage == Lineage::Grown { spent as f64 } else { -(spent as f64) };
        if let Some(evidence) = evidence {
            model.genome.set_weights(&evidence.average);
            best = evidence.score();
        }
        let Some(score) = best.filter(|_| gaussian.is_sound(model.size())) else { return };
        match model.with_output_units(context) {
            Some(model) => self.admit(now.around(&model), model, score),
            None => self.admit(gaussian, model, score),
        }
    }

    /// A newcomer goes before its equals, so that a plateau is still explored.
    fn place_for(&self, score: f64) -> usize {
        self.parents.partition_point(|parent| parent.score > Some(score))
    }

    fn admit(&mut self, gaussian: Gaussian, model: Model<G>, score: f64) {
        if gaussian.is_sound(model.size()) {
            let parent = Parent { model, gaussian, score: Some(score) };
            self.parents.insert(self.place_for(score), parent);
            self.parents.truncate(PARENTS);
        }
    }

    /// The best retired species, if its score still holds.
    pub fn reference(&self) -> Option<Reference<G>> {
        let best = self.parents.first()?;
        Some(Reference { score: best.score?, genome: best.model.current() })
    }

    /// Ranks the parents below whatever retires next, since their scores mean nothing now.
    pub fn forget_scores(&mut self) {
        self.parents.iter_mut().for_each(|parent| parent.score = None);
        self.balance = self.balance.min(0.0);
    }

    pub fn spawn(
        &mut self,
        context: &mut G::Context,
        now: Conditions<'_>,
        rng: &mut Rng,
    ) -> Species<G> {
        // A network without hidden nodes often ends where growth cannot lead on from.
        let needs_large_restart = now.is_noisy && self.restarted == PLAIN_RESTARTS;
        let grows = self.balance < 0.0 && !self.parents.is_empty() && !needs_large_restart;
        let (lineage, model, gaussian) =
            if grows { self.grow(context, now, rng) } else { self.restart(context, now, rng) };
        G::end_generation(context);
        self.born += 1;

        let resistance = if now.is_noisy { 0.0 } else { self.born as f64 };
        let patience = (1.0 + PATIENCE_GROWTH * resistance).sqrt().min(MOST_PATIENCE);
        let most = (1.0 + BATCH_GROWTH * resistance).min(MOST_BATCH_GROWTH);
        // Hansen's default for CMA-ES.
        let usual = 4.0 + 3.0 * libm::log(model.size().max(1) as f64);
        let batch_size = (libm::pow(most, rng.unit()) * usual) as usize;
        Species {
            id: SpeciesId(self.born),
            lineage,
            trend: Trend::new((patience * window(model.size(), batch_size)) as usize),
            model,
            best: None,
            gaussian,
            batch_size,
            spent: 0,
            samples: 0,
            draws: Vec::new(),
            scores: Vec::new(),
            evidence: None,
        }
    }

    /// A parent with more structure, which keeps what it had learnt of its old weights.
    fn grow(
        &self,
        context: &mut G::Context,
        now: Conditions<'_>,
        rng: &mut Rng,
    ) -> (Lineage, Model<G>, Gaussian) {
        let takes_best = now.is_noisy || rng.chance(BEST_PARENT);
        let parent = &self.parents[if takes_best { 0 } else { rng.index(self.parents.len()) }];
        let old = &parent.model.genome;
        let mut genome = old.clone();
        (0..=rng.index(MOST_PARENT_GROWTHS)).for_each(|_| genome.grow(context, rng));

        let (mut mean, inherited) = (weights_of(&genome), weights_of(old));
        let places: BTreeMap<_, _> =
            (0..inherited.len()).map(|index| (old.weight_id(index), index)).collect();
        let place = |index: usize| places.get(&genome.weight_id(index)).copied();
        let size = (inherited.iter().map(|x| x * x).sum::<f64>() / inherited.len() as f64).sqrt();
        if size > SATURATION && rng.chance(0.5) {
            (0..mean.len())
                .filter(|&index| place(index).is_some())
                .for_each(|index| mean[index] *= SATURATION / size);
        }
        let (spread, fresh) = (parent.gaussian.spread().max(1e-12), now.step(mean.len()));
        let widen = libm::pow(MOST_WIDENING * fresh / spread, rng.unit());
        // A new weight of 0 is a gate that keeps the rest silent, so only those need be gentle.
        let deviation = |index: usize| {
            (spread * widen).max(if genome.weights()[index] == 0.0 { 0.0 } else { fresh / 2.0 })
        };
        let origins: Vec<_> = (0..mean.len())
            .map(|index| place(index).map_or(Origin::New(deviation(index)), Origin::Old))
            .collect();
        let gaussian =
            parent.gaussian.extended(mean, widen, &origins, now.settings.full_covariance);
        (Lineage::Grown, Model::new(genome, parent.model.units.clone(), context), gaussian)
    }

    /// Fresh weights, on a structure that may be larger the more restarts have failed.
    fn restart(
        &mut self,
        context: &mut G::Context,
        now: Conditions<'_>,
        rng: &mut Rng,
    ) -> (Lineage, Model<G>, Gaussian) {
        let mut genome = G::random(context, rng);
        let mut scaling = [Scaling::Common, Scaling::Separate][(self.restarted % 2) as usize];
        let variety = libm::exp(STEP_VARIETY * f64::from(rng.normal()));
        let (growths, step) = match self.restarted.checked_sub(PLAIN_RESTARTS) {
            None => (0, if now.is_noisy { NOISY_PLAIN_STEP } else { 1.0 }),
            Some(earlier) if now.is_noisy => {
                // Founders may come with and without biases. There is no time to try both.
                let other = G::random(context, rng);
                genome = std::cmp::max_by_key(other, genome, |genome| genome.weights().len());
                scaling = Scaling::Separate;
                (NOISY_GROWTHS, if earlier == 0 { 1.0 } else { NOISY_STEP * variety })
            }
            Some(_) if rng.chance(SMALL_RESTART) => (0, variety),
            Some(earlier) => {
                let most = (GROWTHS_PER_RESTART * (earlier + 1) as f64).min(MOST_GROWTHS);
                ((most * rng.unit()).round() as usize, variety)
            }
        };
        (0..growths).for_each(|_| genome.grow(context, rng));
        self.restarted += 1;

        let outputs = self.parents.first().map(|best| best.model.units.outputs.clone());
        let units =
            Units { inputs: now.input_units(scaling), outputs: outputs.unwrap_or_default() };
        let size = genome.weights().len();
        let gaussian =
            Gaussian::new(vec![0.0; size], step * now.step(size), now.settings.full_covariance);
        (Lineage::Restarted(scaling), Model::new(genome, units, context), gaussian)
    }

    pub fn is_sound(&self, context: &G::Context) -> bool {
        let fits = |parent: &Parent<G>| {
            parent.model.is_sound(context) && parent.gaussian.is_sound(parent.model.size())
        };
        self.born.max(self.restarted) < COUNTER_LIMIT && self.parents.iter().all(fits)
    }
}

/// Gives one of the first restarts, which began before noise was seen, the scale that it would have had.
pub(super) fn narrow_for_noise(species: &mut Species<impl Grow>) {
    if species.id.0 <= PLAIN_RESTARTS && species.lineage != Lineage::Grown {
        species.gaussian.step *= NOISY_PLAIN_STEP;
        species.gaussian.mean.iter_mut().for_each(|weight| *weight *= NOISY_PLAIN_STEP);
    }
}

/// The least batches over which progress is judged: a few, and three samples for each weight.
pub(super) fn window(weights: usize, batch_size: usize) -> f64 {
    6.0 + 3.0 * weights as f64 / batch_size as f64
}

fn weights_of(genome: &impl Grow) -> Vec<f64> {
    genome.weights().iter().map(|&weight| weight.into()).collect()
}
