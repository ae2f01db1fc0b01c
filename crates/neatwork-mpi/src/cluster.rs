//! Joining a job.

use neatwork::{
    Trial,
    evolve::{IntoEvaluation, MAX_THREADS, Workers},
    math::Simd,
    net::Network,
    tasks::Arena,
};

use crate::{
    Error, Leader,
    post::{Post, Rank},
    scorer::{BuiltIn, Closure, InArena, Scorer},
    worker,
};

/// This process's part in an MPI job. Every rank must call the same `serve` method, once.
///
/// **That call returns on rank 0 only.** The other ranks score networks until the [`Leader`] is
/// dropped, and then exit. So do in front of it only what every rank needs, and print, save and
/// resume after it.
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "a rank does nothing until it serves"]
pub struct Cluster {
    pub(crate) threads: Option<usize>,
    pub(crate) simd: Simd,
}

impl Cluster {
    /// A rank with a thread for each core that it may use, and the widest vectors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads on this rank.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Uses these vector instructions in arenas.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Scores as [`Neat::run`](neatwork::Neat::run) does.
    pub fn serve<'a, R: IntoEvaluation>(
        self,
        fitness: impl Fn(&mut Network) -> R + Sync + 'a,
    ) -> Result<Leader<'a>, Error> {
        self.serve_seeded(move |network, _| fitness(network))
    }

    /// Scores as [`Neat::run_seeded`](neatwork::Neat::run_seeded) does.
    pub fn serve_seeded<'a, R: IntoEvaluation>(
        self,
        fitness: impl Fn(&mut Network, Trial) -> R + Sync + 'a,
    ) -> Result<Leader<'a>, Error> {
        self.serve_with(|| (), move |(), network, trial| fitness(network, trial))
    }

    /// Scores as [`Neat::run_with`](neatwork::Neat::run_with) does, with a state for each thread.
    pub fn serve_with<'a, S: Send + 'a, R: IntoEvaluation>(
        self,
        init: impl Fn() -> S + Sync + 'a,
        fitness: impl Fn(&mut S, &mut Network, Trial) -> R + Sync + 'a,
    ) -> Result<Leader<'a>, Error> {
        self.join(Box::new(Closure { init: Box::new(init), fitness }))
    }

    /// Scores as [`Neat::run_in`](neatwork::Neat::run_in) does.
    pub fn serve_in(self, arena: &dyn Arena) -> Result<Leader<'_>, Error> {
        self.join(Box::new(InArena(arena, self.simd)))
    }

    /// Scores as [`Neat::solve`](neatwork::Neat::solve) does, on whichever built-in task a run
    /// names. A task's files must be at the same path on every machine.
    pub fn serve_tasks(self) -> Result<Leader<'static>, Error> {
        self.join(Box::new(BuiltIn(self.simd)))
    }

    fn join<'a>(self, scorer: Box<dyn Scorer + 'a>) -> Result<Leader<'a>, Error> {
        let post = Post::open()?;
        if post.rank() == Rank::LEADER {
            return Ok(Leader::new(self, scorer, post));
        }
        // A count that is out of range is for rank 0 to refuse, so that it is said once.
        let threads = self.threads.unwrap_or_else(|| Workers::all().count());
        worker::serve(post, &*scorer, threads.clamp(1, MAX_THREADS))
    }
}
