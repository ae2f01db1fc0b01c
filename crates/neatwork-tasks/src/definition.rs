//! What a built-in task tells the rest of neatwork about itself.

use neatwork_core::{Exhibit, Seed};
use neatwork_math::Simd;

use crate::{Arena, Baseline, Contestant, Error, Rules, TaskName, TaskSettings};

/// Makes something of a task's options.
type FromOptions<T> = fn(&TaskSettings) -> Result<T, Error>;
/// Makes a scripted controller, and the arena that it plays in.
type MakeBaseline = fn(&TaskSettings, Seed) -> Result<Contestant, Error>;

/// A built-in task. [`TaskName::definition`] gives each one's.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// What its fitness measures, in a sentence or two.
    pub fitness: &'static str,
    /// What solves it, as a sentence. It is empty if nothing does, or a target in its settings.
    pub solution: &'static str,
    /// Whether it has no solution, only better and worse.
    pub is_open_ended: bool,
    /// The evaluations of a run that is given no budget, where the usual million would take long.
    pub budget: Option<u64>,
    /// Facts that any search needs, such as that networks must remember, as TOML settings.
    pub settings: &'static str,
    /// Where its paper differs from classic NEAT's, as TOML settings.
    pub classic_settings: &'static str,
    /// Its options on the command line.
    pub flags: &'static [Flag],
    pub(crate) arena: FromOptions<Box<dyn Arena>>,
    pub(crate) baselines: &'static [(Baseline, MakeBaseline)],
    /// Pictures of the task itself. Those of a network's play come from the arena.
    pub(crate) exhibits: FromOptions<Vec<Exhibit>>,
    /// Those of its options that are paths.
    pub(crate) paths: fn(&mut TaskSettings) -> Vec<&mut String>,
    /// Every number that it would read from them.
    pub(crate) numbers: FromOptions<Vec<f32>>,
}

impl Definition {
    /// A task that can be solved, and has nothing but its arena.
    pub(crate) const fn new(arena: FromOptions<Box<dyn Arena>>) -> Self {
        Self {
            fitness: "",
            solution: "",
            is_open_ended: false,
            budget: None,
            settings: "",
            classic_settings: "",
            flags: &[],
            arena,
            baselines: &[],
            exhibits: |_| Ok(Vec::new()),
            paths: |_| Vec::new(),
            numbers: |_| Ok(Vec::new()),
        }
    }
}

/// A task's option on the command line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flag {
    /// What follows the two dashes.
    pub name: &'static str,
    /// The key that it sets in the `task` section.
    pub key: &'static str,
    /// The form of its value, for the help.
    pub value_name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Sets the option from the flag's value.
    pub set: fn(&mut TaskSettings, &str) -> Result<(), Error>,
    /// The flag's value that would set the option as it is.
    pub get: fn(&TaskSettings) -> String,
}

impl TaskSettings {
    /// The task that these settings describe.
    pub fn arena(&self) -> Result<Box<dyn Arena>, Error> {
        (self.definition()?.arena)(self)
    }

    /// Pictures of the task itself, such as where a maze deceives.
    pub fn exhibits(&self) -> Result<Vec<Exhibit>, Error> {
        (self.definition()?.exhibits)(self)
    }

    /// A checksum of the numbers in the task's files, by which a resumed run or another machine
    /// knows it for the same.
    pub fn checksum(&self) -> Result<u32, Error> {
        let numbers = match self.name {
            Some(_) => (self.definition()?.numbers)(self)?,
            None => Vec::new(),
        };
        Ok(crc32fast::hash(&numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>()))
    }

    /// The rules to play by.
    pub fn rules(&self, simd: Simd) -> Rules {
        Rules { max_steps: self.max_steps.unwrap_or(u64::MAX), simd, ..Rules::default() }
    }

    /// Makes the paths among the options absolute, so that they repeat a run from any folder.
    pub fn make_paths_absolute(&mut self) {
        for definition in TaskName::ALL.iter().filter_map(|task| task.definition()) {
            for path in (definition.paths)(self) {
                if let Ok(absolute) = std::path::absolute(&path) {
                    *path = absolute.display().to_string();
                }
            }
        }
    }

    pub(crate) fn definition(&self) -> Result<&'static Definition, Error> {
        let Some(name) = self.name else {
            let allowed = "a built-in task; a run on a program's own task needs that program";
            return Err(Error::setting("task.name", "(not set)", allowed));
        };
        name.definition()
            .ok_or(Error::NotCompiled { task: name.to_string(), feature: name.feature() })
    }
}
