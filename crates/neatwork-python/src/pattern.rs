//! `neatwork.Pattern`

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::{error::exception, network::Network};

/// What HyperNEAT evolves: a small network that gives the weights of a substrate.
#[pyclass(module = "neatwork", eq, frozen)]
#[derive(PartialEq)]
pub struct Pattern(pub neatwork::Pattern);

#[pymethods]
impl Pattern {
    /// The network that it encodes. A `resolution` resizes the inputs' grid, and every layer like it.
    #[pyo3(signature = (resolution = None))]
    fn express(&self, resolution: Option<usize>) -> PyResult<Network> {
        Ok(match resolution {
            Some(resolution) => self.0.express_at(resolution).map_err(exception)?.into(),
            None => self.0.express().into(),
        })
    }

    /// The pattern network itself, which a run on a substrate can start from.
    #[getter]
    fn network(&self) -> Network {
        self.0.network().clone().into()
    }

    /// Reads a pattern file, such as a run's pattern.json.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        neatwork::Pattern::load(path).map(Self).map_err(exception)
    }

    /// Writes its file. A failure leaves any earlier file there unharmed.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(exception)
    }

    /// Reads the text of a pattern file.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        neatwork::Pattern::from_json(text).map(Self).map_err(exception)
    }

    /// A pickle holds the pattern's file, so later releases can read it.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.0.to_json(),)))
    }
}
