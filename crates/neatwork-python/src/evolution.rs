//! Ask and tell, behind `neatwork.Evolution`.

use neatwork::{Error, Evolution, core::Evaluation, self_play::SelfPlay};
use numpy::PyArray2;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    arrays::{Rows, by_name, read_row, read_rows},
    error::exception,
    fitness::evaluation,
    network::{Network, named},
    options::{Setup, warn_of_ignored},
    results,
    run::report,
};

/// Networks that are waiting for their fitness. Each starts with a fresh memory.
#[pyclass(module = "neatwork", frozen)]
pub struct Generation {
    /// Its networks have been moved to `networks`.
    generation: neatwork::Generation,
    shape: (usize, usize),
    input_names: Vec<String>,
    /// The networks, in the order that `tell` takes their scores.
    #[pyo3(get)]
    networks: Vec<Py<Network>>,
}

#[pymethods]
impl Generation {
    /// Steps each network on its own row of `observations`, and gives an array with a row of
    /// outputs for each. A network that is not `alive` is left alone, and its outputs are 0.
    #[pyo3(signature = (observations, alive = None))]
    fn activate<'py>(
        &self,
        observations: &Bound<'py, PyAny>,
        alive: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let (py, (inputs, outputs), count) = (observations.py(), self.shape, self.networks.len());
        let rows = read_rows(&by_name(observations, &self.input_names)?, inputs)?;
        let mut flags = vec![1.0; count];
        alive.map(|alive| read_row(alive, &mut flags)).transpose()?;
        for (name, length) in [("observations", rows.count), ("alive", flags.len())] {
            if length != count {
                return Err(PyValueError::new_err(format!(
                    "the generation has {count} networks, but {name} has {length} rows; give one for each"
                )));
            }
        }
        let mut values = vec![0.0; count * outputs];
        let rows = rows.values.chunks(inputs).zip(values.chunks_mut(outputs));
        for ((network, flag), (row, values)) in self.networks.iter().zip(flags).zip(rows) {
            if flag != 0.0 {
                values.copy_from_slice(network.try_borrow_mut(py)?.network.activate(row));
            }
        }
        Rows { count, values }.into_array(py, outputs)
    }

    /// The `Trial` of each network.
    #[getter]
    fn trials<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.generation.trials.iter().map(|&trial| results::trial(py, trial)).collect()
    }

    /// A seed for the world that they play in, new each generation.
    #[getter]
    fn seed(&self) -> u64 {
        self.generation.seed.0
    }

    /// The latest stage of a curriculum to score them on, from 0.
    #[getter]
    fn stage(&self) -> usize {
        self.generation.stage
    }

    fn __len__(&self) -> usize {
        self.networks.len()
    }
}

/// A network that is waiting for its fitness.
#[pyclass(module = "neatwork", frozen, get_all)]
pub struct Candidate {
    /// The network, with a fresh memory.
    network: Py<Network>,
    /// Its `Trial`.
    trial: Py<PyAny>,
    /// What to tell its score with. It is text, so that any queue can carry it.
    ticket: String,
}

/// A game that is waiting for its first player's result.
#[pyclass(module = "neatwork", frozen, get_all)]
pub struct Game {
    /// The player whose result is wanted, with a fresh memory.
    first: Py<Network>,
    /// The other.
    second: Py<Network>,
    /// The source of all its luck.
    seed: u64,
    /// "first" or "second", if the search wants that player's `Network.readings` from a copy.
    watched: Option<&'static str>,
    /// What to tell its result with. It is text, so that any queue can carry it.
    ticket: String,
}

/// A run, until it is closed and gives up its folder.
#[pyclass]
pub struct Search(State);

enum State {
    Scoring(Evolution),
    Playing(SelfPlay),
    Closed,
}

fn closed() -> PyErr {
    PyValueError::new_err("this evolution has been closed")
}

impl Search {
    fn run(&self) -> PyResult<&Evolution> {
        match &self.0 {
            State::Scoring(run) => Ok(run),
            State::Playing(run) => Ok(run),
            State::Closed => Err(closed()),
        }
    }

    fn scoring(&mut self) -> PyResult<&mut Evolution> {
        if let State::Scoring(run) = &mut self.0 { Ok(run) } else { Err(closed()) }
    }
}

fn report_if_stopped(run: &Evolution, is_reported: bool) -> PyResult<()> {
    run.folder().filter(|_| run.stop_reason().is_some() && !is_reported).map_or(Ok(()), report)
}

#[pymethods]
impl Search {
    #[new]
    fn new(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let run = Setup::new(options)?.neat.start().map_err(exception)?;
        warn_of_ignored(options.py(), &run)?;
        Ok(Self(State::Scoring(run)))
    }

    #[staticmethod]
    fn of_self_play(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let run = Setup::new(options)?.neat.start_self_play().map_err(exception)?;
        warn_of_ignored(options.py(), &run)?;
        Ok(Self(State::Playing(run)))
    }

    fn ask_game(&mut self, py: Python<'_>) -> PyResult<Option<Game>> {
        let State::Playing(run) = &mut self.0 else { return Err(closed()) };
        let had_stopped = run.stop_reason().is_some();
        let asked = run.ask_one();
        report_if_stopped(run, had_stopped)?;
        let Some(game) = asked else { return Ok(None) };
        Ok(Some(Game {
            first: Py::new(py, Network::from(game.first))?,
            second: Py::new(py, Network::from(game.second))?,
            seed: game.seed.0,
            watched: game.watched.map(results::side),
            ticket: game.ticket.to_string(),
        }))
    }

    fn ask(&mut self, py: Python<'_>) -> PyResult<Generation> {
        let run = self.scoring()?;
        let mut generation = run.ask();
        let networks = generation
            .networks
            .drain(..)
            .map(|one| Py::new(py, Network::from(named(one, run.names()))));
        Ok(Generation {
            networks: networks.collect::<PyResult<_>>()?,
            generation,
            shape: run.shape(),
            input_names: run.names().inputs.clone(),
        })
    }

    fn tell<'py>(
        &mut self,
        generation: &Generation,
        scores: Vec<Bound<'py, PyAny>>,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let scores: Vec<Evaluation> = scores.iter().map(evaluation).collect::<PyResult<_>>()?;
        let run = self.scoring()?;
        let record = run.tell(&generation.generation, scores).map_err(exception)?;
        report_if_stopped(run, false)?;
        results::record(py, run, &record)
    }

    fn ask_one(&mut self, py: Python<'_>) -> PyResult<Option<Candidate>> {
        let run = self.scoring()?;
        let had_stopped = run.stop_reason().is_some();
        let asked = run.ask_one();
        report_if_stopped(run, had_stopped)?;
        let Some(neatwork::Candidate { network, trial, ticket, .. }) = asked else {
            return Ok(None);
        };
        Ok(Some(Candidate {
            network: Py::new(py, Network::from(named(network, run.names())))?,
            trial: results::trial(py, trial)?.unbind(),
            ticket: ticket.to_string(),
        }))
    }

    fn tell_one(&mut self, ticket: &str, score: &Bound<'_, PyAny>) -> PyResult<()> {
        let ticket = ticket.parse().map_err(Error::from).map_err(exception)?;
        let (score, had_stopped) = (evaluation(score)?, self.run()?.stop_reason().is_some());
        let told = match &mut self.0 {
            State::Playing(run) => run.tell_one(ticket, score),
            _ => self.scoring()?.tell_one(ticket, score),
        };
        told.map_err(exception)?;
        let run = self.run()?;
        report_if_stopped(run, had_stopped && run.search().tickets_out() > 0)
    }

    fn stop_reason(&mut self) -> PyResult<Option<&'static str>> {
        Ok(self.run()?.stop_reason().map(results::stop))
    }

    fn outcome<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.run()?.outcome().map(|outcome| results::outcome(py, &outcome)).transpose()
    }

    fn save(&mut self) -> PyResult<()> {
        let saved = match &mut self.0 {
            State::Playing(run) => run.save_folder(),
            _ => self.scoring()?.save_folder(),
        };
        saved.map_err(exception)?;
        self.run()?.folder().map_or(Ok(()), report)
    }

    fn close(&mut self) {
        self.0 = State::Closed;
    }
}
