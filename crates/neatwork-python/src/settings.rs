//! The `settings` keyword: a dictionary, a TOML file or a neat-python file.

use std::{ffi::CString, path::PathBuf};

use neatwork::{SettingsFile, evolve::Objective};
use neatwork_interop::neat_python::{Imported, Options, Problem};
use pyo3::{
    exceptions::{PyUserWarning, PyValueError},
    prelude::*,
    types::PyDict,
};
use serde::de::DeserializeOwned;

use crate::error::{exception, import_exception};

/// The settings, and what a neat-python file says of its fitness function.
pub fn read(
    source: &Bound<'_, PyAny>,
    objective: Option<Objective>,
) -> PyResult<(SettingsFile, Problem)> {
    let py = source.py();
    if source.is_instance_of::<PyDict>() {
        return Ok((
            SettingsFile::from_table(from_python(source)?).map_err(exception)?,
            Problem::default(),
        ));
    }
    let path: PathBuf = source.extract()?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Ok((SettingsFile::load(path).map_err(exception)?, Problem::default()));
    }
    match (Options { dt: None, objective }).load(&path).map_err(import_exception)? {
        Imported::Settings(converted) => {
            for warning in &converted.warnings {
                warn(py, &format!("{}: {warning}", path.display()))?;
            }
            Ok((SettingsFile::parse(&converted.toml).map_err(exception)?, converted.problem))
        }
        Imported::Network(_) => Err(PyValueError::new_err(format!(
            "{} holds a network, not settings; read it with Network.from_neat_python",
            path.display()
        ))),
    }
}

/// Dictionaries, lists, arrays and numbers, as a settings file would give them.
pub fn from_python<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = value.py().import("neatwork._options")?.call_method1("to_json", (value,))?;
    serde_json::from_str(text.extract()?).map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 2)
}
