//! From a network's outputs to a point in a box. NumPy would take longer over this than a small
//! environment takes over its step.

use numpy::PyArray1;
use pyo3::{exceptions::PyValueError, prelude::*};

/// For each output: what is added to it, what it is multiplied by, and its lowest and highest action.
#[pyclass(module = "neatwork._native", frozen)]
pub struct Bounds {
    axes: Vec<[f64; 4]>,
    reflects: bool,
    rounds: bool,
}

#[pymethods]
impl Bounds {
    #[new]
    #[pyo3(signature = (axes, *, reflects, rounds))]
    fn new(axes: Vec<[f64; 4]>, reflects: bool, rounds: bool) -> Self {
        Self { axes, reflects, rounds }
    }

    /// The point for these outputs, which is within the bounds even if they are NaN.
    fn place<'py>(
        &self,
        py: Python<'py>,
        outputs: Vec<f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        if outputs.len() != self.axes.len() {
            let (expected, actual) = (self.axes.len(), outputs.len());
            return Err(PyValueError::new_err(format!(
                "expected {expected} outputs, not {actual}"
            )));
        }
        let mut point = outputs;
        for (x, &[centre, reach, low, high]) in point.iter_mut().zip(&self.axes) {
            *x = centre + reach * *x;
            // Beyond a bound every output would be the same action, and a search could not find its way back.
            if self.reflects && *x < low {
                *x = 2.0 * low - *x;
            }
            if self.reflects && *x > high {
                *x = 2.0 * high - *x;
            }
            *x = if self.rounds { x.round_ties_even() } else { *x }.min(high).max(low);
        }
        Ok(PyArray1::from_slice(py, &point))
    }
}
