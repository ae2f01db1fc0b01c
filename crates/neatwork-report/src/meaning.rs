//! What a page's fitness and "solved" mean.

use neatwork::{
    Reward, Settings, TaskName,
    evolve::Objective,
    figures::{counted, fitness},
};

/// A few sentences, from the task's own words and the goal.
pub(crate) fn meaning(Settings { run, task, goal, .. }: &Settings) -> String {
    let definition = task.name.and_then(TaskName::definition);
    let (way, side) = match (goal.objective, definition) {
        (Objective::Maximize, Some(_)) => ("", "least"),
        (Objective::Maximize, None) => ("More fitness is better.", "least"),
        (Objective::Minimize, Some(_)) => ("Here it is minimised.", "most"),
        (Objective::Minimize, None) => ("Less fitness is better.", "most"),
    };
    let cut = task
        .max_steps
        .map(|steps| format!("Episodes end after at most {} here.", counted(steps, "step")));
    let solution = match (goal.target, definition) {
        (Some(target), _) => format!(
            "It is solved by a fitness of at {side} {}, as a mean if scores vary.",
            fitness(target)
        ),
        (None, Some(task)) if task.is_open_ended => {
            "The task is never called solved: there is only better and worse.".into()
        }
        (None, task) => task.map_or("", |task| task.solution).into(),
    };
    let own = match run.search {
        Reward::SelfPlay => {
            "Networks learn from each other. Fitness is a mean result, and each evaluation is a game."
        }
        _ => "",
    };
    let sentences =
        [definition.map_or(own, |task| task.fitness), way, &solution, &cut.unwrap_or_default()];
    Vec::from_iter(sentences.into_iter().filter(|one| !one.is_empty())).join(" ")
}
