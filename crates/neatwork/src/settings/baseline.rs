//! The scripted controllers, by name.
#![cfg_attr(not(feature = "all-tasks"), allow(unused_imports, clippy::match_single_binding))]

use neatwork_core::{Controller, Seed, scripted};
use neatwork_tasks::{self as tasks, Arena};
use serde::{Deserialize, Serialize};

use super::{TaskName, TaskSettings};
use crate::Error;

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
        let (arena, mut rng) = (task.arena()?, seed.rng());
        let outputs = arena.spec().outputs;
        Ok(match (self, task.name) {
            (Self::Idle, _) => (Box::new(scripted(outputs, |_, outputs| outputs.fill(0.5))), arena),
            (Self::Random, _) => (
                Box::new(scripted(outputs, move |_, outputs| {
                    outputs.fill_with(|| rng.unit() as f32)
                })),
                arena,
            ),
            #[cfg(feature = "poles")]
            (Self::Lqr, Some(TaskName::SinglePole | TaskName::DoublePole)) => {
                (Box::new(tasks::regulator()), arena)
            }
            #[cfg(feature = "maze")]
            (Self::Allen, Some(TaskName::Maze)) => (
                Box::new(tasks::Allen::complete(tasks::Chassis::Inertial, seed)),
                Box::new(tasks::Ranging::with_ring(task.maze()?)),
            ),
            #[cfg(feature = "vacuum")]
            (Self::Allen, Some(TaskName::Vacuum)) => (
                Box::new(tasks::Allen::complete(tasks::Chassis::Direct, seed)),
                Box::new(tasks::Ranging::with_ring(task.vacuum()?)),
            ),
            #[cfg(feature = "race")]
            (Self::Waypoint, Some(TaskName::Race)) => (Box::new(tasks::waypoint_driver()), arena),
            #[cfg(feature = "flock")]
            (Self::Reynolds, Some(TaskName::Flock)) => (Box::new(tasks::reynolds()), arena),
            #[cfg(feature = "soccer")]
            (Self::Scripted, Some(TaskName::Soccer)) => (Box::new(tasks::scripted_holder()), arena),
            #[cfg(feature = "tic-tac-toe")]
            (Self::Minimax, Some(TaskName::TicTacToe)) => {
                (Box::new(tasks::minimax_player()), Box::new(tasks::TicTacToe::Cells.arena()))
            }
            _ => {
                return Err(Error::setting(
                    "baseline",
                    serde_json::json!(self),
                    format!("used on {}", self.tasks()),
                ));
            }
        })
    }

    fn tasks(self) -> &'static str {
        match self {
            Self::Idle | Self::Random => "any task",
            Self::Lqr => "single-pole or double-pole",
            Self::Allen => "maze or vacuum",
            Self::Waypoint => "race",
            Self::Reynolds => "flock",
            Self::Scripted => "soccer",
            Self::Minimax => "tic-tac-toe",
        }
    }
}
