//! The scripted controllers, by name.

use neatwork_core::{Controller, Seed, scripted};
use serde::{Deserialize, Serialize};

use crate::{Arena, Error, TaskName, TaskSettings};

/// A scripted controller to measure evolved ones against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Baseline {
    /// Every output is 0.5, on any task.
    Idle,
    /// Every output is drawn afresh, on any task.
    Random,
    /// The linear-quadratic regulator, for the poles with velocities.
    Lqr,
    /// Layers that avoid, wander and explore, for the maze and the vacuum.
    Allen,
    /// Steers straight at the next waypoint, for the race.
    Waypoint,
    /// The three rules of boids, for the flock.
    Reynolds,
    /// The opponents' own script, for soccer.
    Scripted,
    /// Perfect play, for tic-tac-toe.
    Minimax,
}

/// A controller, and the task as it senses it.
pub type Contestant = (Box<dyn Controller>, Box<dyn Arena>);

impl Baseline {
    /// Every baseline.
    pub const ALL: &[Self] = &[
        Self::Idle,
        Self::Random,
        Self::Lqr,
        Self::Allen,
        Self::Waypoint,
        Self::Reynolds,
        Self::Scripted,
        Self::Minimax,
    ];

    /// The baseline on a task, if it can play that one. Any randomness of its own comes from `seed`.
    pub fn on(self, task: &TaskSettings, seed: Seed) -> Result<Contestant, Error> {
        if let Some((_, make)) = task.definition()?.baselines.iter().find(|(own, _)| *own == self) {
            return make(task, seed);
        }
        let (arena, mut rng) = (task.arena()?, seed.rng());
        let outputs = arena.spec().outputs;
        let controller: Box<dyn Controller> = match self {
            Self::Idle => Box::new(scripted(outputs, |_, outputs| outputs.fill(0.5))),
            Self::Random => Box::new(scripted(outputs, move |_, outputs| {
                outputs.fill_with(|| rng.unit() as f32)
            })),
            _ => {
                let allowed = format!("used on {}", self.tasks());
                return Err(Error::setting("baseline", format!("\"{self}\""), allowed));
            }
        };
        Ok((controller, arena))
    }

    /// The tasks that list it as their own.
    fn tasks(self) -> String {
        let lists_it = |task: &&TaskName| {
            task.definition().is_some_and(|task| task.baselines.iter().any(|(own, _)| *own == self))
        };
        let names: Vec<_> =
            TaskName::ALL.iter().filter(lists_it).map(ToString::to_string).collect();
        if names.is_empty() { "its own task".into() } else { names.join(" or ") }
    }
}

impl std::fmt::Display for Baseline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
