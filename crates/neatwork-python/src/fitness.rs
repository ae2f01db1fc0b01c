//! Calling a Python fitness function, here or in worker processes.

use neatwork::{
    Trial,
    core::{Evaluation, InputStats},
    evolve::{Batch, Evaluator, Failure, MAX_OBJECTIVES},
    net::{self, Express},
    self_play::{Games, Job},
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyFloat, PyTuple},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    arrays::read_row,
    network::{Network, named},
    results,
    settings::from_python,
};

/// `neatwork._types.Fitness`
#[derive(FromPyObject)]
pub struct Fitness<'py> {
    function: Bound<'py, PyAny>,
    #[pyo3(from_py_with = takes)]
    pub takes: Takes,
}

/// What a function is called with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Network,
    Trial,
    Game,
}

fn takes(name: &Bound<'_, PyAny>) -> PyResult<Takes> {
    match name.extract()? {
        "network" => Ok(Takes::Network),
        "trial" => Ok(Takes::Trial),
        "game" => Ok(Takes::Game),
        other => Err(PyValueError::new_err(format!("no function takes {other}"))),
    }
}

impl Fitness<'_> {
    /// The function may keep the network.
    pub fn score(&self, network: net::Network, trial: Trial) -> PyResult<Evaluation> {
        let py = self.function.py();
        // A function that is not written in Python would never notice Ctrl-C.
        py.check_signals()?;
        let network = Network::from(network);
        evaluation(&if self.takes == Takes::Trial {
            self.function.call1((network, results::trial(py, trial)?))?
        } else {
            self.function.call1((network,))?
        })
    }

    fn play(&self, job: Job) -> PyResult<Evaluation> {
        self.function.py().check_signals()?;
        job.play(|first, second, seed| {
            evaluation(&self.function.call1((
                Network::from(first),
                second.map(Network::from),
                seed.0,
            ))?)
        })
    }

    /// Plays a leading part of the games, in the `pool` if there is one.
    pub fn play_all(
        &self,
        games: &Games<'_>,
        pool: Option<&Bound<'_, PyAny>>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        if let Some(pool) = pool {
            let jobs = games.jobs().map(|job| encode(pool.py(), &job)).collect::<PyResult<_>>()?;
            return score_in(pool, jobs, games.batch, results);
        }
        let (is_due, mut ends_batch) = (games.batch.pause().start(), games.batch.end_test());
        for job in games.jobs() {
            results.push(self.play(job)?);
            if results.last().is_some_and(&mut ends_batch) || is_due() {
                break;
            }
        }
        Ok(())
    }
}

/// Reads what a fitness function returned.
pub fn evaluation(result: &Bound<'_, PyAny>) -> PyResult<Evaluation> {
    if let Ok(fitness) = result.cast::<PyFloat>() {
        return Ok(Evaluation::new(fitness.value()));
    }
    if let Ok(pair) = result.cast::<PyTuple>()
        && let Ok((fitness, behaviour)) = pair.extract::<(Bound<'_, PyAny>, Bound<'_, PyAny>)>()
        && behaviour.len().is_ok()
    {
        return with_behaviour(of_fitness(&fitness)?, &behaviour);
    }
    if !result.is_instance(&results::class(result.py(), "Evaluation")?)? {
        return of_fitness(result);
    }
    let steps = result.getattr("steps")?;
    let wrong = |_| PyValueError::new_err(format!("steps={steps} is not a whole number from 0"));
    let evaluation = of_fitness(&result.getattr("fitness")?)?
        .with_steps(steps.extract().map_err(wrong)?)
        .solved_if(result.getattr("solved")?.is_truthy()?);
    let evaluation = evaluation.with_inputs(readings(&result.getattr("readings")?)?);
    with_behaviour(evaluation, &result.getattr("behaviour")?)
}

fn readings(readings: &Bound<'_, PyAny>) -> PyResult<Option<InputStats>> {
    if readings.is_none() {
        return Ok(None);
    }
    from_python(readings).or_else(|_| {
        Err(PyTypeError::new_err(format!(
            "readings must be those of a watched Network, not {:.80}",
            readings.repr()?.to_string()
        )))
    })
}

/// One number, or a sequence of objectives.
fn of_fitness(fitness: &Bound<'_, PyAny>) -> PyResult<Evaluation> {
    if let Ok(fitness) = fitness.extract() {
        return Ok(Evaluation::new(fitness));
    }
    if fitness.len().is_ok_and(|count| count <= MAX_OBJECTIVES)
        && let Ok(objectives) = fitness.extract::<Vec<f64>>()
    {
        return Ok(Evaluation::of_objectives(objectives));
    }
    Err(PyTypeError::new_err(format!(
        "a fitness must be a number, a pair of number and behaviour, up to {MAX_OBJECTIVES} objectives or an Evaluation, not {:.80}",
        fitness.repr()?.to_string()
    )))
}

fn with_behaviour(evaluation: Evaluation, behaviour: &Bound<'_, PyAny>) -> PyResult<Evaluation> {
    if behaviour.is_none() {
        return Ok(evaluation);
    }
    let mut row = Vec::new();
    read_row(behaviour, &mut row).or_else(|_| {
        Err(PyTypeError::new_err(format!(
            "a behaviour must be a flat sequence of numbers, not {:.80}",
            behaviour.repr()?.to_string()
        )))
    })?;
    Ok(evaluation.with_behaviour(row))
}

/// Has a pool score each batch, as jobs for [`score_job`].
pub struct InWorkers<'py> {
    pub pool: Bound<'py, PyAny>,
    pub names: net::Names,
    pub takes_trial: bool,
}

impl<G: Express> Evaluator<G> for InWorkers<'_> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        let (pool, mut jobs) = (&self.pool, Vec::new());
        for (index, genome) in batch.genomes().iter().enumerate() {
            jobs.push(encode(
                pool.py(),
                &(named(genome.network(), &self.names), batch.trial(index)),
            )?);
        }
        score_in(pool, jobs, batch, results)
    }

    fn takes_seeds(&self) -> bool {
        self.takes_trial
    }
}

/// Has `neatwork._pool.Pool` score a job for each member of the batch.
fn score_in<G>(
    pool: &Bound<'_, PyAny>,
    jobs: Vec<Bound<'_, PyBytes>>,
    batch: &Batch<'_, G>,
    results: &mut Vec<Evaluation>,
) -> Result<(), Failure> {
    let seconds = batch.pause().after.map(|time| time.as_secs_f64());
    let mut ends_batch = batch.end_test();
    for result in pool.call_method1("score", (jobs, seconds))?.try_iter()? {
        results.push(decode(result?.extract().map_err(PyErr::from)?)?);
        if results.last().is_some_and(&mut ends_batch) {
            break;
        }
    }
    Ok(())
}

/// Scores one job, in a worker.
#[pyfunction]
pub fn score_job<'py>(fitness: Fitness<'py>, job: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    if fitness.takes == Takes::Game {
        return encode(fitness.function.py(), &fitness.play(decode(job)?)?);
    }
    let (mut network, trial): (net::Network, Trial) = decode(job)?;
    let watch = trial.is_watched.then(|| network.watch());
    let mut evaluation = fitness.score(network, trial)?;
    if !evaluation.has_inputs() {
        evaluation = evaluation.with_inputs(watch.map(|watch| watch.stats()));
    }
    encode(fitness.function.py(), &evaluation)
}

fn encode<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyBytes>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes)
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(PyBytes::new(py, &bytes))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    ciborium::from_reader(bytes).map_err(|error| PyValueError::new_err(error.to_string()))
}
