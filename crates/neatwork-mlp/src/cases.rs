//! Labelled cases.

use std::borrow::Cow;

use neatwork_core::{Unit, Units};

use crate::{Error, error::same_length};

/// Rows of inputs with their wanted outputs. Every number is finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    count: usize,
    /// The rows, end to end.
    pub(crate) inputs: Vec<f32>,
    pub(crate) targets: Vec<f32>,
    /// In standard units, what each target was divided by. Losses are given as if it had not been.
    pub(crate) target_scales: Vec<f64>,
}

impl Cases {
    /// Cases from pairs of inputs and targets.
    pub fn from_rows(
        rows: impl IntoIterator<Item = (impl AsRef<[f32]>, impl AsRef<[f32]>)>,
    ) -> Result<Self, Error> {
        let mut cases = Self::default();
        rows.into_iter()
            .try_for_each(|(inputs, targets)| cases.push(inputs.as_ref(), targets.as_ref()))?;
        Ok(cases)
    }

    /// Adds a case, which must have the shape of the others.
    pub fn push(&mut self, inputs: &[f32], targets: &[f32]) -> Result<(), Error> {
        if self.count > 0 {
            same_length("inputs", self.shape().0, inputs.len())?;
            same_length("targets", self.shape().1, targets.len())?;
        }
        if !inputs.iter().chain(targets).all(|value| value.is_finite()) {
            return Err(Error::NotFinite(self.count));
        }
        self.inputs.extend(inputs);
        self.targets.extend(targets);
        self.count += 1;
        Ok(())
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The inputs and the targets in a case.
    pub fn shape(&self) -> (usize, usize) {
        (self.inputs.len() / self.count.max(1), self.targets.len() / self.count.max(1))
    }

    /// Each case's inputs and targets.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&[f32], &[f32])> {
        (0..self.count).map(|index| self.row(index))
    }

    /// The same cases with each input x replaced by x, x², and so on up to `degree`.
    pub fn polynomial(&self, degree: usize) -> Result<Self, Error> {
        let powers =
            |&x: &f32| std::iter::successors(Some(x), move |power| Some(power * x)).take(degree);
        Self::from_rows(
            self.rows().map(|(inputs, targets)| {
                (inputs.iter().flat_map(powers).collect::<Vec<_>>(), targets)
            }),
        )
    }

    fn row(&self, index: usize) -> (&[f32], &[f32]) {
        let (inputs, targets) = self.shape();
        (&self.inputs[index * inputs..][..inputs], &self.targets[index * targets..][..targets])
    }

    /// Becomes those of `all` that are at `indices`, keeping its buffers.
    pub(crate) fn gather(&mut self, all: &Self, indices: &[usize]) {
        self.inputs.clear();
        self.targets.clear();
        for (inputs, targets) in indices.iter().map(|&index| all.row(index)) {
            self.inputs.extend(inputs);
            self.targets.extend(targets);
        }
        self.target_scales.clone_from(&all.target_scales);
        self.count = indices.len();
    }

    /// The same cases in standard units.
    pub(crate) fn standard(&self, units: &Units) -> Self {
        let convert = |numbers: &[f32], units: &[Unit]| {
            let (centres, factors): (Vec<f64>, Vec<f64>) =
                units.iter().map(|unit| (unit.centre, 1.0 / unit.scale)).unzip();
            let mut numbers = numbers.to_vec();
            for row in numbers.chunks_mut(units.len().max(1)) {
                for ((x, centre), factor) in row.iter_mut().zip(&centres).zip(&factors) {
                    *x = ((f64::from(*x) - centre) * factor) as f32;
                }
            }
            numbers
        };
        Self {
            count: self.count,
            inputs: convert(&self.inputs, &units.inputs),
            targets: convert(&self.targets, &units.outputs),
            target_scales: units.outputs.iter().map(|unit| unit.scale).collect(),
        }
    }

    /// The same cases less a network's [centres](crate::Mlp::centres).
    pub(crate) fn centred(&self, (inputs, outputs): (&[f32], &[f32])) -> Cow<'_, Self> {
        if inputs.is_empty() {
            return Cow::Borrowed(self);
        }
        let [inputs, outputs] = [inputs, outputs].map(|centres| {
            centres.iter().map(|&centre| Unit { centre: centre.into(), scale: 1.0 }).collect()
        });
        Cow::Owned(self.standard(&Units { inputs, outputs, ..Units::default() }))
    }

    /// Refuses a target that is mostly far beyond outputs with these bounds, as one in raw units is.
    pub(crate) fn check_reach(&self, low: f32, high: f32) -> Result<(), Error> {
        let width = self.shape().1;
        for target in 0..width {
            let values = self.targets[target..].iter().step_by(width);
            let mut far = values.filter(|value| !(low - 1.0..=high + 1.0).contains(value));
            if let Some(&value) = far.nth(self.count / 2) {
                return Err(Error::OutOfReach { target, value, low, high });
            }
        }
        Ok(())
    }

    pub(crate) fn check_fit(&self, (inputs, outputs): (usize, usize)) -> Result<(), Error> {
        if self.is_empty() {
            return Err(Error::NoCases);
        }
        same_length("inputs", inputs, self.shape().0).and(same_length(
            "targets",
            outputs,
            self.shape().1,
        ))
    }
}
