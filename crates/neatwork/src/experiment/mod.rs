//! Comparing settings fairly: named arms over the same seeds, with tests of the differences.
//!
//! ```
//! use neatwork::{Preset, Settings, TaskName, experiment::Experiment};
//!
//! let arm = |preset| Settings::new(preset, Some(TaskName::Xor));
//! let experiment = Experiment::new(20).arm("classic", arm(Preset::Classic)).arm("default", arm(Preset::Default));
//! let summaries = experiment.solve()?.summaries();
//! assert!(summaries[1].mean_evaluations < summaries[0].mean_evaluations);
//! assert!(summaries[1].p.unwrap() < 0.001);
//! # Ok::<(), neatwork::Error>(())
//! ```

mod comparison;
mod output;
pub mod statistics;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

pub use comparison::{Arm, Comparison, RunResult, Summary};
use neatwork_core::Seed;
use neatwork_evolve::Workers;

use crate::{Error, Neat, Outcome, Settings};

/// The most runs in an arm.
pub const MAX_RUNS: u64 = 100_000;

/// Arms that are waiting to be run.
#[must_use = "an experiment does nothing until it is run"]
pub struct Experiment<'a> {
    arms: Vec<Arm>,
    runs: u64,
    first_seed: u64,
    threads: Option<usize>,
    progress: Box<dyn Fn(usize, usize) + Sync + 'a>,
}

impl std::fmt::Debug for Experiment<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Experiment")
            .field("arms", &self.arms)
            .field("runs", &self.runs)
            .field("first_seed", &self.first_seed)
            .finish_non_exhaustive()
    }
}

impl<'a> Experiment<'a> {
    /// An experiment that runs each arm on seeds 1 to `runs`.
    pub fn new(runs: u64) -> Self {
        Self { arms: Vec::new(), runs, first_seed: 1, threads: None, progress: Box::new(|_, _| {}) }
    }

    /// Adds an arm. The first is the one that the others are tested against.
    pub fn arm(mut self, name: impl Into<String>, mut settings: Settings) -> Self {
        settings.run.seed = None;
        self.arms.push(Arm { name: name.into(), settings, runs: Vec::new() });
        self
    }

    /// Counts the seeds from here.
    pub fn first_seed(self, first_seed: u64) -> Self {
        Self { first_seed, ..self }
    }

    /// Does this many runs at once, in place of one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Calls `progress` with the runs finished and the runs in all, as each one ends.
    pub fn on_progress(self, progress: impl Fn(usize, usize) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Runs each arm on the built-in task that its settings name.
    pub fn solve(self) -> Result<Comparison, Error> {
        self.run(|settings| Neat::from_settings(settings).threads(1).solve())
    }

    /// Calls `run` with each arm's settings under each seed. Runs go in parallel, so give each one
    /// a single thread.
    pub fn run<G, P>(
        mut self,
        run: impl Fn(Settings) -> Result<Outcome<G, P>, Error> + Sync,
    ) -> Result<Comparison, Error> {
        self.check()?;
        let workers = self.threads.map_or_else(|| Ok(Workers::all()), Workers::new)?;
        let (arms, total) = (&self.arms, self.arms.len() * self.runs as usize);
        let (finished, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let mut results: Vec<_> = (0..total).map(|_| None).collect();
        workers.for_each(results.iter_mut().enumerate(), |(job, result)| {
            if !failed.load(Relaxed) {
                let mut settings = arms[job % arms.len()].settings.clone();
                settings.run.seed = Some(Seed(self.first_seed + (job / arms.len()) as u64));
                failed
                    .fetch_or(result.insert(run(settings).map(RunResult::from)).is_err(), Relaxed);
                (self.progress)(finished.fetch_add(1, Relaxed) + 1, total);
            }
        });
        for (result, arm) in results.into_iter().zip((0..self.arms.len()).cycle()) {
            self.arms[arm].runs.extend(result.transpose()?);
        }
        Ok(Comparison { arms: self.arms, command: None })
    }

    fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_RUNS).contains(&self.runs)
            || self.first_seed.checked_add(self.runs - 1).is_none()
        {
            return Err(Error::setting(
                "runs",
                self.runs,
                format!("from 1 to {MAX_RUNS}, and not pass the largest seed"),
            ));
        }
        for (index, arm) in self.arms.iter().enumerate() {
            if self.arms[..index].iter().any(|earlier| earlier.name == arm.name) {
                return Err(Error::setting("arm", &arm.name, "a name that no other arm has"));
            }
            arm.settings.check()?;
        }
        if self.arms.is_empty() { Err(Error::setting("arms", 0, "at least 1")) } else { Ok(()) }
    }
}
