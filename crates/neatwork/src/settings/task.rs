//! The built-in tasks, by name. Each is compiled only with its Cargo feature.
#![cfg_attr(not(feature = "all-tasks"), allow(unused_imports, clippy::match_single_binding))]

use std::fmt;

use neatwork_core::settings;
use neatwork_math::Simd;
use neatwork_tasks::{self as tasks, Arena, Rules};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A built-in task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TaskName {
    /// Exclusive or.
    Xor,
    /// One pole on a cart.
    SinglePole,
    /// Two poles on a cart.
    DoublePole,
    /// Two poles, without velocities.
    DoublePoleHidden,
    /// A robot in a deceptive maze.
    Maze,
    /// A robot that must cover a room.
    Vacuum,
    /// Car racing.
    Race,
    /// Birds that share one network.
    Flock,
    /// Three-a-side soccer.
    Soccer,
    /// Tic-tac-toe against perfect play.
    TicTacToe,
}

impl TaskName {
    /// Every task.
    pub const ALL: &[Self] = &[
        Self::Xor,
        Self::SinglePole,
        Self::DoublePole,
        Self::DoublePoleHidden,
        Self::Maze,
        Self::Vacuum,
        Self::Race,
        Self::Flock,
        Self::Soccer,
        Self::TicTacToe,
    ];

    /// Whether it has no solution, only better and worse.
    pub(super) fn is_open_ended(self) -> bool {
        matches!(self, Self::Race | Self::Flock | Self::Soccer)
    }

    /// The evaluations of a run that is given no budget, where the usual million would take long.
    pub(crate) fn budget(self) -> Option<u64> {
        match self {
            Self::Vacuum | Self::TicTacToe => Some(200_000),
            Self::Race | Self::Flock | Self::Soccer => Some(50_000),
            _ => None,
        }
    }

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
        /// "xor", "single-pole", "double-pole", "double-pole-hidden", "maze", "vacuum", "race",
        /// "flock", "soccer" or "tic-tac-toe".
        name: Option<TaskName> = None;
        /// Ends an episode after this many actions, if the task does not end it sooner.
        max_steps: Option<u64> = None, from 1, to 1e18;
        /// For the maze: "medium", "hard" or the path of a file.
        maze: String = "medium".into();
        /// For the vacuum: the cells along each side of the room.
        grid: usize = 15, from 1, to 100;
        /// For the vacuum: rectangles in the 600 by 600 room, each as [x1, y1, x2, y2].
        furniture: Vec<[f32; 4]> = Vec::new();
        /// For the race: numbers from 1 to 8, or the paths of track or circuit files.
        tracks: Vec<String> = vec!["1".into()];
    }
}

impl TaskSettings {
    /// The task that these settings describe.
    pub fn arena(&self) -> Result<Box<dyn Arena>, Error> {
        match self.name {
            #[cfg(feature = "xor")]
            Some(TaskName::Xor) => Ok(Box::new(tasks::Xor)),
            #[cfg(feature = "poles")]
            Some(TaskName::SinglePole) => Ok(Box::new(tasks::single_pole())),
            #[cfg(feature = "poles")]
            Some(TaskName::DoublePole) => Ok(Box::new(tasks::double_pole())),
            #[cfg(feature = "poles")]
            Some(TaskName::DoublePoleHidden) => Ok(Box::new(tasks::HiddenPole::new())),
            #[cfg(feature = "maze")]
            Some(TaskName::Maze) => Ok(Box::new(self.maze()?.arena())),
            #[cfg(feature = "vacuum")]
            Some(TaskName::Vacuum) => Ok(Box::new(self.vacuum()?.arena())),
            #[cfg(feature = "race")]
            Some(TaskName::Race) => Ok(Box::new(tasks::Race::new(self.tracks()?)?.arena())),
            #[cfg(feature = "flock")]
            Some(TaskName::Flock) => Ok(Box::new(tasks::Flock::default().arena())),
            #[cfg(feature = "soccer")]
            Some(TaskName::Soccer) => Ok(Box::new(tasks::Soccer::default().arena())),
            #[cfg(feature = "tic-tac-toe")]
            Some(TaskName::TicTacToe) => Ok(Box::new(tasks::TicTacToe::default().arena())),
            other => {
                let allowed = "a built-in task whose Cargo feature is on; a run on a program's own task needs that program";
                Err(Error::setting(
                    "task.name",
                    other.map_or("(not set)".into(), |name| name.to_string()),
                    allowed,
                ))
            }
        }
    }

    /// The maze that these settings name.
    #[cfg(feature = "maze")]
    pub fn maze(&self) -> Result<tasks::Maze, Error> {
        match self.maze.to_lowercase().as_str() {
            "medium" => Ok(tasks::Maze::medium()),
            "hard" => Ok(tasks::Maze::hard()),
            _ => read_file(&self.maze, tasks::Maze::MAX_FILE_BYTES, tasks::Maze::parse),
        }
    }

    #[cfg(feature = "vacuum")]
    pub(super) fn vacuum(&self) -> Result<tasks::Vacuum, Error> {
        Ok(tasks::Vacuum::new(self.grid, &self.furniture)?)
    }

    #[cfg(feature = "race")]
    fn tracks(&self) -> Result<Vec<tasks::Track>, Error> {
        let load = |name: &String| match name.parse() {
            Ok(number) => tasks::Track::built_in(number)
                .ok_or_else(|| Error::setting("task.tracks", name, "from 1 to 8, or a file")),
            Err(_) => read_file(name, tasks::Track::MAX_FILE_BYTES, tasks::Track::parse),
        };
        self.tracks.iter().map(load).collect()
    }

    /// A checksum of the numbers in the task's files, by which a resumed run or another machine
    /// knows it for the same.
    pub fn checksum(&self) -> Result<u32, Error> {
        let numbers: Vec<f32> = match self.name {
            #[cfg(feature = "maze")]
            Some(TaskName::Maze) => self.maze()?.numbers(),
            #[cfg(feature = "race")]
            Some(TaskName::Race) => self.tracks()?.iter().flat_map(tasks::Track::numbers).collect(),
            _ => Vec::new(),
        };
        Ok(crc32fast::hash(&numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>()))
    }

    /// The rules to play by.
    pub fn rules(&self, simd: Simd) -> Rules {
        Rules { max_steps: self.max_steps.unwrap_or(u64::MAX), simd, ..Rules::default() }
    }
}

#[cfg(any(feature = "maze", feature = "race"))]
fn read_file<T>(
    path: &str,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, tasks::Error>,
) -> Result<T, Error> {
    let text = neatwork_core::files::read_text(path.as_ref(), limit)?;
    parse(&text).map_err(|error| Error::from(error).in_file(path.as_ref()))
}
