//! Calling a Python fitness function, here or in worker processes.

use neatwork::{
    Trial,
    core::{Evaluation, InputStats},
    evolve::{Batch, Evaluator, Failure, MAX_OBJECTIVES},
    net::{self, Express},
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
    pub takes_trial: bool,
}

impl Fitness<'_> {
    /// The function may keep the network.
    pub fn score(&self, network: net::Network, trial: Trial) -> PyResult<Evaluation> {
        let py = self.function.py();
        // A function that is not written in Python would never notice Ctrl-C.
        py.check_signals()?;
        let network = Network::from(network);
        evaluation(&if self.takes_trial {
            self.function.call1((network, results::trial(py, trial)?))?
        } else {
            self.function.call1((network,))?
        })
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

/// Has `neatwork._pool.Pool` score each batch, as jobs for [`score_job`].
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
        let seconds = batch.pause().after.map(|time| time.as_secs_f64());
        let mut ends_batch = batch.end_test();
        for result in pool.call_method1("score", (jobs, seconds))?.try_iter()? {
            let evaluation = decode(result?.extract().map_err(PyErr::from)?)?;
            let is_last = ends_batch(&evaluation);
            results.push(evaluation);
            if is_last {
                break;
            }
        }
        Ok(())
    }

    fn takes_seeds(&self) -> bool {
        self.takes_trial
    }
}

/// Scores one job, in a worker.
#[pyfunction]
pub fn score_job<'py>(fitness: Fitness<'py>, job: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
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
