//! Where new starts come from: the best earlier one, which grows, or fresh weights.

use neatwork_core::{Grow, Rng, Unit, Units};
use serde::{Deserialize, Serialize};

use crate::{
    COUNTER_LIMIT, Model, Parameters, Scaling, Standardiser, StartId,
    growth::{around, grow, width},
    noise::Noise,
    start::{Lineage, Start},
};

/// A genome that is good already is searched around with this share of a new start's step.
const REFINING_STEP: f64 = 0.1;
/// It is grown from for this many evaluations for each of its weights, before any restart.
const ADOPTED_WORTH: f64 = 500.0;
/// The most times that a restart is grown at the outset.
const MOST_GROWTHS: f64 = 16.0;
/// The standard deviation of the logarithm of a later restart's step.
const STEP_VARIETY: f64 = 0.45;
/// The powers of ten that are tried as the scale of inputs that were never seen. Too large a scale
/// can be made up for by the weights, and too small a one cannot.
const BLIND_POWERS: [f64; 2] = [-3.0, 6.0];

/// What every new start depends on.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub parameters: &'a Parameters,
    pub standardiser: &'a Standardiser,
    pub noise: Noise,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Restarts<G> {
    /// The best start that has ended.
    pub parent: Option<Start<G>>,
    pub born: u64,
    restarted: u64,
    /// Evaluations spent on grown starts, less those that restarts count for.
    balance: f64,
}

impl<G: Grow> Restarts<G> {
    pub const NEW: Self = Self { parent: None, born: 0, restarted: 0, balance: 0.0 };

    /// Takes in a genome from outside the search. The best is grown from next.
    pub fn adopt(&mut self, genome: &G, score: f64, context: &mut G::Context, now: Conditions<'_>) {
        if self.parent.as_ref().is_none_or(|parent| parent.record.best < Some(score)) {
            let units = now.standardiser.units(Scaling::Separate);
            let model = Model::of_raw(genome, units.inputs, context);
            let distribution =
                around(&model.genome, REFINING_STEP * now.parameters.step, now.parameters);
            let start = Start::new(StartId(self.born), Lineage::Grown, None, model, distribution);
            self.parent.insert(start).record.best = Some(score);
        }
        let size = self.parent.as_ref().map_or(1, |parent| parent.model.size().max(1));
        self.balance = -ADOPTED_WORTH * size as f64;
    }

    pub fn retire(&mut self, mut start: Start<G>, context: &mut G::Context, now: Conditions<'_>) {
        let Conditions { parameters, noise, .. } = now;
        let cost = if start.lineage == Lineage::Grown {
            1.0
        } else {
            -noise.between(parameters.restart_cost, parameters.noisy_restart_cost)
        };
        self.balance += cost * start.spent as f64;
        // A newcomer wins a tie, so that a plateau is still explored. Under noise a grown start
        // always does, since its parent's lead may be luck.
        let is_heir = noise.prevails() && start.lineage == Lineage::Grown;
        let is_beaten =
            |parent: &Start<G>| !is_heir && parent.record.merit(noise) > start.record.merit(noise);
        if start.updates == 0 || self.parent.as_ref().is_some_and(is_beaten) {
            return;
        }
        start.distribution.step /= std::mem::replace(&mut start.step_share, 1.0);
        start.model.genome.set_weights(&start.guess);
        start.distribution.mean = start.guess.iter().map(|&weight| weight.into()).collect();
        if let Some(model) = start.model.with_output_units(context) {
            start.distribution = around(&model.genome, REFINING_STEP * parameters.step, parameters);
            (start.guess, start.model) = (model.genome.weights().into(), model);
        }
        if start.is_sound(context) {
            self.parent = Some(start);
        }
    }

    /// Whatever ends next then beats the parent.
    pub fn forget_scores(&mut self) {
        self.parent.iter_mut().for_each(Start::forget_scores);
        self.balance = self.balance.min(0.0);
    }

    pub fn spawn(
        &mut self,
        context: &mut G::Context,
        now: Conditions<'_>,
        rng: &mut Rng,
    ) -> Start<G> {
        self.born += 1;
        let id = StartId(self.born);
        match &self.parent {
            Some(parent) if self.balance < 0.0 => grown(id, parent, context, now, rng),
            _ => self.restart(id, context, now, rng),
        }
    }

    /// Restarts take turns at two kinds. Founders may do so too, at having no biases: a network of odd
    /// functions without any is symmetric, as many tasks are.
    fn restart(
        &mut self,
        id: StartId,
        context: &mut G::Context,
        now: Conditions<'_>,
        rng: &mut Rng,
    ) -> Start<G> {
        let (Conditions { parameters, standardiser, .. }, earlier) = (now, self.restarted);
        self.restarted += 1;
        let scaling = if earlier.is_multiple_of(2) { Scaling::Common } else { Scaling::Whitened };
        let mut genome = G::random(context, rng);
        genome.set_weights(&vec![0.0; genome.weights().len()]);
        let size = genome.weights().len().max(1) as f64;
        let (growths, variety) = match earlier {
            0 => (0.0, 1.0),
            // Hidden nodes cost little where there are few weights to begin with.
            1 => ((parameters.first_weights / size - 1.0).clamp(0.0, MOST_GROWTHS), 1.0),
            _ => {
                let most = (parameters.restart_growths * (earlier - 1) as f64).min(MOST_GROWTHS);
                (most * rng.unit(), libm::exp(STEP_VARIETY * f64::from(rng.normal())))
            }
        };
        let mut distribution = around(&genome, variety * parameters.step, parameters);
        grow(&mut genome, &mut distribution, growths.round() as usize, context, parameters, rng);

        let best =
            self.parent.as_ref().map(|parent| parent.model.units.clone()).unwrap_or_default();
        let mut units =
            Units { outputs: best.outputs, ..standardiser.units_with(scaling, parameters) };
        if standardiser.is_empty() && earlier > 1 {
            let [low, high] = BLIND_POWERS;
            let unit =
                Unit { centre: 0.0, scale: libm::pow(10.0, low + (high - low) * rng.unit()) };
            let keeps_best = self.parent.is_some() && rng.chance(0.5);
            units.inputs = if keeps_best { best.inputs } else { vec![unit; genome.input_count()] };
        }
        Start::new(
            id,
            Lineage::Restarted,
            Some(scaling),
            Model::new(genome, units, context),
            distribution,
        )
    }

    pub fn is_sound(&self, context: &G::Context) -> bool {
        self.born.max(self.restarted) < COUNTER_LIMIT
            && self.parent.iter().all(|parent| parent.is_sound(context))
    }
}

/// A parent with more structure and a wider step, which keeps what it had learnt.
fn grown<G: Grow>(
    id: StartId,
    parent: &Start<G>,
    context: &mut G::Context,
    now: Conditions<'_>,
    rng: &mut Rng,
) -> Start<G> {
    let parameters = now.parameters;
    let (mut genome, mut distribution) = (parent.model.genome.clone(), parent.distribution.clone());
    let widest = parameters.widening * parameters.step / width(&genome, &distribution);
    distribution.step *= libm::pow(widest, rng.unit());
    let times = 1 + rng.index(parameters.growths);
    grow(&mut genome, &mut distribution, times, context, parameters, rng);
    let model = Model::new(genome, parent.model.units.clone(), context);
    let mut start = Start::new(id, Lineage::Grown, parent.scaling, model, distribution);
    start.succeed(parent);
    start
}
