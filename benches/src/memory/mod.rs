//! Tasks that need a long memory, or learning within an episode.

mod held_out;
pub mod t_maze;
mod tuning;

use neatwork::prelude::Controller;

use crate::Problem;

fn with_memory(problems: Vec<Problem>) -> impl Iterator<Item = Problem> {
    problems.into_iter().filter(|problem| problem.settings(Default::default(), 0).genome.recurrent)
}

/// Every task with a memory that growth may be tuned on.
pub fn memory_tasks() -> Vec<Problem> {
    with_memory(crate::pool()).chain(t_maze::longer()).chain(tuning::problems()).collect()
}

/// Those that it is never tuned on.
pub fn held_out_memory_tasks() -> Vec<Problem> {
    with_memory(crate::held_out()).chain(held_out::problems()).collect()
}

fn sign(is_positive: bool) -> f32 {
    if is_positive { 1.0 } else { -1.0 }
}

fn says_yes(net: &mut dyn Controller, inputs: &[f32]) -> bool {
    net.activate(inputs)[0] > 0.5
}

/// The share of so many trials that succeed.
fn share(trials: usize, succeeds: impl FnMut(&usize) -> bool) -> f64 {
    (0..trials).filter(succeeds).count() as f64 / trials as f64
}
