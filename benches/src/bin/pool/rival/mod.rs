//! A plain evolution strategy, with one setting for all tasks, that the default search must beat.
//!
//! Its weights live on whitened inputs. Samples are mirrored, and ranked by their lead over the
//! others of their episode. The step shrinks slowly, and nothing else adapts, grows or restarts.

mod network;
mod whitening;

use neatwork::{core::Rng, prelude::*};
use network::{HIDDEN, Layout, Policy};
use whitening::{Moments, Whitening};

use crate::{referee::Referee, searches::Champion};

/// How far the first samples move a node's sum, roughly.
const FIRST_STEP: f64 = 0.7;
/// While all scores tie, the step grows by this factor, up to the limit.
const WIDENING: f64 = 1.3;
const MAX_STEP: f64 = 20.0;
/// Hidden nodes' sums are smaller than outputs', so that they start out of saturation.
const HIDDEN_GAIN: f64 = 0.6;
/// The samples that meet the same luck. The first of them is watched.
const GROUP: usize = 4;
/// Until this many episodes, all are watched.
const EARLY: u64 = 60;

struct Rival<'a> {
    referee: Referee<'a>,
    layout: Layout,
    rng: Rng,
    moments: Moments,
    whitening: Whitening,
    /// On white inputs.
    mean: Vec<f64>,
    step: f64,
}

/// Spends the budget. The champion is a running average of the means, on raw inputs.
pub fn run(referee: Referee, seed: u64) -> Champion {
    let mut rival = Rival::start(referee, seed);
    let mut average = rival.raw(rival.mean.clone());
    for generation in 1u32.. {
        if !rival.referee.allows(rival.batch()) {
            break;
        }
        rival.advance();
        let share = (8.0 / f64::from(generation)).min(1.0);
        for (old, new) in average.iter_mut().zip(rival.raw(rival.mean.clone())) {
            *old += share * (new - *old);
        }
    }
    let connections = average.len() - HIDDEN - rival.layout.outputs;
    rival.referee.judge(&mut Policy::new(rival.layout, &average, None), connections)
}

impl<'a> Rival<'a> {
    /// Meets its first inputs under constant outputs. Hidden nodes start with no way out.
    fn start(mut referee: Referee<'a>, seed: u64) -> Self {
        let (layout, mut rng) = (Layout::of(referee.problem), Seed(seed).rng());
        let (mut moments, hidden_weights) = (Moments::new(layout.sources), HIDDEN * layout.row());
        for _ in 0..GROUP {
            let mut weights = vec![0.0; layout.size()];
            for row in weights[hidden_weights..layout.first_layer()].chunks_mut(layout.row()) {
                row[layout.sources] = 0.5 * f64::from(rng.normal());
            }
            referee.play(&mut Policy::new(layout, &weights, Some(&mut moments)), Seed(rng.bits()));
        }
        let (mut mean, mut whitening) = (vec![0.0; layout.size()], Whitening::default());
        mean[..hidden_weights].fill_with(|| rng.normal().into());
        whitening.follow(&moments);
        Self { referee, layout, rng, moments, whitening, mean, step: FIRST_STEP }
    }

    /// The usual population of CMA-ES, and larger as the run goes on.
    fn batch(&self) -> usize {
        let usual = 4.0 + 3.0 * libm::log(self.mean.len() as f64);
        let wanted = usual * (1.0 + self.referee.spent as f64 / 3000.0).sqrt();
        GROUP * ((wanted / GROUP as f64).round() as usize).max(2)
    }

    fn raw(&self, mut weights: Vec<f64>) -> Vec<f64> {
        let (rows, tops) = weights.split_at_mut(self.layout.first_layer());
        for (node, row) in rows.chunks_mut(self.layout.row()).enumerate() {
            let gain = if node < HIDDEN { HIDDEN_GAIN } else { 1.0 } / (row.len() as f64).sqrt();
            row.iter_mut().for_each(|weight| *weight *= gain);
            self.whitening.make_raw(row);
        }
        tops.iter_mut().for_each(|weight| *weight /= (HIDDEN as f64).sqrt());
        weights
    }

    fn advance(&mut self) {
        let (count, size) = (self.batch(), self.mean.len());
        // The moments follow about the last fifth of the run.
        let memory = 0.2 * self.referee.spent as f64 + 30.0;
        self.moments.fade(1.0 - (count as f64 / memory).min(0.5));
        let mut offsets = Vec::new();
        while offsets.len() < count {
            let offset =
                Vec::from_iter((0..size).map(|_| self.step * f64::from(self.rng.normal())));
            let mirrored = offset.iter().map(|part| -part).collect();
            offsets.extend([offset, mirrored]);
        }
        let leads = Vec::from_iter(offsets.chunks(GROUP).flat_map(|group| self.leads(group)));
        if leads.iter().all(|&lead| lead == 0.0) {
            self.step = (WIDENING * self.step).min(MAX_STEP);
        } else {
            for (share, offset) in shares(&leads).into_iter().zip(&offsets) {
                self.mean.iter_mut().zip(offset).for_each(|(mean, part)| *mean += share * part);
            }
        }
        self.step /= (1.0 + count as f64 / (self.referee.spent as f64 + 60.0 * size as f64)).sqrt();
        self.whitening.follow(&self.moments);
    }

    /// Each sample's score on one episode, less the group's mean.
    fn leads(&mut self, offsets: &[Vec<f64>]) -> [f64; GROUP] {
        let episode = Seed(self.rng.bits());
        let scores: [f64; GROUP] = std::array::from_fn(|index| {
            let white = self.mean.iter().zip(&offsets[index]).map(|(mean, part)| mean + part);
            let weights = self.raw(white.collect());
            let moments = (index == 0 || self.referee.spent < EARLY).then_some(&mut self.moments);
            self.referee.play(&mut Policy::new(self.layout, &weights, moments), episode)
        });
        let mean = scores.iter().sum::<f64>() / GROUP as f64;
        scores.map(|score| score - mean)
    }
}

/// Logarithmic weights for the better half, which add up to 1. Ties split theirs.
fn shares(leads: &[f64]) -> Vec<f64> {
    let half = leads.len() as f64 / 2.0 + 0.5;
    let of_rank = |rank: usize| libm::log(half / (rank + 1) as f64).max(0.0);
    let total: f64 = (0..leads.len()).map(of_rank).sum();
    let share = |lead: &f64| {
        let ahead = leads.iter().filter(|&other| other > lead).count();
        let tied = leads.iter().filter(|&other| other == lead).count();
        (ahead..ahead + tied).map(of_rank).sum::<f64>() / (tied as f64 * total)
    };
    leads.iter().map(share).collect()
}
