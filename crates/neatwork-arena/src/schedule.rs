//! From candidates to episodes, and from episodes' results back to candidates'.

use std::collections::VecDeque;

use neatwork_core::{Evaluation, Seed, Setup, Spec};
use neatwork_net::Wiring;

use crate::{Candidate, Candidates};

/// One episode of one candidate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Job {
    pub candidate: usize,
    episode: usize,
}

pub(crate) struct Schedule<'a> {
    candidates: &'a mut dyn Candidates,
    episodes: usize,
    variants: usize,
    /// Scores a network that cannot be packed.
    alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    /// The candidate whose episodes are being handed out, with the next of them.
    current: Option<(Job, Seed)>,
    wiring: Wiring,
    /// The results so far of candidates that have more to come.
    open: VecDeque<(usize, Vec<(usize, Evaluation)>)>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        candidates: &'a mut dyn Candidates,
        (episodes, variants): (usize, usize),
        alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    ) -> Self {
        Self {
            candidates,
            episodes,
            variants,
            alone,
            current: None,
            wiring: Wiring::default(),
            open: VecDeque::new(),
        }
    }

    /// The most episodes that can be in play together.
    pub fn most_at_once(&self) -> usize {
        self.candidates.most_at_once().saturating_mul(self.episodes)
    }

    /// Hands the next episode to `begin`, with its network, if there is one.
    #[inline]
    pub fn next(
        &mut self,
        spec: &Spec,
        begin: impl FnOnce(Job, &Wiring, Seed, Setup<'_>),
    ) -> Option<Job> {
        let (job, wiring, seed) = loop {
            if let Some((job, seed)) = self.current {
                break (job, &self.wiring, seed);
            }
            let candidate @ Candidate { index, wiring, seed } = self.candidates.next()?;
            let job = Job { candidate: index, episode: 0 };
            if !(wiring.can_be_packed() && candidate.fits(spec)) {
                let evaluation = (self.alone)(wiring, seed);
                self.candidates.finish(index, evaluation);
            } else if self.episodes == 1 {
                break (job, wiring, seed);
            } else {
                self.wiring.clone_from(wiring);
                self.open.push_back((index, Vec::with_capacity(self.episodes)));
                self.current = Some((job, seed));
            }
        };
        let setup = Setup::new(job.episode % self.variants, wiring.body());
        begin(job, wiring, episode_seed(seed, job.episode), setup);
        self.current = (job.episode + 1 < self.episodes)
            .then_some((Job { episode: job.episode + 1, ..job }, seed));
        Some(job)
    }

    /// Scores every candidate without lanes, as on a CPU that has no vectors.
    pub fn score_alone(self) {
        while let Some(Candidate { index, wiring, seed }) = self.candidates.next() {
            let evaluation = (self.alone)(wiring, seed);
            self.candidates.finish(index, evaluation);
        }
    }

    /// Whether an episode's result is still needed.
    pub fn wants(&self, job: Job) -> bool {
        self.candidates.wants(job.candidate)
    }

    pub fn finish(&mut self, job: Job, evaluation: Evaluation) {
        let Some(at) = self.open.iter().position(|(candidate, _)| *candidate == job.candidate)
        else {
            return self.candidates.finish(job.candidate, evaluation);
        };
        let results = &mut self.open[at].1;
        results.push((job.episode, evaluation));
        if results.len() == self.episodes {
            results.sort_unstable_by_key(|(episode, _)| *episode);
            self.candidates.finish(
                job.candidate,
                Evaluation::mean(results.drain(..).map(|(_, result)| result)),
            );
            self.open.remove(at);
        }
    }
}

/// The first episode has the candidate's own seed, so a caller can choose it.
pub(crate) fn episode_seed(seed: Seed, episode: usize) -> Seed {
    if episode == 0 { seed } else { seed.derive(episode as u64) }
}
