//! Rank 0.

use neatwork::{Neat, Outcome};

use crate::{Cluster, foreman::Foreman, post::Post, scorer::Scorer};

/// Rank 0 of a job, which carries out its runs. Dropping it ends the other ranks.
pub struct Leader<'a> {
    cluster: Cluster,
    scorer: Box<dyn Scorer + 'a>,
    foreman: Foreman,
}

impl<'a> Leader<'a> {
    pub(crate) fn new(cluster: Cluster, scorer: Box<dyn Scorer + 'a>, post: Post) -> Self {
        Self { cluster, foreman: Foreman::new(post, scorer.lanes()), scorer }
    }

    /// Carries out a run, new or resumed, with the fitness that the cluster serves.
    pub fn run(&mut self, neat: Neat<'_>) -> Result<Outcome, neatwork::Error> {
        let neat =
            self.cluster.threads.into_iter().fold(neat.simd(self.cluster.simd), Neat::threads);
        self.foreman.begin_run();
        if self.foreman.evaluations.len() > 1 {
            return self.scorer.run(neat.delegate(&mut self.foreman));
        }
        let before = neat
            .resumed()
            .and_then(|evolution| evolution.outcome())
            .map_or(0, |outcome| outcome.evaluations);
        let outcome = self.scorer.run(neat)?;
        self.foreman.evaluations[0] = outcome.evaluations.saturating_sub(before);
        Ok(outcome)
    }

    /// For each rank, how many of the latest run's evaluations it made since the run began or was
    /// resumed. Rank 0 makes none unless it is alone.
    pub fn rank_evaluations(&self) -> &[u64] {
        &self.foreman.evaluations
    }
}
