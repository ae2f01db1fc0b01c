//! The tasks on which the searches are tuned and compared.
#![allow(missing_debug_implementations, reason = "it is not published")]

mod built_in;
mod creatures;
mod figures;
mod held_out;
mod memory;
mod parallel;
mod problem;
mod script;
mod small;
mod suite;
mod units;

pub use built_in::arena;
pub use figures::{median, with_margin, with_range};
pub use held_out::held_out;
pub use memory::{held_out_memory_tasks, memory_tasks};
pub use parallel::in_parallel;
pub use problem::{Fitness, Group, Player, Problem, Seeding};
pub use script::Script;
pub use suite::suite;
pub use units::{InUnits, InputUnits, Moments};

/// Every task that the default search may be tuned on.
pub fn pool() -> Vec<Problem> {
    let parts =
        [suite(), built_in::exact(), small::problems(), built_in::control(), creatures::problems()];
    parts.into_iter().flatten().collect()
}

/// The problems that these words name: tasks, groups or `all`, less those with a `-` before them.
pub fn named(mut problems: Vec<Problem>, words: &[&str]) -> Result<Vec<Problem>, String> {
    let names = |word: &str, problem: &Problem| {
        let own = ["all", problem.name, problem.group.name()];
        own.iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    let mut bare = words.iter().map(|word| word.trim_start_matches('-'));
    if let Some(word) = bare.find(|word| !problems.iter().any(|problem| names(word, problem))) {
        let known = Vec::from_iter(problems.iter().map(|problem| problem.name)).join(", ");
        return Err(format!("no task or group {word}; the tasks are {known}"));
    }
    problems.retain(|problem| {
        let mut unwanted = words.iter().filter_map(|word| word.strip_prefix('-'));
        words.iter().any(|word| names(word, problem)) && !unwanted.any(|word| names(word, problem))
    });
    Ok(problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_problems() -> impl Iterator<Item = Problem> {
        let all =
            [pool(), held_out(), memory_tasks(), held_out_memory_tasks()].into_iter().flatten();
        all.filter(|problem| problem.group == Group::Small)
    }

    #[test]
    fn names_differ_and_fit_in_a_csv_cell() {
        let names =
            Vec::from_iter(pool().into_iter().chain(held_out()).map(|problem| problem.name));
        for (index, name) in names.iter().enumerate() {
            assert!(!names[..index].contains(name) && !name.contains(','), "{name}");
        }
    }

    #[test]
    fn each_script_is_well_above_idle_and_no_better_than_the_best() {
        for problem in small_problems() {
            let Some(score) = problem.judge_script() else { continue };
            let regret = problem.regret_of(score, None);
            assert!(regret < 0.7 && score <= problem.best, "{}: {score}", problem.name);
        }
    }

    #[test]
    fn idle_scores_are_as_stated() {
        let hoppers = pool().into_iter().filter(|problem| problem.name.starts_with("hopper"));
        for problem in small_problems().chain(hoppers) {
            let error = (problem.judge_idle() - problem.idle) / (problem.best - problem.idle);
            assert!(error.abs() < 0.02, "{}: {}", problem.name, problem.judge_idle());
        }
    }

    #[test]
    fn regret_is_held_between_0_and_1() {
        let exact = suite().remove(0);
        assert_eq!([Some(125), None].map(|spent| exact.regret_of(0.0, spent)), [0.25, 1.0]);
        assert!(exact.is_stuck(1.0) && !exact.is_stuck(0.9));
        let scored = exact.scored(-10.0, 30.0);
        let regrets = [-20.0, 0.0, 40.0, f64::NAN].map(|score| scored.regret_of(score, None));
        assert_eq!(regrets, [1.0, 0.75, 0.0, 1.0]);
        assert!(scored.is_stuck(0.6) && !scored.is_stuck(0.5));
    }
}
