//! Discounting a reward for merely staying alive.
//!
//! Where every step earns a bonus, standing still beats every early attempt at moving, and the search
//! never leaves it. Mania, Guy and Recht (2018) subtract the bonus by hand. Here it is measured.

use neatwork_core::Evaluation;
use serde::{Deserialize, Serialize};

use super::scores::{FAILED, finite};

/// The bonus is measured on this many evaluations, whose networks have learnt next to nothing.
const MEASURED: usize = 48;
/// There is one only if the lengths of their episodes explain this share of the variance in fitness.
const EXPLAINED: f64 = 0.5;
/// This share of it is discounted. The rest keeps a longer life better than a shorter one.
const DISCOUNT: f64 = 0.9;

/// What a step earns whatever a network does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SurvivalBonus {
    /// The steps and fitness of the first evaluations.
    first: Vec<(u64, f64)>,
}

impl SurvivalBonus {
    pub fn note(&mut self, evaluations: &[Evaluation]) {
        let usable = evaluations.iter().filter(|one| one.fitness.is_finite());
        let lacking = MEASURED.saturating_sub(self.first.len());
        self.first.extend(usable.take(lacking).map(|one| (one.steps, one.fitness)));
    }

    /// The slope of fitness against steps, if it is positive and clear.
    fn per_step(&self) -> Option<f64> {
        let count = self.first.len() as f64;
        let steps = self.first.iter().map(|&(steps, _)| steps as f64).sum::<f64>() / count;
        let fitness = self.first.iter().map(|&(_, fitness)| fitness).sum::<f64>() / count;
        let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
        for (x, y) in self.first.iter().map(|&(x, y)| (x as f64 - steps, y - fitness)) {
            (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
        }
        (self.first.len() >= MEASURED && xy > 0.0 && xy * xy > EXPLAINED * xx * yy)
            .then_some(xy / xx)
    }

    /// Each sample's score, less most of its bonus.
    pub fn discounted(&self, samples: &[Evaluation]) -> Vec<f64> {
        let best = samples.iter().max_by(|a, b| finite(a.fitness).total_cmp(&finite(b.fitness)));
        // Never more than the best sample earns in a step, or it would pay to fail early.
        let most = best.map_or(0.0, |best| finite(best.fitness) / best.steps.max(1) as f64);
        let cost = self.per_step().map_or(0.0, |bonus| DISCOUNT * bonus.min(most).max(0.0));
        let discount = |one: &Evaluation| match finite(one.fitness) {
            FAILED => FAILED,
            score => finite(score - cost * one.steps as f64),
        };
        samples.iter().map(discount).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is ranked of some `samples`, after first episodes of 1 to 48 steps that score `fitness`.
    fn discounted(fitness: fn(f64) -> f64, samples: &[(u64, f64)]) -> Vec<f64> {
        let episode = |(steps, fitness)| Evaluation::new(fitness).with_steps(steps);
        let mut bonus = SurvivalBonus::default();
        bonus.note(&Vec::from_iter((1..=48).map(|steps| episode((steps, fitness(steps as f64))))));
        bonus.discounted(&Vec::from_iter(samples.iter().copied().map(episode)))
    }

    #[test]
    fn a_short_run_beats_standing_still_only_where_every_step_is_paid() {
        let samples = [(1000, 1000.0), (200, 500.0)];
        assert_eq!(discounted(|steps| steps, &samples), [100.0, 320.0]);
        for unpaid in [|steps: f64| -steps, |_| 5.0, |steps| steps % 2.0] {
            assert_eq!(discounted(unpaid, &samples), [1000.0, 500.0]);
        }
    }

    #[test]
    fn it_never_pays_the_best_sample_to_fail_early() {
        assert_eq!(discounted(|steps| steps, &[(1000, 500.0), (100, 50.0)]), [50.0, 5.0]);
    }
}
