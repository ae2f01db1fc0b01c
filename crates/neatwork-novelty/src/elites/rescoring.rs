//! Scoring elites again under noise, so that luck does not hold a cell.

use neatwork_core::Rng;

use super::{Elite, Elites};
use crate::threshold::Threshold;

/// An elite to score again is the least rescored of this many.
const DOUBT_DRAWS: usize = 8;
/// Its fitness follows about this many fresh scores, since the task may drift.
const RESCORING_MEMORY: f64 = 8.0;
/// Its result is awaited for about this many generations.
const LATE_DOUBTS: usize = 8;
/// A newcomer must beat a rescored elite by this many times the usual luck. A fresh score that falls short
/// by the second shows that the earlier ones held an outlier.
const LUCK_MARGIN: f64 = 1.75;
const OUTLIER: f64 = 10.0;
/// The usual luck moves by this factor towards each that is seen, and so follows their median.
const LUCK_STEP: f64 = 1.1;

impl<P> Elite<P> {
    /// Against a fair mean alone, any newcomer would win in the end by luck.
    pub(super) fn fitness_to_beat(&self, luck: f64) -> f64 {
        self.fitness + if self.rescorings > 0 { LUCK_MARGIN * luck } else { 0.0 }
    }
}

impl<G: Clone + PartialEq> Elites<G> {
    /// Picks holders to score again.
    pub(super) fn doubt(&mut self, count: usize, rng: &mut Rng) -> Vec<G> {
        // Some come back late, and some never.
        self.doubted.drain(..self.doubted.len().saturating_sub(LATE_DOUBTS * count.max(1)));
        let mut genomes = Vec::new();
        for _ in 0..count.min(self.elites.len()) {
            let draws = (0..DOUBT_DRAWS).map(|_| &self.elites[rng.index(self.elites.len())]);
            let Some(elite) = draws.min_by_key(|elite| elite.rescorings) else { break };
            self.doubted.extend(self.cell(&elite.behaviour));
            genomes.push(elite.payload.clone());
        }
        genomes
    }

    /// Takes a fresh score, if it is that of a holder that was doubted.
    pub(super) fn rescore(&mut self, genome: &G, fitness: f64) -> bool {
        let holders = self.doubted.iter().map(|cell| self.holders.get(cell).copied());
        let mut own = holders.enumerate().filter_map(|(place, index)| Some((place, index?)));
        let Some((place, index)) = own.find(|&(_, index)| self.elites[index].payload == *genome)
        else {
            return false;
        };
        self.doubted.remove(place);
        let floor = self.floor([]);
        let elite = &mut self.elites[index];
        let gap = (fitness - elite.fitness).abs();
        if elite.rescorings > 0 && gap.is_finite() && gap > 0.0 {
            let step = if gap > self.luck { LUCK_STEP } else { 1.0 / LUCK_STEP };
            self.luck = if self.luck > 0.0 { self.luck * step } else { gap };
        }
        if fitness < elite.fitness - OUTLIER * self.luck {
            elite.rescorings = 0;
        }
        let share = 1.0 / (f64::from(elite.rescorings) + 1.0).min(RESCORING_MEMORY);
        let mean = if elite.rescorings == 0 {
            fitness
        } else {
            (1.0 - share) * elite.fitness + share * fitness
        };
        if !mean.is_nan() {
            (elite.fitness, elite.rescorings) = (mean, elite.rescorings.saturating_add(1));
            // A threshold that luck has raised would keep emitters away.
            if elite.threshold().improvement(mean, floor) < 0.0 {
                elite.threshold = Some(Threshold::at(mean));
            }
        }
        true
    }
}
