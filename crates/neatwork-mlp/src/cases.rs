//! Labelled cases.

use crate::{Error, error::same_length};

/// Rows of inputs with their wanted outputs. Every number is finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    count: usize,
    /// The rows, end to end.
    pub(crate) inputs: Vec<f32>,
    pub(crate) targets: Vec<f32>,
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
        self.count = indices.len();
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
