//! How a run ended.

use std::fmt;

use neatwork_core::{Seed, Size};
use neatwork_evolve::{Noise, Record, Shortfall, StopReason};
use neatwork_genome::Genome;
use neatwork_net::Network;

use crate::{Findings, Pattern, Settings, self_play::Standings};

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
    /// How many more of those gave NaN, and are left out of its fitness.
    pub failed_samples: u64,
    /// What is known of noise: [`Noise::Detect`] if none was seen.
    pub noise: Noise,
    /// What it lacks, if its fitness meets the target and it has not solved the task.
    pub shortfall: Option<Shortfall>,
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
    /// first objective to the worst. Without noise, nothing that the search scored dominates any of them.
    pub front: Vec<FrontMember<G, P>>,
    /// Whether the front trades a single fitness against connections.
    pub front_counts_connections: bool,
    /// In self-play, the archive of champions, and the second player's if the sides are unlike.
    pub self_play: Option<Standings>,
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
    /// Its objectives: the means of its samples or, if it has none, the scores that chose it. After a single
    /// fitness come the connections, negated unless the run minimises.
    pub objectives: Vec<f64>,
    /// The standard error of each objective. There are none if they are not known.
    pub standard_errors: Vec<f64>,
    /// How many evaluations that had no part in choosing it stand behind its objectives.
    pub samples: u64,
    /// How many more of those gave NaN.
    pub failed_samples: u64,
    /// Whether it reached the target or, if there is none, solved the task. Under noise it must pass
    /// the test that a champion does.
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

    /// Its fitness, with what that rests on unless it is known to have no noise.
    pub fn fitness_text(&self) -> String {
        use crate::figures::{count, counted, fitness};
        let sample = if self.self_play.is_some() { "fresh game" } else { "fresh evaluation" };
        let (mut figure, samples) = (fitness(self.fitness), counted(self.samples, sample));
        let (error, basis) = match (self.samples, self.standard_error) {
            (0, _) if self.noise == Noise::Absent => return figure,
            (0, _) if self.fitness.is_nan() => (None, "no result is known yet".into()),
            (0, _) if self.self_play.is_some() => {
                (None, "from the games that chose it, which may be luck".into())
            }
            (0, _) => (None, "from the one evaluation that chose it, which may be luck".into()),
            (_, Some(error)) if error > 0.0 => {
                (Some(error), format!("standard error of {samples}"))
            }
            (_, Some(_)) => (None, format!("the same in {samples}")),
            (_, None) => (None, format!("from {samples} in one world, so its error is not known")),
        };
        figure.extend(error.map(|error| format!(" ± {}", fitness(error))));
        figure.extend(self.self_play.iter().map(|all| format!(" against {}", all.opponents())));
        match self.failed_samples {
            0 => format!("{figure} ({basis})"),
            failed => format!("{figure} ({basis}; {} more gave NaN)", count(failed)),
        }
    }

    /// Sentences on what it lacks, and on anything else that a reader should know.
    pub fn remarks(&self) -> Vec<String> {
        use crate::figures::counted;
        let lacks = self.shortfall.map(|shortfall| format!("It meets the target, but {shortfall}"));
        let failed = (self.failures > 0)
            .then(|| format!("{} in all gave NaN", counted(self.failures, "evaluation")));
        let inputs =
            "The search saw no inputs: give input_ranges, or send readings back with the scores";
        let is_unlearnt =
            self.self_play.as_ref().is_some_and(|all| all.players.iter().all(|one| one.games == 0));
        let unlearnt = is_unlearnt
            .then(|| "Nothing is learnt yet: it needs more games, or a smaller population".into());
        [lacks, failed, unlearnt, self.saw_no_inputs.then(|| inputs.into())]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// A summary, such as "solved after 357 evaluations; fitness 3.9", and any [remarks](Outcome::remarks).
impl<G, P> fmt::Display for Outcome<G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; fitness {}", self.effort(), self.fitness_text())?;
        self.remarks().iter().try_for_each(|remark| write!(f, ". {remark}"))
    }
}
