//! Scoring starting genomes on many episodes, since one says too little about which is best and
//! about the inputs that it meets.

use neatwork_core::Evaluation;
use serde::{Deserialize, Serialize};

/// How often each genome is scored, unless a set population has room for more.
const EPISODES: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Comparison<G> {
    pub genomes: Vec<G>,
    /// Theirs in turn. `None` for one that failed.
    scores: Vec<Option<f64>>,
}

impl<G: Clone> Comparison<G> {
    pub fn new(genomes: Vec<G>) -> Self {
        Self { genomes, scores: Vec::new() }
    }

    /// The next so many to score, or else all that are left.
    pub fn ask(&self, count: Option<usize>) -> Vec<G> {
        let turns = self.genomes.iter().cycle().skip(self.scores.len());
        turns.take(count.unwrap_or(self.lacking())).cloned().collect()
    }

    /// Gives each genome's mean, once there are enough scores. One that failed more often than
    /// another has none.
    pub fn tell(&mut self, evaluations: &[Evaluation]) -> Option<Vec<Evaluation>> {
        let scores = evaluations.iter().map(|evaluation| evaluation.fitness);
        self.scores.extend(scores.map(|score| (score >= f64::MIN).then(|| score.min(f64::MAX))));
        let count = self.genomes.len();
        let turns = self.scores.len() / count.max(1);
        let own = |index| self.scores.iter().skip(index).step_by(count).take(turns).flatten();
        let most = (0..count).map(|index| own(index).count()).max();
        let mean = |index| match most.filter(|&most| most > 0 && most == own(index).count()) {
            Some(samples) => own(index).map(|score| score / samples as f64).sum(),
            None => f64::NAN,
        };
        (self.lacking() == 0).then(|| (0..count).map(mean).map(Evaluation::new).collect())
    }

    /// Starts again with the genomes that were last asked for.
    pub fn forget_scores(&mut self) {
        let next = self.scores.len().checked_rem(self.genomes.len()).unwrap_or(0);
        self.genomes.rotate_left(next);
        self.scores.clear();
    }

    pub fn lacking(&self) -> usize {
        (EPISODES * self.genomes.len()).saturating_sub(self.scores.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_lucky_score_nor_the_rare_success_of_a_failure_wins() {
        let mut comparison = Comparison::new(vec!["steady", "lucky", "failing"]);
        let mut met = Vec::new();
        let means = loop {
            let score = |genome| {
                let is_first = !met.contains(&genome);
                met.push(genome);
                match (genome, is_first) {
                    ("steady", _) => 1.0,
                    ("lucky", true) | ("failing", true) => 8.0,
                    ("lucky", false) => 0.0,
                    _ => f64::NAN,
                }
            };
            let scores = comparison.ask(Some(4)).into_iter().map(score).map(Evaluation::new);
            if let Some(means) = comparison.tell(&Vec::from_iter(scores)) {
                break means;
            }
        };
        assert_eq!([means[0].fitness, means[1].fitness], [1.0, 0.5]);
        assert!(means[2].fitness.is_nan());
    }
}
