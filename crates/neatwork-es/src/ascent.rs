//! Following the slope of scores that mean nothing from one generation to the next.

use neatwork_core::{
    COUNTER_LIMIT, Error, Evaluation, Grow, Kept, Next, Rng, Scoring, Strategy, Units,
    check_population, consistent, rank_key,
};
use serde::{Deserialize, Serialize};

use crate::{
    Model, Scaling, Standardiser,
    growth::{grow_genome, scales},
    vectors::{self, add_scaled},
};

/// The usual generation. Rates are for one of this size.
const BATCH: usize = 32;
/// About how far the first samples move the sum of a node that has many links.
const STEP: f64 = 0.6;
/// The share of that around a starting genome.
const REFINING_STEP: f64 = 0.25;
/// A node counts as having at least this many links, or a chain of small ones would swing wildly.
const LEAST_FAN_IN: f64 = 12.0;
/// The mean's first moves, in steps, if all of a generation's differences agreed.
const RATE: f64 = 4.5;
/// Steps and rates fall with a power of the samples so far, counted in this many.
const ANNEALING: f64 = 2000.0;
const STEP_POWER: f64 = 0.15;
const RATE_POWER: f64 = 0.4;
/// While more than this share of the pairs tie, the step widens, so that a settled habit is still put to the test.
const TIES: f64 = 0.8;
const WIDENING_RATE: f64 = 0.02;
const MOST_WIDENING: f64 = 4.0;
/// Decay keeps nodes from saturating, after which no sample would tell anything.
const DECAY: f64 = 0.0006;
/// The average follows about this share of the samples so far.
const AVERAGED: f64 = 0.025;
/// It pulls on the mean this many times as hard as the mean does on it.
const PULL: f64 = 4.0;
/// Differences are measured against those of about this many generations.
const SCALE_MEMORY: f64 = 64.0;
/// None counts for more than this many times the usual.
const LARGEST_DIFFERENCE: f64 = 8.0;
/// The structure grows this many times at the outset.
const FIRST_GROWTHS: u64 = 16;
/// In all, it grows this multiple of a power of the samples.
const GROWTHS: f64 = 0.5;
const GROWTH_POWER: f64 = 0.3;
/// The size of a new node's weights.
const NODE_GAIN: f64 = 1.4;
/// Full whitening favours what the player controls already over what it has yet to use.
const WHITENING: f64 = 0.9;
/// These first generations are watched whole. The very first only finds the units.
const SETTLING: u64 = 3;
/// Then two pairs are watched once in this many samples.
const WATCH_PERIOD: u64 = 128;
/// After this many the units stay, since each change disturbs what has been learnt.
const LAST_WATCH: u64 = 4096;
const MAX_WEIGHT: f64 = 1000.0;
/// The squares of differences within this can be summed.
const MAX_DIFFERENCE: f64 = 1e150;

/// An evolution strategy for self-play. It compares only the two halves of a mirrored pair, which are
/// neighbours and share an [episode](Scoring::episode), so it keeps no record for a change of opponents
/// to spoil. Its structure grows with its samples.
///
/// Its mean follows their differences (Salimans and others, 2017), and not their ranks, which would reward
/// taking risks. Where strategies beat each other in a circle, so would the mean go round. A pull towards its
/// own average damps that (as in Sokota and others, 2023), and that average is its favourite.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Ascent<G: Grow> {
    context: G::Context,
    population: usize,
    /// Starting genomes, which are the first generation.
    ancestors: Vec<G>,
    /// Whether it refines one of those, whose units must then stay.
    is_refining: bool,
    model: Option<Model<G>>,
    standardiser: Standardiser,
    mean: Vec<f64>,
    average: Vec<f64>,
    /// The candidates' offsets from the mean, one for each pair, end to end.
    offsets: Vec<f64>,
    #[serde(deserialize_with = "G::deserialize_all")]
    candidates: Vec<G>,
    watched: usize,
    /// The fading mean square of the pairs' differences.
    scale: f64,
    /// What the step is multiplied by, because pairs tie.
    widening: f64,
    generations: u64,
    samples: u64,
    growths: u64,
    next_watch: u64,
}

impl<G: Grow> Ascent<G> {
    /// A strategy whose generations have `population` candidates, or else 32. It refines the best of
    /// any `ancestors`.
    pub fn new(
        context: G::Context,
        population: Option<usize>,
        ancestors: Vec<G>,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: check_population(population.unwrap_or(BATCH))?,
            is_refining: !ancestors.is_empty(),
            ancestors,
            model: None,
            standardiser: Standardiser::default(),
            mean: Vec::new(),
            average: Vec::new(),
            offsets: Vec::new(),
            candidates: Vec::new(),
            watched: 0,
            scale: 0.0,
            widening: 1.0,
            generations: 0,
            samples: 0,
            growths: 0,
            next_watch: 0,
        })
    }

    /// Changes the size of the generations to come, and what their genomes share.
    pub fn configure(
        &mut self,
        context: G::Context,
        population: Option<usize>,
    ) -> Result<(), Error> {
        (self.population, self.context) = (check_population(population.unwrap_or(BATCH))?, context);
        Ok(())
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    fn annealed(&self, power: f64) -> f64 {
        libm::pow(1.0 + self.samples as f64 / ANNEALING, -power)
    }

    fn begin(&mut self, model: Model<G>) {
        self.mean = model.genome.weights().iter().map(|&weight| weight.into()).collect();
        (self.average, self.model) = (self.mean.clone(), Some(model));
    }

    /// Adds the structure that is due, which has no effect at the mean.
    fn grow(&mut self, rng: &mut Rng) {
        let due = (GROWTHS * libm::pow(self.samples as f64, GROWTH_POWER)) as u64;
        let due = if self.is_refining { due / 2 } else { due.max(FIRST_GROWTHS) };
        let Some(model) = self.model.as_mut().filter(|_| self.growths < due) else { return };
        let mut genome = model.genome.clone();
        let times = (due - self.growths).min(FIRST_GROWTHS);
        let places = grow_genome(&mut genome, times as usize, &mut self.context, rng);
        let scales = scales(&genome);
        for weights in [&mut self.mean, &mut self.average] {
            let weight = |(at, &new): (usize, &f32)| match places[at] {
                Some(old) => weights[old],
                None if scales[at] < 1.0 => NODE_GAIN * scales[at] * f64::from(new),
                None => new.into(),
            };
            *weights = genome.weights().iter().enumerate().map(weight).collect();
        }
        *model = Model::new(genome, model.units.clone(), &mut self.context);
        self.growths += times;
    }

    fn follow_inputs(&mut self) {
        let Some(model) = self.model.as_mut().filter(|_| !self.is_refining) else { return };
        let mut units = self.standardiser.units(Scaling::Whitened);
        let Units { inputs, whitening, .. } = &mut units;
        for (index, entry) in whitening.iter_mut().enumerate() {
            let identity = f64::from(index.is_multiple_of(inputs.len() + 1));
            *entry = identity + WHITENING * (*entry - identity);
        }
        model.follow(units, &mut self.context);
    }

    fn learn(&mut self, evaluations: &[Evaluation]) {
        let usual = if self.scale > 0.0 { self.scale.sqrt() } else { 1.0 };
        let most = if self.scale > 0.0 { LARGEST_DIFFERENCE * usual } else { MAX_DIFFERENCE };
        let difference = |[a, b]: &[Evaluation; 2]| match a.fitness - b.fitness {
            // One that failed is worse than one that did not.
            gap if gap.is_nan() => {
                usual * (f64::from(b.fitness.is_nan()) - f64::from(a.fitness.is_nan()))
            }
            gap => gap.clamp(-most, most).clamp(-MAX_DIFFERENCE, MAX_DIFFERENCE),
        };
        let differences = Vec::from_iter(evaluations.as_chunks().0.iter().map(difference));
        let pairs = differences.len().max(1) as f64;
        let square: f64 = differences.iter().map(|gap| gap * gap / pairs).sum();
        self.scale += (square - self.scale) / (self.generations as f64).clamp(1.0, SCALE_MEMORY);

        let ties = differences.iter().filter(|&&gap| gap == 0.0).count() as f64 / pairs;
        self.widening =
            (self.widening * libm::exp(WIDENING_RATE * (ties - TIES))).clamp(1.0, MOST_WIDENING);

        // A large generation has less noise, and goes further for that alone.
        let size = 2.0 * pairs / BATCH as f64;
        let size = size.min(size.sqrt());
        let rate = size * RATE * self.annealed(RATE_POWER);
        let decay = if self.is_refining { 0.0 } else { (rate * DECAY).min(1.0) };
        self.mean.iter_mut().for_each(|weight| *weight *= 1.0 - decay);
        let offsets = self.offsets.chunks(self.mean.len().max(1));
        for (offset, gap) in offsets.zip(differences).filter(|_| self.scale > 0.0) {
            add_scaled(&mut self.mean, offset, rate * gap / self.scale.sqrt() / pairs);
        }
        let memory = AVERAGED * self.samples as f64 / (2.0 * pairs);
        for (mean, average) in self.mean.iter_mut().zip(&mut self.average) {
            let pull = (mean.clamp(-MAX_WEIGHT, MAX_WEIGHT) - *average) / (1.0 + PULL + memory);
            (*mean, *average) =
                (mean.clamp(-MAX_WEIGHT, MAX_WEIGHT) - PULL * pull, *average + pull);
        }
    }

    fn check(&self) -> Result<(), Error> {
        check_population(self.population)?;
        let size = self.model.as_ref().map_or(0, Model::size);
        let is_small = |all: &[f64]| all.iter().all(|one| one.abs() < MAX_DIFFERENCE);
        let is_sound = self.model.iter().all(|model| model.is_sound(&self.context))
            && [&self.mean, &self.average].iter().all(|all| all.len() == size && is_small(all))
            && self.offsets.len().is_multiple_of(size)
            && is_small(&self.offsets)
            && (0.0..f64::INFINITY).contains(&self.scale)
            && (1.0..=MOST_WIDENING).contains(&self.widening)
            && self.generations.max(self.samples) < COUNTER_LIMIT;
        consistent(is_sound, "a search for self-play is malformed")?;
        let mut genomes = self.candidates.iter().chain(&self.ancestors);
        consistent(
            genomes.all(|one| one.belongs(&self.context)),
            "a genome does not fit its population",
        )
    }
}

impl<G: Grow> Strategy for Ascent<G> {
    type Genome = G;

    fn start(&mut self, next: Next<'_>) {
        let mut rng = next.seed.rng();
        if !self.ancestors.is_empty() {
            let count = self.population.max(self.ancestors.len());
            self.candidates = self.ancestors.iter().cycle().take(count).cloned().collect();
            self.watched = Standardiser::KEPT;
            return;
        }
        if self.model.is_none() {
            let mut genome = G::random(&mut self.context, &mut rng);
            genome.set_weights(&vec![0.0; genome.weights().len()]);
            let model = Model::new(genome, Units::default(), &mut self.context);
            self.begin(model);
        }
        self.grow(&mut rng);
        let step = STEP
            * self.widening
            * self.annealed(STEP_POWER)
            * if self.is_refining { REFINING_STEP } else { 1.0 };
        let Some(model) = &self.model else { return };
        let (scales, mut expresser) = (scales(&model.genome), model.expresser());
        let mut weights = Vec::new();
        self.offsets.clear();
        self.candidates.clear();
        for index in 0..self.population {
            let start = index / 2 * scales.len();
            if index.is_multiple_of(2) {
                vectors::draw(&mut self.offsets, scales.len(), &mut rng);
                self.offsets[start..]
                    .iter_mut()
                    .zip(&scales)
                    .for_each(|(z, scale)| *z *= step * scale.min(1.0 / LEAST_FAN_IN.sqrt()));
            }
            let (sign, offsets) = ([1.0, -1.0][index % 2], &self.offsets[start..]);
            weights.clear();
            weights.extend(self.mean.iter().zip(offsets).map(|(mean, z)| (mean + sign * z) as f32));
            self.candidates.push(expresser.express(&weights));
        }
        self.watched = 0;
        if !self.is_refining
            && (self.generations < SETTLING
                || (self.next_watch..LAST_WATCH).contains(&self.samples))
        {
            self.watched = if self.generations < SETTLING { Standardiser::KEPT } else { 4 };
            self.next_watch = self.samples + WATCH_PERIOD;
        }
    }

    fn candidates(&self) -> &[G] {
        &self.candidates
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let readings = evaluations.iter().filter_map(|one| one.inputs.as_deref());
        let has_inputs = readings.map(|inputs| self.standardiser.note(inputs)).count() > 0;
        let ancestors = std::mem::take(&mut self.ancestors);
        let total =
            |at| evaluations.iter().skip(at).step_by(ancestors.len()).map(|one| one.fitness);
        let mean = |at| total(at).sum::<f64>() / total(at).count() as f64;
        if let Some(best) = (0..ancestors.len()).min_by_key(|&at| rank_key(mean(at))) {
            let units = self.standardiser.units(Scaling::Separate).inputs;
            let model = Model::of_raw(&ancestors[best], units, &mut self.context);
            self.begin(model);
        } else if self.generations > 0 {
            self.learn(evaluations);
        }
        if has_inputs {
            self.follow_inputs();
        }
        self.generations += 1;
        self.samples += evaluations.len() as u64;
        self.start(next);
    }

    fn scoring(&self) -> Vec<Scoring> {
        let scoring = |at| Scoring { episode: (at / 2) as u32, is_watched: at < self.watched };
        (0..self.candidates.len()).map(scoring).collect()
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Grow> Kept<G> for Ascent<G> {
    fn favourite(&self) -> Option<G> {
        self.model
            .as_ref()?
            .expressed(&Vec::from_iter(self.average.iter().map(|&weight| weight as f32)))
    }
}

neatwork_core::serde_checked!(Ascent<G: Grow> where G, G::Context);
