//! The searches that are compared, and one run of any of them.

use std::path::Path;

use neatwork::prelude::*;
use neatwork_benches::{Group, Player, Problem};
use neatwork_report::Report;

use crate::{Error, plain_network::Shape, pycma::Pycma, referee::Referee, rival, runs::Run};

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Ours(Preset),
    Rival,
    Pycma(Shape),
}

/// Each search with its name, and the shape that tells it from others of that name.
const SEARCHES: [(Search, &str, &str); 5] = [
    (Search::Ours(Preset::Default), "default", ""),
    (Search::Ours(Preset::Classic), "classic", ""),
    (Search::Rival, "rival", ""),
    (Search::Pycma(Shape::Linear), "pycma", "linear"),
    (Search::Pycma(Shape::Hidden), "pycma", "hidden"),
];

impl Search {
    /// The searches in a list with commas.
    pub fn parse(list: &str) -> Result<Vec<Self>, Error> {
        let words = Vec::from_iter(list.split(','));
        if let Some(word) = words.iter().find(|&word| SEARCHES.iter().all(|one| one.1 != *word)) {
            return Err(format!("no search {word}; try default, classic, rival or pycma").into());
        }
        Ok(SEARCHES.iter().filter(|one| words.contains(&one.1)).map(|one| one.0).collect())
    }
}

/// What a search came to.
pub struct Champion {
    pub score: f64,
    pub solved_at: Option<u64>,
    pub connections: usize,
    /// Whether only the task's longer test, which takes none but our networks, could judge it.
    pub is_untested: bool,
}

/// Makes one thread's runs.
pub struct Runner<'a> {
    pages: Option<&'a Path>,
    pycma: Option<Pycma>,
}

impl<'a> Runner<'a> {
    pub fn new(pages: Option<&'a Path>) -> Self {
        Self { pages, pycma: None }
    }

    pub fn run(&mut self, problem: &Problem, search: Search, seed: u64) -> Result<Run, Error> {
        let Champion { score, solved_at, connections, is_untested } = match search {
            Search::Ours(preset) => self.evolve(problem, preset, seed)?,
            Search::Rival => rival::run(Referee::new(problem, seed), seed),
            Search::Pycma(shape) => {
                let pycma = match &mut self.pycma {
                    Some(pycma) => pycma,
                    none => none.insert(Pycma::start()?),
                };
                let champion = pycma.run(Referee::new(problem, seed), shape, seed);
                champion.map_err(|error| format!("pycma failed; is cma installed? {error}"))?
            }
        };
        let regret = if is_untested { f64::NAN } else { problem.regret_of(score, solved_at) };
        let (_, name, shape) =
            SEARCHES.into_iter().find(|one| one.0 == search).expect("it is listed");
        let [task, search, shape] = [problem.name, name, shape].map(String::from);
        Ok(Run { task, search, shape, seed, score, solved_at, regret, connections })
    }

    fn evolve(&self, problem: &Problem, preset: Preset, seed: u64) -> Result<Champion, Error> {
        let outcome = problem.run(problem.settings(preset, seed))?;
        assert!(outcome.evaluations <= problem.budget, "{} passed its budget", problem.name);
        if let (Some(folder), Player::Arena(arena), Group::Creature, Preset::Default) =
            (self.pages, &problem.player, problem.group, preset)
        {
            std::fs::create_dir_all(folder)?;
            let report = Report::new(problem.name).outcome(&outcome).played_in(&**arena, &outcome);
            report.save(folder.join(format!("{}-{seed}.html", problem.name)))?;
        }
        Ok(Champion {
            score: problem.judge(&outcome.champion),
            solved_at: outcome.solved_at,
            connections: outcome.size.connections,
            is_untested: false,
        })
    }
}
