//! k-nearest neighbours.

use std::collections::BTreeMap;

use crate::{Classifier, Error, Label, classifier::ranked, error::check_numbers};

/// The k nearest cases by Euclidean distance vote. Of equally near ones, the earliest do.
#[derive(Clone, Debug)]
pub struct NearestNeighbours {
    k: usize,
    cases: Vec<(Vec<f32>, Label)>,
}

impl NearestNeighbours {
    /// A learner that asks `k` neighbours.
    pub fn new(k: usize) -> Result<Self, Error> {
        if k == 0 {
            Err(Error::Setting("k must be at least 1"))
        } else {
            Ok(Self { k, cases: Vec::new() })
        }
    }

    fn check(&self, features: &[f32]) -> Result<(), Error> {
        check_numbers(self.cases.first().map(|(first, _)| first.len()), features)
    }
}

impl Classifier<f32> for NearestNeighbours {
    fn learn(&mut self, features: &[f32], label: Label) -> Result<(), Error> {
        self.check(features).map(|()| self.cases.push((features.into(), label)))
    }

    fn rank(&self, features: &[f32]) -> Result<Vec<(Label, f64)>, Error> {
        self.check(features)?;
        let squared = |case: &[f32]| {
            case.iter()
                .zip(features)
                .map(|(&a, &b)| f64::from(a) - f64::from(b))
                .map(|gap| gap * gap)
                .sum::<f64>()
        };
        // Distances are never negative, so their bits sort as they do.
        let mut near: Vec<_> = self
            .cases
            .iter()
            .enumerate()
            .map(|(index, (case, label))| (squared(case).to_bits(), index, *label))
            .collect();
        if near.len() > self.k {
            near.select_nth_unstable(self.k);
        }
        let mut votes = BTreeMap::new();
        near.into_iter()
            .take(self.k)
            .for_each(|(.., label)| *votes.entry(label).or_insert(0.0) += 1.0);
        ranked(votes.into_iter().collect())
    }
}
