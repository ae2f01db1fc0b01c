//! The command line.

use std::{ops::Range, path::PathBuf};

use neatwork_benches::{Problem, held_out, named, pool};

use crate::{Error, searches::Search};

pub const USAGE: &str = "\
pool [OPTION...] [TASK or GROUP...]

The groups are exact, small and creature. With no task or group, it runs them all.

  --held-out        The tasks that are never tuned on, in place of the pool
  --runs N          Seeds for each task and search (5)
  --first-seed S    The first of them (1)
  --searches LIST   Any of default,classic,rival,pycma (default); pycma needs `pip install cma`
  --budget N        Evaluations, in place of each task's own
  --solved          Prints solved runs and their mean evaluations, in place of regrets
  --csv FILE        Saves each run
  --against FILE    Adds a column of regrets for each search in a saved file
  --pages FOLDER    Writes a page for each of the default's champions among the creatures
  --threads N       Runs at a time (1)";

#[derive(Default)]
pub struct Options {
    pub searches: Vec<Search>,
    pub shows_solved: bool,
    pub csv: Option<PathBuf>,
    pub against: Option<PathBuf>,
    pub pages: Option<PathBuf>,
    pub threads: u32,
    is_held_out: bool,
    runs: u32,
    first_seed: u32,
    budget: Option<u32>,
    wanted: Vec<String>,
}

impl Options {
    pub fn parse(arguments: Vec<String>) -> Result<Self, Error> {
        let searches = Search::parse("default")?;
        let mut options = Self { searches, threads: 1, runs: 5, first_seed: 1, ..Self::default() };
        let mut arguments = arguments.into_iter();
        while let Some(word) = arguments.next() {
            let mut value = || arguments.next().ok_or_else(|| format!("{word} needs a value"));
            // A seed of 0 is refused too, since pycma would take the time in its place.
            let positive = |text: String| {
                let number = text.parse().ok().filter(|&number: &u32| number > 0);
                number.ok_or_else(|| format!("{word} needs a whole number from 1, not {text}"))
            };
            match word.as_str() {
                "--held-out" => options.is_held_out = true,
                "--runs" => options.runs = positive(value()?)?,
                "--first-seed" => options.first_seed = positive(value()?)?,
                "--searches" => options.searches = Search::parse(&value()?)?,
                "--budget" => options.budget = Some(positive(value()?)?),
                "--solved" => options.shows_solved = true,
                "--csv" => options.csv = Some(value()?.into()),
                "--against" => options.against = Some(value()?.into()),
                "--pages" => options.pages = Some(value()?.into()),
                "--threads" => options.threads = positive(value()?)?,
                _ if word.starts_with('-') => return Err(format!("no option {word}").into()),
                _ => options.wanted.push(word),
            }
        }
        if options.budget.is_some() && options.against.is_some() {
            return Err("saved runs had each task's own budget: drop --budget or --against".into());
        }
        Ok(options)
    }

    pub fn seeds(&self) -> Range<u64> {
        let first = u64::from(self.first_seed);
        first..first + u64::from(self.runs)
    }

    pub fn problems(&self) -> Result<Vec<Problem>, Error> {
        let mut problems = if self.is_held_out { held_out() } else { pool() };
        if !self.wanted.is_empty() {
            problems = named(problems, &Vec::from_iter(self.wanted.iter().map(String::as_str)))?;
        }
        for problem in &mut problems {
            problem.budget = self.budget.map_or(problem.budget, u64::from);
        }
        Ok(problems)
    }
}
