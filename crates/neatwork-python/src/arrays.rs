//! Numbers from any Python sequence or array.

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods,
    ndarray::Array2,
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{IntoPyDict, PyList, PyTuple},
};

/// A table of numbers, row after row.
pub struct Rows {
    pub count: usize,
    pub values: Vec<f32>,
}

/// Reads one row over `row`. The first three forms are only quicker than the last.
pub fn read_row(object: &Bound<'_, PyAny>, row: &mut Vec<f32>) -> PyResult<()> {
    row.clear();
    let mut push = |item: Bound<'_, PyAny>| item.extract().map(|value| row.push(value));
    let is_read = if let Ok(tuple) = object.cast::<PyTuple>() {
        tuple.iter().try_for_each(&mut push).is_ok()
    } else if let Ok(list) = object.cast::<PyList>() {
        list.iter().try_for_each(&mut push).is_ok()
    } else if let Ok(array) = object.cast::<PyArray1<f64>>()
        && let Ok(values) = array.to_vec()
    {
        row.extend(values.into_iter().map(|value| value as f32));
        true
    } else {
        false
    };
    if !is_read {
        let array = as_array(object)?;
        if array.ndim() != 1 {
            let shape = array.shape();
            return Err(PyValueError::new_err(format!(
                "expected one flat row of numbers, but got the shape {shape:?}; flatten it, or use activate_rows for many"
            )));
        }
        *row = array.to_vec()?;
    }
    Ok(())
}

/// Reads a table that has `width` columns.
pub fn read_rows(object: &Bound<'_, PyAny>, width: usize) -> PyResult<Rows> {
    let array = as_array(object)?;
    match *array.shape() {
        [count, columns] if columns == width => Ok(Rows { count, values: array.to_vec()? }),
        [0] => Ok(Rows { count: 0, values: Vec::new() }),
        ref shape => Err(PyValueError::new_err(format!(
            "expected rows of {width} numbers, one for each input, but got the shape {shape:?}"
        ))),
    }
}

impl Rows {
    /// An array of these rows, each of which has `width` values.
    pub fn into_array(self, py: Python<'_>, width: usize) -> PyResult<Bound<'_, PyArray2<f32>>> {
        let array = Array2::from_shape_vec((self.count, width), self.values);
        Ok(array.map_err(|error| PyValueError::new_err(error.to_string()))?.into_pyarray(py))
    }
}

/// An aligned array in row order. NumPy's looser casts would turn `None` into NaN without a word.
fn as_array<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
    let py = object.py();
    if let Ok(array) = object.cast::<PyArrayDyn<f32>>()
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.clone());
    }
    let array = numpy::get_array_module(py)?.call_method1("asarray", (object,))?;
    let rules = [("order", "C"), ("casting", "same_kind")].into_py_dict(py)?;
    match array.call_method("astype", ("float32",), Some(&rules)) {
        Ok(array) => Ok(array.cast_into()?),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => {
            Err(PyTypeError::new_err(format!(
                "expected a sequence or array of real numbers, but got {} of dtype {}",
                object.get_type().name()?,
                array.getattr("dtype")?
            )))
        }
        Err(error) => Err(error),
    }
}
