//! Discounting a reward for merely staying alive.
//!
//! Where every step earns a bonus, standing still beats every early attempt at moving, and the search
//! never leaves it. Mania, Guy and Recht (2018) subtract the bonus by hand. Here it is measured.

use serde::{Deserialize, Serialize};

use crate::{groups::Score, ranking::FAILED};

/// The bonus is measured on this many evaluations, whose networks have learnt next to nothing.
const MEASURED: usize = 48;
/// There is one only if the lengths of their episodes explain this share of the variance in fitness.
const EXPLAINED: f64 = 0.5;

/// What a step earns whatever a network does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SurvivalBonus {
    first: Vec<Score>,
    per_step: f64,
}

impl SurvivalBonus {
    pub fn note(&mut self, score: Score) {
        if self.first.len() < MEASURED && score.fitness > FAILED {
            self.first.push(score);
            if self.first.len() == MEASURED && !only_lasting_counts(&self.first) {
                self.per_step = slope(&self.first).filter(|slope| slope.is_finite()).unwrap_or(0.0);
            }
        }
    }

    /// The bonus, but no more than the best of `scores` earns in a step, so that it still nets a gain.
    pub fn among(&self, scores: impl Iterator<Item = Score>) -> f64 {
        let best = scores.max_by(|a, b| a.fitness.total_cmp(&b.fitness));
        best.map_or(0.0, |best| self.per_step.min(best.fitness / best.steps.max(1.0)).max(0.0))
    }
}

/// Whether fitness depends on steps alone, and never falls with them. Then nothing is better than staying
/// alive. Where later steps earn less, as in a discounted return, a discount would pay networks to fail early.
fn only_lasting_counts(scores: &[Score]) -> bool {
    let agree = |a: &Score, b: &Score| a.steps > b.steps || a.fitness <= b.fitness;
    scores.iter().all(|a| scores.iter().all(|b| agree(a, b)))
}

/// The slope of fitness against steps, if it is positive and clear.
fn slope(scores: &[Score]) -> Option<f64> {
    let count = scores.len() as f64;
    let steps = scores.iter().map(|score| score.steps).sum::<f64>() / count;
    let fitness = scores.iter().map(|score| score.fitness).sum::<f64>() / count;
    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for (x, y) in scores.iter().map(|score| (score.steps - steps, score.fitness - fitness)) {
        (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
    }
    (xy > 0.0 && xy * xy > EXPLAINED * xx * yy).then_some(xy / xx)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bonus beside a best episode, after first ones of 1 to 24 steps that score `fitness` ± `skill`.
    fn bonus(fitness: fn(f64) -> f64, skill: f64, best: Score) -> f64 {
        let mut bonus = SurvivalBonus::default();
        for (steps, skill) in (1..=24).map(f64::from).flat_map(|n| [(n, skill), (n, -skill)]) {
            bonus.note(Score { fitness: fitness(steps) + skill, steps });
        }
        bonus.among([best].into_iter())
    }

    #[test]
    fn there_is_one_only_where_every_step_is_paid_and_more_than_that_counts() {
        let best = Score { fitness: 3000.0, steps: 1000.0 };
        assert_eq!(bonus(|steps| 7.0 + 2.0 * steps, 1.0, best), 2.0);
        for unpaid in [|steps: f64| -steps, |_| 5.0, |steps| steps % 2.0] {
            assert_eq!(bonus(unpaid, 1.0, best), 0.0);
        }
        for concave in [f64::sqrt, |steps: f64| steps.min(16.0)] {
            assert_eq!(bonus(concave, 0.0, best), 0.0);
        }
    }

    #[test]
    fn it_is_no_more_than_the_best_sample_earns_in_a_step() {
        assert_eq!(bonus(|steps| steps, 1.0, Score { fitness: 500.0, steps: 1000.0 }), 0.5);
    }
}
