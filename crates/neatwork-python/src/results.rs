//! What a run gives back, as the dataclasses of `neatwork._types`.

use neatwork::{
    EliteMap, Evolution, Found, FrontMember, Outcome, Purpose, Trial,
    evolve::{Record, StopReason},
    self_play::{Rated, Side},
};
use pyo3::{prelude::*, sync::PyOnceLock, types::PyDict};

use crate::{network::Network, pattern::Pattern};

/// The class of that name in `neatwork._types`.
pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static TYPES: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let types = TYPES.get_or_try_init(py, || py.import("neatwork._types").map(Bound::unbind))?;
    types.bind(py).getattr(name)
}

/// Calls a class with keywords.
macro_rules! instance {
    ($py:expr, $class:literal, { $($field:ident: $value:expr,)+ }) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)+
        class($py, $class)?.call((), Some(&fields))
    }};
}

pub fn trial(py: Python<'_>, trial: Trial) -> PyResult<Bound<'_, PyAny>> {
    instance!(py, "Trial", {
        episode_seed: trial.episode_seed().0,
        seed: trial.seed.0,
        shared_seed: trial.shared_seed.0,
        stage: trial.stage,
        is_validation: trial.purpose == Purpose::Validation,
        is_watched: trial.is_watched,
    })
}

pub fn record<'py>(
    py: Python<'py>,
    run: &Evolution,
    record: &Record,
) -> PyResult<Bound<'py, PyAny>> {
    instance!(py, "Record", {
        generation: record.generation,
        evaluations: record.evaluations,
        steps: run.search().steps(),
        best: record.best,
        generation_best: record.generation_best,
        mean: record.mean,
        species: record.species.len(),
        stage: record.stage,
        champion: run.champion().map(Network::from),
    })
}

pub fn outcome<'py>(py: Python<'py>, outcome: &Outcome) -> PyResult<Bound<'py, PyAny>> {
    let (findings, standings) = (&outcome.findings, outcome.self_play.as_ref());
    instance!(py, "Outcome", {
        champion: Network::from(outcome.champion.clone()),
        pattern: outcome.pattern.clone().map(Pattern),
        fitness: outcome.fitness,
        standard_error: outcome.standard_error,
        samples: outcome.samples,
        failed_samples: outcome.failed_samples,
        solved: outcome.solved,
        solved_at: outcome.solved_at,
        stop: stop(outcome.stop),
        seed: outcome.seed.0,
        evaluations: outcome.evaluations,
        confirmations: outcome.confirmations,
        failures: outcome.failures,
        generations: outcome.generations,
        steps: outcome.steps,
        saw_no_inputs: outcome.saw_no_inputs,
        archive: found(py, &findings.archive)?,
        map: findings.map.as_ref().map(|map| elite_map(py, map)).transpose()?,
        front: front(py, &outcome.front)?,
        second_champion: standings.and_then(|all| all.second_champion.clone()).map(Network::from),
        players: players(py, standings.map_or(&[], |all| &all.players))?,
        summary: outcome.to_string(),
    })
}

fn elite_map<'py>(py: Python<'py>, map: &EliteMap) -> PyResult<Bound<'py, PyAny>> {
    instance!(py, "EliteMap", {
        elites: found(py, &map.elites)?,
        coverage: map.coverage,
        qd_score: map.qd_score,
        qd_floor: map.qd_floor,
        outside: map.outside,
    })
}

fn found<'py>(py: Python<'py>, all: &[Found]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let one = |found: &Found| {
        instance!(py, "Found", {
            network: Network::from(found.network()),
            fitness: found.fitness,
            standard_error: found.standard_error,
            samples: found.samples,
            behaviour: &found.behaviour,
        })
    };
    all.iter().map(one).collect()
}

fn front<'py>(py: Python<'py>, all: &[FrontMember]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let one = |member: &FrontMember| {
        instance!(py, "FrontMember", {
            network: Network::from(member.network.clone()),
            objectives: &member.objectives,
            standard_errors: &member.standard_errors,
            samples: member.samples,
            solved: member.solved,
        })
    };
    all.iter().map(one).collect()
}

fn players<'py>(py: Python<'py>, all: &[Rated]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let one = |player: &Rated| {
        instance!(py, "Rated", {
            network: Network::from(player.network.clone()),
            side: side(player.side),
            is_champion: player.is_champion,
            games: player.games,
            rating: player.rating,
            results: &player.results,
            against_fixed: player.against_fixed,
        })
    };
    all.iter().map(one).collect()
}

pub fn side(side: Side) -> &'static str {
    match side {
        Side::First => "first",
        Side::Second => "second",
    }
}

pub fn stop(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Solved => "solved",
        StopReason::Evaluations => "evaluations",
        StopReason::Generations => "generations",
        StopReason::Steps => "steps",
        StopReason::Requested => "requested",
        _ => "failed",
    }
}
