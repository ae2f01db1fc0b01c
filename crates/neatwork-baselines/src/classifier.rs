//! What the learners have in common.

use crate::Error;

/// Names a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub usize);

/// Learns to label rows of features of type `F`.
pub trait Classifier<F> {
    /// Learns from one more case.
    fn learn(&mut self, features: &[F], label: Label) -> Result<(), Error>;

    /// Labels with their probabilities, likeliest first, and of equals the lowest.
    fn rank(&self, features: &[F]) -> Result<Vec<(Label, f64)>, Error>;

    /// The likeliest label.
    fn classify(&self, features: &[F]) -> Result<Label, Error> {
        Ok(self.rank(features)?.first().ok_or(Error::Untrained)?.0)
    }
}

/// Ranks labels, which come in their own order, by weights that are scaled to sum to 1.
pub(crate) fn ranked(mut weights: Vec<(Label, f64)>) -> Result<Vec<(Label, f64)>, Error> {
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.iter_mut().for_each(|(_, weight)| *weight /= total);
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    if weights.is_empty() { Err(Error::Untrained) } else { Ok(weights) }
}
