//! The deceptive mazes of Lehman and Stanley (2011).

mod deception;
mod file;
mod task;

pub use task::Maze;

use crate::{
    Allen, Baseline, Chassis, Definition, Error, Flag, Ranging, TaskSettings, text::read_file,
};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is 300 less the robot's final distance from the goal.",
    solution: "It is solved by coming within 5 of the goal.",
    // Lehman and Stanley's. Gaps in the paper are filled from Lehman's C++.
    classic_settings: "
        run.strategy = 'steady'
        run.population = 250
        compatibility.weight = 3.0
        compatibility.normaliser = 'one'
        novelty.admission = 'adaptive'
        novelty.admission_threshold = 6.0
        [breeding]
        threshold = 4.0
        target_species = 16
        survival = 0.4
        mutation_only = 0.3
        [genome]
        recurrent = true
        start = 'funnel'
        start_hidden = 1
        mutate_weights = 0.6
        toggle_link = 0.1
        enable_link = 0.05
        add_link = 0.1
        add_node = 0.005
        weight_step = 0.8
        weight_cap = 3.0",
    flags: &[Flag {
        name: "maze",
        key: "maze",
        value_name: "medium|hard|FILE",
        help: "a built-in maze, or a file",
        set: |task, given| {
            task.maze = if built_in(given).is_some() { given.to_lowercase() } else { given.into() };
            Ok(())
        },
        get: |task| task.maze.clone(),
    }],
    baselines: &[(Baseline::Allen, |task, seed| {
        Ok((Box::new(Allen::complete(Chassis::Inertial, seed)), Box::new(task.maze()?.with_ring())))
    })],
    exhibits: |task| Ok(deception::exhibits(&task.maze()?)),
    paths: |task| if built_in(&task.maze).is_some() { Vec::new() } else { vec![&mut task.maze] },
    numbers: |task| Ok(task.maze()?.numbers()),
    ..Definition::new(|task| Ok(Box::new(task.maze()?.arena())))
};

fn built_in(name: &str) -> Option<Maze> {
    match name.to_lowercase().as_str() {
        "medium" => Some(Maze::medium()),
        "hard" => Some(Maze::hard()),
        _ => None,
    }
}

impl TaskSettings {
    /// The maze that these settings name.
    pub fn maze(&self) -> Result<Maze, Error> {
        match built_in(&self.maze) {
            Some(maze) => Ok(maze),
            None => read_file(&self.maze, Maze::MAX_FILE_BYTES, Maze::parse),
        }
    }
}
