//! Numbers from any Python sequence or array.

use std::collections::{BTreeMap, BTreeSet};

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods, ndarray::Array2,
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
    let array = with_one_type(array)?;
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

/// Numbers of several types, as in a table with a column of booleans, come as an array of objects.
fn with_one_type(array: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    let Ok(objects) = array.cast::<PyArrayDyn<Py<PyAny>>>() else { return Ok(array) };
    let number = |item: PyResult<Bound<'_, PyAny>>| {
        let item = item?;
        item.extract::<f32>().or_else(|_| {
            Err(PyTypeError::new_err(format!(
                "expected a sequence or array of real numbers, but got the {} {:.80}",
                item.get_type().name()?,
                item.repr()?.to_string()
            )))
        })
    };
    let values: Vec<f32> =
        array.getattr("flat")?.try_iter()?.map(number).collect::<PyResult<_>>()?;
    Ok(values.into_pyarray(array.py()).reshape(objects.shape())?.into_any())
}

/// A pandas row or table in the order of `names`, if those are its labels.
pub fn by_name<'py>(object: &Bound<'py, PyAny>, names: &[String]) -> PyResult<Bound<'py, PyAny>> {
    let is_plain = object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyTuple>()
        || object.is_instance_of::<PyUntypedArray>();
    if names.is_empty() || is_plain || !object.hasattr("axes")? {
        return Ok(object.clone());
    }
    let labels = object.getattr("axes")?.get_item(-1)?.try_iter()?;
    let labels: Vec<String> =
        labels.map(|label| Ok(label?.to_string())).collect::<PyResult<_>>()?;
    let known = BTreeSet::from_iter(names);
    let is_in_place =
        |(at, label): (usize, &String)| names.get(at) == Some(label) || !known.contains(label);
    let places: BTreeMap<&String, usize> = labels.iter().zip(0..).collect();
    if labels.len() == names.len() && labels.iter().enumerate().all(is_in_place)
        || !names.iter().any(|name| places.contains_key(name))
    {
        return Ok(object.clone());
    }
    let place = |name: &String| {
        places.get(name).copied().ok_or_else(|| {
            PyValueError::new_err(format!(
                "the labels name some of the network's inputs, but not {name:?}; rename that column, or pass .to_numpy() to go by position"
            ))
        })
    };
    let places: Vec<usize> = names.iter().map(place).collect::<PyResult<_>>()?;
    let last_axis = object.getattr("ndim")?.extract::<i64>()? - 1;
    object.call_method1("take", (places, last_axis))
}
