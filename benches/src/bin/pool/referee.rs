//! Plays the episodes of searches that are not ours, and holds them to the same rules.

use neatwork::{core::Verdict, prelude::*};
use neatwork_benches::{Group, Problem};

use crate::searches::Champion;

/// The further episodes over which a score that meets the target must hold. They are not counted.
const CONFIRMATIONS: u64 = 20;

pub struct Referee<'a> {
    pub problem: &'a Problem,
    pub spent: u64,
    own_seeds: Seed,
    solved_at: Option<u64>,
    was_promising: bool,
}

impl<'a> Referee<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let own_seeds = Seed(seed).derive(u64::MAX);
        Self { problem, spent: 0, own_seeds, solved_at: None, was_promising: false }
    }

    /// Whether the run goes on for this many more episodes.
    pub fn allows(&self, episodes: usize) -> bool {
        self.solved_at.is_none() && self.spent + episodes as u64 <= self.problem.budget
    }

    /// Scores a controller, on the episode of `shared` if the task lets searches choose.
    pub fn play(&mut self, controller: &mut dyn Controller, shared: Seed) -> f64 {
        self.spent += 1;
        let seed = self.problem.seeding.choose(shared, self.own_seeds.derive(self.spent));
        let evaluation = self.problem.play(controller, seed);
        if self.problem.group == Group::Exact && self.solved_at.is_none() {
            self.was_promising |= evaluation.verdict == Verdict::Promising;
            let is_solved = self.problem.target.map_or(evaluation.is_solved(), |target| {
                let again = |index| self.problem.play(controller, seed.derive(index));
                evaluation.fitness >= target
                    && Evaluation::mean((0..CONFIRMATIONS).map(again)).fitness >= target
            });
            self.solved_at = is_solved.then_some(self.spent);
        }
        evaluation.fitness
    }

    pub fn judge(self, champion: &mut dyn Controller, connections: usize) -> Champion {
        let (score, solved_at) = (self.problem.judge_controller(champion), self.solved_at);
        let is_untested = self.was_promising && solved_at.is_none();
        Champion { score, solved_at, connections, is_untested }
    }
}
