//! `neatwork.Network`

use std::path::PathBuf;

use neatwork::{core::files, net};
use neatwork_interop::{
    Identifier,
    neat_python::{Imported, Options},
};
use numpy::PyArray2;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyList};

use crate::{
    arrays::{Rows, by_name, read_row, read_rows},
    error::{exception, import_exception},
};

/// A network that is ready to run. It computes in single precision, and equals another if their
/// files would be equal. A copy keeps its memory; a file or a pickle does not.
#[pyclass(module = "neatwork", eq)]
#[derive(Clone)]
pub struct Network {
    pub network: net::Network,
    /// Room for one row of inputs.
    row: Vec<f32>,
    watch: Option<net::InputWatch>,
}

impl From<net::Network> for Network {
    fn from(network: net::Network) -> Self {
        Self { network, row: Vec::new(), watch: None }
    }
}

/// A candidate must read a labelled table as the champion will.
pub fn named(mut network: net::Network, names: &net::Names) -> net::Network {
    network.names.clone_from(names);
    network
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.network == other.network
    }
}

#[pymethods]
impl Network {
    /// The outputs for one row of inputs, as a list. A recurrent network remembers the call.
    fn activate<'py>(&mut self, inputs: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        read_row(&by_name(inputs, &self.network.names.inputs)?, &mut self.row)?;
        PyList::new(inputs.py(), self.network.try_activate(&self.row).map_err(exception)?)
    }

    /// `activate`, or None if an input is NaN.
    fn _activate_unless_nan<'py>(
        &mut self,
        inputs: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyList>>> {
        read_row(inputs, &mut self.row)?;
        if self.row.iter().any(|input| input.is_nan()) {
            return Ok(None);
        }
        PyList::new(inputs.py(), self.network.try_activate(&self.row).map_err(exception)?).map(Some)
    }

    /// `activate` on each row of a table in turn, as an array with a row of outputs for each.
    fn activate_rows<'py>(
        &mut self,
        rows: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let width = self.inputs();
        let Rows { count, values: inputs } =
            read_rows(&by_name(rows, &self.network.names.inputs)?, width)?;
        let values = self.network.activate_rows(&inputs);
        Rows { count, values }.into_array(rows.py(), self.outputs())
    }

    /// Clears its memory.
    fn reset(&mut self) {
        self.network.reset();
    }

    /// Keeps a record of the inputs that it is given, for `readings`. Any that the search keeps is shared.
    fn watch(&mut self) {
        self.watch = Some(self.network.watch());
    }

    /// That record, as plain data for an `Evaluation`. None until `watch` is called.
    #[getter]
    fn readings<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let plain = |watch: &net::InputWatch| {
            let text = serde_json::json!(watch.stats()).to_string();
            py.import("json")?.call_method1("loads", (text,))
        };
        self.watch.as_ref().map(plain).transpose()
    }

    /// The number of inputs.
    #[getter]
    fn inputs(&self) -> usize {
        self.network.inputs()
    }

    /// The number of outputs.
    #[getter]
    fn outputs(&self) -> usize {
        self.network.outputs()
    }

    /// Whether it has a memory.
    #[getter]
    fn recurrent(&self) -> bool {
        self.network.wiring().is_recurrent()
    }

    /// Reads a network file, as written from Python, from Rust or by the `neatwork` program.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Ok(net::Network::load(path).map_err(exception)?.into())
    }

    /// Reads what neat-python's `export_network_json` wrote. A CTRNN needs `dt`, its time step.
    #[staticmethod]
    #[pyo3(signature = (path, dt = None))]
    fn from_neat_python(path: PathBuf, dt: Option<f64>) -> PyResult<Self> {
        match (Options { dt, objective: None }).load(&path).map_err(import_exception)? {
            Imported::Network(network) => Ok((*network).into()),
            Imported::Settings(_) => Err(PyValueError::new_err(format!(
                "{} holds settings, not a network; pass it to evolve as settings=",
                path.display()
            ))),
        }
    }

    /// Writes its file. A failure leaves any earlier file there unharmed.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.network.save(path).map_err(exception)
    }

    /// Reads the text of a network file.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        Ok(net::Network::from_json(text).map_err(exception)?.into())
    }

    /// The text of its file.
    fn to_json(&self) -> String {
        self.network.to_json()
    }

    /// Its equations, in the names of its inputs and outputs.
    fn to_formula(&self) -> String {
        neatwork_interop::to_formula(&self.network)
    }

    /// Writes it in the format that the path ends in: .onnx, .rs, .c, .h, .dot, .svg, or .txt for its
    /// formula. `name` is what it is called in Rust or C.
    #[pyo3(signature = (path, name = "net"))]
    fn export(&self, path: PathBuf, name: &str) -> PyResult<()> {
        let name = Identifier::new(name).map_err(import_exception)?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match extension.to_str() {
            Some("onnx") => neatwork_interop::to_onnx(&self.network),
            Some("rs") => neatwork_interop::to_rust(&self.network, &name).into(),
            Some("c") => neatwork_interop::to_c(&self.network, &name).into(),
            Some("h") => neatwork_interop::to_c_header(&self.network, &name).into(),
            Some("txt") => self.to_formula().into(),
            Some("dot") => neatwork_report::to_dot(&self.network).map_err(exception)?.into(),
            Some("svg") => self.svg()?.into(),
            _ => {
                return Err(PyValueError::new_err(format!(
                    "{} names no format; end it in .onnx, .rs, .c, .h, .dot, .svg or .txt, or use save for JSON",
                    path.display()
                )));
            }
        };
        files::write(&path, &bytes).map_err(exception)
    }

    /// Its picture, which a notebook shows.
    #[pyo3(name = "_repr_svg_")]
    fn svg(&self) -> PyResult<String> {
        Ok(neatwork_report::network_figure(&self.network).map_err(exception)?.to_svg())
    }

    fn __repr__(&self) -> String {
        let (inputs, outputs) = (self.inputs(), self.outputs());
        let links = self.network.wiring().link_count();
        format!("<Network: inputs={inputs}, outputs={outputs}, links={links}>")
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// A pickle holds the network's file, so later releases can read it.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }
}
