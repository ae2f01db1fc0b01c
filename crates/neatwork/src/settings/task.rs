//! The built-in tasks, by name.

use std::fmt;

use neatwork_core::settings;
use neatwork_math::Simd;
use neatwork_tasks::{Arena, HiddenPole, Rules, Xor, double_pole, single_pole};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A built-in task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TaskName {
    /// See [`Xor`].
    Xor,
    /// See [`single_pole`].
    SinglePole,
    /// See [`double_pole`].
    DoublePole,
    /// See [`HiddenPole`].
    DoublePoleHidden,
}

impl TaskName {
    /// Every task.
    pub const ALL: &[Self] =
        &[Self::Xor, Self::SinglePole, Self::DoublePole, Self::DoublePoleHidden];

    pub(super) fn needs_memory(self) -> bool {
        self == Self::DoublePoleHidden
    }
}

impl fmt::Display for TaskName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

settings! {
    /// The built-in task of a run, and the rules of any arena.
    pub struct TaskSettings in "task" {
        /// "xor", "single-pole", "double-pole" or "double-pole-hidden".
        name: Option<TaskName> = None;
        /// Ends an episode after this many actions, if the task does not end it sooner.
        max_steps: Option<u64> = None, from 1, to 1e18;
    }
}

impl TaskSettings {
    /// The task that these settings describe.
    pub fn arena(&self) -> Result<Box<dyn Arena>, Error> {
        Ok(match self.name {
            Some(TaskName::Xor) => Box::new(Xor),
            Some(TaskName::SinglePole) => Box::new(single_pole()),
            Some(TaskName::DoublePole) => Box::new(double_pole()),
            Some(TaskName::DoublePoleHidden) => Box::new(HiddenPole::new()),
            None => {
                let allowed = "a built-in task; a run on a program's own task needs that program";
                return Err(Error::setting("task.name", "(not set)", allowed));
            }
        })
    }

    /// The rules to play by.
    pub fn rules(&self, simd: Simd) -> Rules {
        Rules { max_steps: self.max_steps.unwrap_or(u64::MAX), simd }
    }
}
