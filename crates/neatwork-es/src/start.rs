//! One start: a structure in units of its own, with a distribution over its weights.

use neatwork_core::{Grow, Rng};
use serde::{Deserialize, Serialize};

use crate::{
    COUNTER_LIMIT, Distribution, Model, Parameters, Proposal, Rates, SampleId, Sampling, Scaling,
    StartId,
    groups::{GROUP, Group, Score, Waiting},
    growth,
    luck::{Luck, remove_luck},
    noise::{Noise, NoiseShare},
    progress::Progress,
    ranking::{FAILED, deviation, finite, level, rank},
    record::Record,
    survival::SurvivalBonus,
};

/// Where scores vary, the best guess is tried twice for every this many samples.
const TRIAL_PERIOD: usize = 48;
/// Above this many weights, steps and stalls depend on their number.
const FEW_WEIGHTS: f64 = 20.0;
/// Beyond this width nodes are saturated, so a wider one would be no different.
const PLATEAU_WIDTH: f64 = 5.0;
/// Gains are measured over this many more samples for each weight, for each batch of the window.
const WINDOW_WEIGHTS: f64 = 0.45;
/// Under noise growth loses nothing, so a start of few weights must gain this many times as much.
const NOISY_STALL: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Lineage {
    /// From the best earlier start, with its weights and units.
    Grown,
    /// With fresh weights.
    Restarted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Start<G> {
    pub id: StartId,
    pub lineage: Lineage,
    /// `None` for a genome from outside, whose units stay so that it does what it did.
    pub scaling: Option<Scaling>,
    pub model: Model<G>,
    pub distribution: Distribution,
    /// Its best sample, or under noise its mean.
    pub guess: Vec<f32>,
    pub record: Record,
    /// Its own samples, and those that it counts from its parent.
    pub spent: u64,
    inherited: u64,
    /// The evaluations that the search had made before it.
    pub earlier: u64,
    /// Its batches that were no tie.
    pub updates: u64,
    pub is_over: bool,
    noise: Noise,
    luck: Luck,
    /// What its step has been multiplied by, to suit its size and the noise.
    pub step_share: f64,
    progress: Progress,
    waiting: Waiting,
    /// The groups that it has yet to learn from.
    batch: Vec<Group>,
    /// The samples that no trial has answered for yet.
    untried: usize,
}

impl<G: Grow> Start<G> {
    pub fn new(
        id: StartId,
        lineage: Lineage,
        scaling: Option<Scaling>,
        model: Model<G>,
        distribution: Distribution,
    ) -> Self {
        Self {
            id,
            lineage,
            scaling,
            guess: distribution.mean.iter().map(|&weight| hold(weight, 1e30)).collect(),
            model,
            distribution,
            record: Record::default(),
            spent: 0,
            inherited: 0,
            updates: 0,
            is_over: false,
            noise: Noise::default(),
            luck: Luck::SHARED,
            step_share: 1.0,
            progress: Progress::default(),
            waiting: Waiting::default(),
            batch: Vec::new(),
            untried: 0,
            earlier: 0,
        }
    }

    pub fn set_noise(&mut self, noise: Noise, parameters: &Parameters) {
        // Many weights saturate their nodes unless steps are small, but each has less effect on a noisy score.
        let size = self.relative_size();
        let boost =
            if self.scaling == Some(Scaling::Common) { parameters.common_step } else { 1.0 };
        let exact = boost * libm::pow(size, -parameters.size_power);
        let noisy = parameters.noisy_step * libm::pow(size, parameters.noisy_size_power).min(2.0);
        let share = |noise: Noise| noise.between(exact, noisy);
        self.distribution.step *=
            share(noise) / std::mem::replace(&mut self.step_share, share(noise));
        self.noise = noise;
    }

    /// Counts half of a parent's samples. Under noise it counts all of its gain too, or a grown start
    /// would live for ever on slivers.
    pub fn succeed(&mut self, parent: &Self) {
        self.inherited = parent.age() / 2;
        if parent.noise.prevails() {
            self.progress = parent.progress.continued();
        }
    }

    fn relative_size(&self) -> f64 {
        (self.model.size() as f64 / FEW_WEIGHTS).max(1.0)
    }

    fn age(&self) -> u64 {
        self.spent + self.inherited
    }

    /// How many more samples it needs before it learns. Without noise a batch is near Hansen's default.
    pub fn lacking(&self, parameters: &Parameters) -> usize {
        let usual = 3.5 + 2.7 * libm::log(self.model.size().max(1) as f64);
        let growth = (1.0 + self.age() as f64 / parameters.batch_growth).sqrt();
        let unit = if self.noise.prevails() { GROUP } else { 2 };
        let size = (usual * self.noise.between(1.0, parameters.noisy_batch * growth) / unit as f64)
            .round() as usize;
        let gathered = self.batch.iter().map(|group| group.samples.len()).sum();
        size.max(2).saturating_mul(unit).saturating_sub(gathered)
    }

    /// How many trials of its best guess are due, of at most `room`. The rest are not made up for.
    pub fn plan_trials(&mut self, room: usize) -> usize {
        let pairs = (self.untried / TRIAL_PERIOD).min(room / 2);
        self.untried %= TRIAL_PERIOD;
        2 * pairs
    }

    pub fn ask(
        &mut self,
        [samples, trials]: [usize; 2],
        parameters: &Parameters,
        rng: &mut Rng,
        candidates: &mut Vec<Proposal<G>>,
    ) {
        let (mut expresser, mut held) = (self.model.expresser(), Vec::new());
        let mut express = |weights: &[f32]| {
            let most = parameters.max_weight as f32;
            held.clear();
            held.extend(weights.iter().map(|weight| weight.clamp(-most, most)));
            expresser.express(&held)
        };
        let mut propose = |number, genome, episode: usize| {
            let id = SampleId { start: self.id, number };
            candidates.push(Proposal { id, genome, episode: episode as u32, is_watched: false });
        };
        let sampling = if parameters.mirrored { Sampling::Mirrored } else { Sampling::Independent };
        let mut drawn = self.distribution.ask(samples, sampling, rng).into_iter();
        for episode in 0..samples.div_ceil(GROUP) {
            let group = Vec::from_iter(drawn.by_ref().take(GROUP));
            let genomes = Vec::from_iter(group.iter().map(|sample| express(sample.point())));
            for (number, genome) in self.waiting.push(group, genomes.len()).zip(genomes) {
                propose(number, genome, episode);
            }
        }
        for first in (0..trials).step_by(2) {
            for (number, episode) in self.waiting.push(Vec::new(), 2).zip(first..) {
                propose(number, express(&self.guess), episode);
            }
        }
    }

    pub fn tell(&mut self, number: u64, score: Score) {
        self.waiting.tell(number, score);
    }

    /// Takes in the groups that have been told, and learns if that makes a batch.
    pub fn advance(
        &mut self,
        share: &mut NoiseShare,
        survival: &mut SurvivalBonus,
        parameters: &Parameters,
    ) {
        let mut tops = Vec::new();
        for group in self.waiting.take_told() {
            if group.samples.is_empty() {
                self.record.note_trials(&group, share);
                continue;
            }
            for (sample, score) in group.samples.iter().zip(group.scores()) {
                if self.lineage == Lineage::Restarted {
                    survival.note(score);
                }
                if score.fitness > self.record.best.unwrap_or(FAILED) {
                    self.record.best = Some(score.fitness);
                    if !self.noise.prevails() {
                        let held =
                            sample.point().iter().map(|&x| hold(x.into(), parameters.max_weight));
                        self.guess = held.collect();
                    }
                }
            }
            tops.push(group.scores().map(|score| score.fitness).fold(FAILED, f64::max));
            self.spent += group.samples.len() as u64;
            self.untried = self.untried.saturating_add(group.samples.len());
            self.batch.push(group);
        }
        if let Some(top) = level(tops.into_iter()) {
            self.record.form = Some(self.record.form.map_or(top, |form| form.midpoint(top)));
        }
        if self.lacking(parameters) == 0 {
            self.learn(survival, parameters);
        }
    }

    fn learn(&mut self, survival: &SurvivalBonus, parameters: &Parameters) {
        let (noise, batch) = (self.noise, std::mem::take(&mut self.batch));
        let bonus = survival.among(batch.iter().flat_map(Group::scores));
        let cost = noise.between(0.0, parameters.survival_discount) * bonus;
        let net = |Score { fitness, steps }| {
            if fitness > FAILED { finite(fitness - cost * steps) } else { FAILED }
        };
        let mut scores = Vec::from_iter(batch.iter().flat_map(Group::scores).map(net));
        let Some(&(median, _)) = rank(scores.iter().copied()).get(scores.len() / 2) else { return };
        let is_plateau = scores.iter().all(|&score| score <= median);
        let usual = level(scores.iter().copied()).unwrap_or(FAILED);
        // The gap is compared with whole scores, so it is not discounted.
        let whole = Vec::from_iter(batch.iter().flat_map(Group::scores).map(|score| score.fitness));
        self.record.gap = deviation(&whole, level(whole.iter().copied()).unwrap_or(FAILED));

        if noise.0 > 0.0 && parameters.removes_luck {
            let mut rest = &mut scores[..];
            let episode = |group: &Group| rest.split_off_mut(..group.samples.len());
            let mut episodes = Vec::from_iter(batch.iter().filter_map(episode));
            self.luck.note(&episodes, parameters.luck_memory);
            let share = noise.between(0.0, self.luck.share());
            episodes.iter_mut().for_each(|scores| remove_luck(scores, usual, share));
        }
        let samples = batch.into_iter().flat_map(|group| group.samples);
        let ranked = Vec::from_iter(samples.zip(scores));
        let rates = Rates {
            mean: noise.between(1.0, parameters.noisy_mean_rate),
            step: noise.between(1.0, parameters.noisy_step_rate),
            shape: noise.between(parameters.shape_rate, parameters.noisy_shape_rate),
        };
        let has_learnt = self.distribution.tell(&ranked, rates);
        self.updates += u64::from(has_learnt);
        if is_plateau {
            // It says nothing about direction, or little if only the better half ties.
            let growth = libm::pow(parameters.plateau_growth, if has_learnt { 0.25 } else { 1.0 });
            let width = growth::width(&self.model.genome, &self.distribution);
            self.distribution.step *= growth.min(PLATEAU_WIDTH * parameters.step / width).max(1.0);
        }
        self.decay(ranked.len() as f64, parameters);
        if noise.prevails() {
            let mean = self.distribution.mean.iter();
            self.guess = mean.map(|&weight| hold(weight, parameters.max_weight)).collect();
        }
        let level = if noise.prevails() { usual } else { median };
        self.is_over |= self.has_stalled(level, ranked.len(), parameters)
            || !self.distribution.is_sound(self.model.size())
            || self.distribution.spread() >= parameters.max_weight;
    }

    /// Takes in the level of a batch of so many samples.
    fn has_stalled(&mut self, level: f64, samples: usize, parameters: &Parameters) -> bool {
        let noise = self.noise;
        let weights = WINDOW_WEIGHTS * self.model.size() as f64 / samples as f64;
        let least = noise.between(parameters.window, parameters.noisy_window) * (1.0 + weights);
        // Noise hides slow gains, so patience grows with the run.
        let run = (self.earlier + self.spent) as f64 / samples as f64;
        let length = least.max(noise.between(0.0, parameters.patience) * run);
        // Under noise, many weights are costly to start again.
        let share = parameters.stall * noise.between(1.0, NOISY_STALL / self.relative_size());
        let best = self.record.best.filter(|_| !noise.prevails());
        self.progress.has_stalled(best, level, length, share)
    }

    /// Under noise, weights that nothing holds in place would wander. Their decay fades, or in the end
    /// it would outweigh all that is learnt.
    fn decay(&mut self, samples: f64, parameters: &Parameters) {
        let period = parameters.decay_period * self.model.size().max(1) as f64;
        let age = self.age() as f64 + period;
        let power = self.noise.between(0.0, parameters.weight_decay * (period / age).sqrt());
        let decay = libm::pow(1.0 + samples / age, power);
        self.distribution.mean.iter_mut().for_each(|weight| *weight /= decay);
    }

    /// A record from other units cannot be repeated. Scores in raw ones say nothing at all.
    pub fn forget_earlier_units(&mut self, were_raw: bool) {
        self.record.best = None;
        if were_raw {
            (self.record.form, self.progress) = Default::default();
        }
    }

    pub fn forget_scores(&mut self) {
        (self.record, self.progress, self.batch) = Default::default();
        (self.spent, self.inherited) = (0, 0);
    }

    pub fn is_sound(&self, context: &G::Context) -> bool {
        let size = self.model.size();
        self.model.is_sound(context)
            && self.distribution.is_sound(size)
            && self.guess.len() == size
            && self.guess.iter().all(|weight| weight.is_finite())
            && self.waiting.is_sound(size)
            && self.batch.iter().all(|group| group.is_sound(size))
            && (0.0..=1.0).contains(&self.noise.0)
            && self.luck.is_sound()
            && (1e-9..1e9).contains(&self.step_share)
            && [self.spent, self.inherited, self.earlier, self.updates]
                .iter()
                .all(|&count| count < COUNTER_LIMIT)
    }
}

/// A weight within ±`most`, whatever became of its distribution.
fn hold(weight: f64, most: f64) -> f32 {
    if weight.is_nan() { 0.0 } else { weight.clamp(-most, most) as f32 }
}
