//! The built-in tasks of the pool, which run in lanes.

use neatwork::{TaskName, prelude::*};

use crate::{InUnits, Moments, Problem};

/// The arena of a task, with its usual settings.
pub fn arena(task: TaskName) -> Box<dyn Arena> {
    Settings::new(Preset::Default, Some(task)).task.arena().expect("every task is compiled in")
}

/// In the arena of `task`, but without its settings.
pub fn problem(name: &'static str, budget: u64, task: TaskName) -> Problem {
    Problem::in_arena(name, budget, arena(task))
}

/// The same, with each input shifted and scaled at random.
fn in_other_units(name: &'static str, budget: u64, task: TaskName) -> Problem {
    let arena = arena(task);
    let units = Moments::in_arena(&*arena).scrambled(Seed(0));
    Problem::in_arena(name, budget, Box::new(InUnits(arena, units)))
}

pub fn exact() -> Vec<Problem> {
    let tasks = [
        ("xor", 3_000, TaskName::Xor),
        ("double-pole", 2_200, TaskName::DoublePole),
        ("double-pole-hidden", 11_000, TaskName::DoublePoleHidden),
    ];
    let pole = TaskName::DoublePole;
    let scrambled = in_other_units("double-pole-units", 5_000, pole).set_up_as(pole);
    let plain = tasks.map(|(name, budget, task)| problem(name, budget, task).set_up_as(task));
    plain.into_iter().chain([scrambled]).collect()
}

/// These have no target, so that each run spends its budget.
pub fn control() -> Vec<Problem> {
    let pendulum = |name, budget| problem(name, budget, TaskName::Pendulum).scored(-1236.0, -140.0);
    vec![
        problem("cart-pole", 150, TaskName::CartPole).scored(9.4, 500.0),
        in_other_units("cart-pole-units", 200, TaskName::CartPole).scored(9.4, 500.0),
        problem("acrobot", 300, TaskName::Acrobot).scored(-500.0, -75.0),
        problem("mountain-car", 400, TaskName::MountainCar).scored(0.0, 99.0),
        pendulum("pendulum-1k", 1_000),
        pendulum("pendulum-5k", 5_000),
        problem("swing-up-10k", 10_000, TaskName::SwingUp).scored(21.9, 935.0),
    ]
}
