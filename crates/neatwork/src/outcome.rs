//! How a run ended.

use std::fmt;

use neatwork_core::{Seed, Size};
use neatwork_evolve::{Record, StopReason};
use neatwork_genome::Genome;
use neatwork_net::Network;

use crate::{Findings, Pattern, Settings};

/// A run's champion and its counts. `G` and `P` are those of its [`Run`](crate::Run).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<G = Genome, P = Network> {
    /// The best network, without its dead structure. A solver outranks a fitter non-solver.
    pub champion: P,
    /// Under HyperNEAT, the pattern that makes the champion. [`Outcome::genome`] is the pattern's.
    pub pattern: Option<Pattern>,
    /// Its fitness. Under noise, the mean of its [samples](Outcome::samples).
    pub fitness: f64,
    /// The standard error of that fitness, if it is known: 0 if it was scored again and agreed.
    pub standard_error: Option<f64>,
    /// How many evaluations that had no part in choosing it stand behind its fitness. With none,
    /// the fitness is the score that chose it.
    pub samples: u64,
    /// Whether it reached the target or, if there is none, solved the task.
    pub solved: bool,
    /// The evaluations up to the first solution.
    pub solved_at: Option<u64>,
    /// Its genome, to start another run from.
    pub genome: G,
    /// Its hidden nodes and connections.
    pub size: Size,
    /// The generation that it came from, counted from 1.
    pub found_in: u64,
    /// Why the run ended.
    pub stop: StopReason,
    /// The seed that repeats the run.
    pub seed: Seed,
    /// Every call of the fitness.
    pub evaluations: u64,
    /// How many of the evaluations went to validation: detecting noise, and choosing and measuring
    /// the champion.
    pub confirmations: u64,
    /// How many of the evaluations gave NaN.
    pub failures: u64,
    /// Generations evaluated, wholly or in part.
    pub generations: u64,
    /// Actions simulated in the evaluations.
    pub steps: u64,
    /// Candidates given the task's longer test.
    pub tests: u64,
    /// The episodes of those tests, which are not evaluations.
    pub test_episodes: u64,
    /// Whether the search asked what its networks were given, and never heard. They were then run
    /// as copies: give [`Neat::input_ranges`](crate::Neat::input_ranges), or send their
    /// [readings](neatwork_core::Evaluation::with_inputs) back.
    pub saw_no_inputs: bool,
    /// The generation in which a curriculum added each stage after the first.
    pub stage_starts: Vec<u64>,
    /// What else it kept, if its evaluations have behaviours.
    pub findings: Findings<G>,
    /// Under [`Reward::Pareto`](crate::Reward::Pareto), the best trade-offs, from the best in the
    /// first objective to the worst. Nothing that the search scored dominates any of them.
    pub front: Vec<FrontMember<G, P>>,
    /// Whether the front trades a single fitness against connections.
    pub front_counts_connections: bool,
    /// The settings that repeat the run.
    pub settings: Settings,
    /// The record of the last generation.
    pub last: Record,
}

/// One of a run's best trade-offs between objectives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrontMember<G = Genome, P = Network> {
    /// Its network, without dead structure.
    pub network: P,
    /// Its objectives, as they were scored once. After a single fitness come the connections,
    /// negated unless the run minimises.
    pub objectives: Vec<f64>,
    /// Whether that score reached the target or, if there is none, solved the task.
    pub solved: bool,
    /// Its genome, to start another run from.
    pub genome: G,
    /// Its hidden nodes and connections.
    pub size: Size,
}

impl<G, P> Outcome<G, P> {
    /// The member of the [front](Outcome::front) that solves with the fewest connections.
    pub fn smallest_solver(&self) -> Option<&FrontMember<G, P>> {
        self.front.iter().filter(|one| one.solved).min_by_key(|one| one.size.connections)
    }

    /// How it ended, in a word or two. Some tasks have no solution, only better and worse.
    pub fn verdict(&self) -> &'static str {
        self.settings.verdict(self.solved)
    }

    /// How it ended and what that took, such as "solved after 357 evaluations". If the run went on
    /// past its solution, its totals follow: ", and the whole run took 4,000 evaluations".
    pub fn effort(&self) -> String {
        use crate::figures::counted;
        let spent = self.solved_at.unwrap_or(self.evaluations);
        let mut text = format!("{} after {}", self.verdict(), counted(spent, "evaluation"));
        if spent < self.evaluations {
            text +=
                &format!(", and the whole run took {}", counted(self.evaluations, "evaluation"));
        }
        if self.test_episodes > 0 {
            text += &format!(" and {}", counted(self.test_episodes, "test episode"));
        }
        text
    }

    /// Its fitness, with the standard error and the samples if it varies.
    pub fn fitness_text(&self) -> String {
        use crate::figures::{counted, fitness};
        match self.standard_error.filter(|&error| error > 0.0) {
            Some(error) => format!(
                "{} ± {} (standard error of {})",
                fitness(self.fitness),
                fitness(error),
                counted(self.samples, "fresh evaluation")
            ),
            None => fitness(self.fitness),
        }
    }
}

/// A summary, such as "solved after 357 evaluations; fitness 3.9".
impl<G, P> fmt::Display for Outcome<G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; fitness {}", self.effort(), self.fitness_text())?;
        if self.saw_no_inputs {
            f.write_str(
                ". The search saw no inputs: give input_ranges, or send readings back with the scores",
            )?;
        }
        Ok(())
    }
}
