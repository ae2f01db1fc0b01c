//! Errors as Python exceptions.

use std::io;

use neatwork::{Error, core, evolve, net};
use pyo3::{exceptions::PyValueError, prelude::*};

/// An `OSError` of the right kind if a file is at fault, and otherwise a `ValueError`.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let kind = match error.cause() {
        Error::Core(error) | Error::Network(net::Error::Core(error)) => io_kind(error),
        Error::FolderTaken(_) => Some(io::ErrorKind::AlreadyExists),
        Error::FolderBusy(_) => Some(io::ErrorKind::WouldBlock),
        Error::Search(evolve::Error::NoSteps) => {
            let message = "max_total_steps is set, but no score reported its steps; return neatwork.Evaluation(fitness, steps=steps)";
            return PyValueError::new_err(message);
        }
        _ => None,
    };
    match kind {
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None => PyValueError::new_err(error.to_string()),
    }
}

/// [`exception`] for an import, whose advice names Python's keywords.
pub fn import_exception(error: neatwork_interop::Error) -> PyErr {
    use neatwork_interop::Error::{Core, InFile, NoObjective, NoTimeStep};
    let cure = match error {
        Core(error) => return exception(error),
        InFile { ref error, .. } if matches!(**error, NoObjective { .. }) => {
            "pass minimize=True or minimize=False"
        }
        InFile { ref error, .. } if matches!(**error, NoTimeStep) => {
            "pass dt=, as the time_step that you gave to advance"
        }
        error => return PyValueError::new_err(error.to_string()),
    };
    let message = error.to_string();
    let fault = message.rsplit_once("; pass ").map_or(&*message, |(fault, _)| fault);
    PyValueError::new_err(format!("{fault}; {cure}"))
}

/// What the fitness function raised, or else the error as an exception.
pub fn cause(py: Python<'_>, error: Error) -> PyErr {
    match error.cause() {
        Error::Search(evolve::Error::Fitness(failure)) => {
            failure.downcast_ref::<PyErr>().map(|raised| raised.clone_ref(py))
        }
        _ => None,
    }
    .unwrap_or_else(|| exception(error))
}

fn io_kind(error: &core::Error) -> Option<io::ErrorKind> {
    match error {
        core::Error::Read { cause, .. } | core::Error::Write { cause, .. } => Some(cause.kind()),
        _ => None,
    }
}
