//! The run behind `neatwork.evolve`.

use std::time::{Duration, Instant};

use neatwork::{
    Error, Evolution, LocalClosure, Outcome, RunFolder,
    evolve::{self, Flow, Record},
    net::Network,
};
use neatwork_report::Report;
use pyo3::{prelude::*, types::PyDict};

use crate::{
    error::{cause, exception},
    fitness::{Fitness, InWorkers, Takes},
    network::named,
    options::{Setup, warn_of_ignored},
    results,
};

/// Progress is shown this seldom, since a generation may take only microseconds.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The Python functions that see each generation.
struct Observers<'py> {
    callback: Option<Bound<'py, PyAny>>,
    progress: Option<Bound<'py, PyAny>>,
    next_progress: Instant,
}

impl Observers<'_> {
    fn show(&mut self, py: Python<'_>, run: &Evolution, record: &Record) -> PyResult<Flow> {
        if let Some(progress) = &self.progress
            && Instant::now() >= self.next_progress
        {
            self.next_progress = Instant::now() + PROGRESS_INTERVAL;
            progress.call1((results::record(py, run, record)?, run.search().share_spent()))?;
        }
        let Some(callback) = &self.callback else { return Ok(Flow::Continue) };
        let answer = callback.call1((results::record(py, run, record)?,))?;
        Ok(if answer.extract().unwrap_or(false) { Flow::Stop } else { Flow::Continue })
    }
}

/// Runs to the end. Whatever stops a run that has begun is the cause of a `RunError`.
#[pyfunction]
pub fn run<'py>(
    options: &Bound<'py, PyDict>,
    fitness: Fitness<'py>,
    pool: Option<Bound<'py, PyAny>>,
    callback: Option<Bound<'py, PyAny>>,
    progress: Option<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = options.py();
    let Setup { neat, folder } = Setup::new(options)?;
    let mut observers = Observers { callback, progress, next_progress: Instant::now() };
    let mut raised = None;
    let neat = neat.inspect(|run, record| {
        observers.show(py, run, record).unwrap_or_else(|error| {
            raised = Some(error);
            Flow::Stop
        })
    });
    let begin = |run: &Evolution| {
        warn_of_ignored(py, run).map_err(|raised| evolve::Error::Fitness(raised.into()))
    };
    let takes_trial = fitness.takes == Takes::Trial;
    let ended = match pool {
        pool if fitness.takes == Takes::Game => neat
            .self_play_with(&|run| Ok(begin(run)?), &mut |games, results| {
                fitness.play_all(games, pool.as_ref(), results)
            }),
        Some(pool) => neat.evaluate_networks(|run| {
            begin(run)?;
            Ok(InWorkers { pool, names: run.names().clone(), takes_trial })
        }),
        None => neat.evaluate_networks(|run| {
            begin(run)?;
            let names = run.names().clone();
            let closure = LocalClosure::new(move |network: &mut Network, trial| {
                fitness.score(named(network.clone(), &names), trial)
            });
            Ok(if takes_trial { closure } else { closure.without_seeds() })
        }),
    };

    let best = ended.as_ref().map_or_else(Error::best, Some).cloned();
    let reported = folder.filter(|_| best.is_some()).map_or(Ok(()), |folder| report(&folder));
    if let Some(raised) = raised {
        return Err(run_error(py, raised, best.as_ref())?);
    }
    match (ended, reported) {
        (Ok(outcome), Ok(())) => results::outcome(py, &outcome),
        (Ok(_), Err(raised)) => Err(run_error(py, raised, best.as_ref())?),
        (Err(error), _) if matches!(error, Error::Aborted { .. } | Error::Search(_)) => {
            Err(run_error(py, cause(py, error), best.as_ref())?)
        }
        (Err(error), _) => Err(exception(error)),
    }
}

fn run_error(py: Python<'_>, cause: PyErr, best: Option<&Outcome>) -> PyResult<PyErr> {
    let best = best.map(|best| results::outcome(py, best)).transpose()?;
    let error = results::class(py, "RunError")?.call1((cause.to_string(), best))?;
    let error = PyErr::from_value(error);
    error.set_cause(py, Some(cause));
    Ok(error)
}

/// Writes the report of the run that is saved in `folder`.
pub fn report(folder: &RunFolder) -> PyResult<()> {
    Report::of_folder(folder).and_then(|report| report.save(folder.report())).map_err(exception)
}
