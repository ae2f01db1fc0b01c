//! The scripted controllers, by name.

use neatwork_core::{Controller, scripted};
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
    /// See [`regulator`](neatwork_tasks::regulator). For the poles with velocities.
    Lqr,
    /// See [`waypoint_driver`](neatwork_tasks::waypoint_driver). For the race.
    Waypoint,
}

impl Baseline {
    /// Every baseline.
    pub const ALL: &[Self] = &[Self::Idle, Self::Lqr, Self::Waypoint];

    /// The controller for a task, if it can play that one.
    pub fn controller(self, task: &TaskSettings) -> Result<Box<dyn Controller>, Error> {
        match (self, task.name) {
            (Self::Idle, _) => {
                Ok(Box::new(scripted(task.arena()?.spec().outputs, |_, outputs| outputs.fill(0.5))))
            }
            (Self::Lqr, Some(TaskName::SinglePole | TaskName::DoublePole)) => {
                Ok(Box::new(neatwork_tasks::regulator()))
            }
            (Self::Waypoint, Some(TaskName::Race)) => {
                Ok(Box::new(neatwork_tasks::waypoint_driver()))
            }
            _ => {
                let tasks = match self {
                    Self::Idle | Self::Lqr => "single-pole or double-pole",
                    Self::Waypoint => "race",
                };
                Err(Error::setting("baseline", serde_json::json!(self), format!("used on {tasks}")))
            }
        }
    }
}
