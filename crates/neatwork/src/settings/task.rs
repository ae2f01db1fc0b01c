//! The built-in tasks, by name.

use std::fmt;

use neatwork_core::settings;
use neatwork_math::Simd;
use neatwork_tasks::{
    Arena, HiddenPole, Maze, Race, Rules, Track, Vacuum, Xor, double_pole, single_pole,
};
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
    /// See [`Maze`].
    Maze,
    /// See [`Vacuum`].
    Vacuum,
    /// See [`Race`].
    Race,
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
    ];

    pub(super) fn is_open_ended(self) -> bool {
        matches!(self, Self::Race)
    }

    /// The evaluations of a run that is given no budget, where the usual million would take long.
    pub(crate) fn budget(self) -> Option<u64> {
        match self {
            Self::Vacuum => Some(200_000),
            Self::Race => Some(50_000),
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
        /// "xor", "single-pole", "double-pole", "double-pole-hidden", "maze", "vacuum"
        /// or "race".
        name: Option<TaskName> = None;
        /// Ends an episode after this many actions, if the task does not end it sooner.
        max_steps: Option<u64> = None, from 1, to 1e18;
        /// For the maze: "medium", "hard" or the path of a file.
        maze: String = "medium".into();
        /// For the vacuum: the cells along each side of the room.
        grid: usize = 15, from 1, to 100;
        /// For the vacuum: rectangles in the 600 by 600 room, each as [x1, y1, x2, y2].
        furniture: Vec<[f32; 4]> = Vec::new();
        /// For the race: numbers from 1 to 8, or the paths of track or circuit files, each in quotes.
        tracks: Vec<String> = vec!["1".into()];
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
            Some(TaskName::Maze) => Box::new(self.load_maze()?.arena()),
            Some(TaskName::Vacuum) => Box::new(Vacuum::new(self.grid, &self.furniture)?.arena()),
            Some(TaskName::Race) => Box::new(Race::new(self.load_tracks()?)?.arena()),
            None => {
                let allowed = "a built-in task; a run on a program's own task needs that program";
                return Err(Error::setting("task.name", "(not set)", allowed));
            }
        })
    }

    fn load_tracks(&self) -> Result<Vec<Track>, Error> {
        let load = |name: &String| match name.parse() {
            Ok(number) => Track::built_in(number)
                .ok_or_else(|| Error::setting("task.tracks", name, "from 1 to 8, or a file")),
            Err(_) => read_file(name, Track::MAX_FILE_BYTES, Track::parse),
        };
        self.tracks.iter().map(load).collect()
    }

    fn load_maze(&self) -> Result<Maze, Error> {
        match self.maze.to_lowercase().as_str() {
            "medium" => Ok(Maze::medium()),
            "hard" => Ok(Maze::hard()),
            _ => read_file(&self.maze, Maze::MAX_FILE_BYTES, Maze::parse),
        }
    }

    /// A checksum of the numbers in the task's file, by which a resumed run knows it for the same.
    pub(crate) fn checksum(&self) -> Result<u32, Error> {
        let numbers = match self.name {
            Some(TaskName::Maze) => self.load_maze()?.numbers(),
            Some(TaskName::Race) => self.load_tracks()?.iter().flat_map(Track::numbers).collect(),
            _ => Vec::new(),
        };
        Ok(crc32fast::hash(&numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>()))
    }

    /// The rules to play by.
    pub fn rules(&self, simd: Simd) -> Rules {
        Rules { max_steps: self.max_steps.unwrap_or(u64::MAX), simd, ..Rules::default() }
    }
}

#[cfg(feature = "files")]
fn read_file<T>(
    path: &str,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T, neatwork_tasks::Error>,
) -> Result<T, Error> {
    let text = neatwork_core::files::read_text(path.as_ref(), limit)?;
    parse(&text).map_err(|error| Error::from(error).in_file(path.as_ref()))
}

#[cfg(not(feature = "files"))]
fn read_file<T>(
    path: &str,
    _: u64,
    _: impl FnOnce(&str) -> Result<T, neatwork_tasks::Error>,
) -> Result<T, Error> {
    Err(Error::setting("task", path, "built in, without the `files` feature"))
}
