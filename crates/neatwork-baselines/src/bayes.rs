//! Naive Bayes, which takes the features to be independent within a class.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Classifier, Error, Label,
    classifier::ranked,
    error::{check_length, check_numbers},
};

/// Ranks labels by the logarithms of their weights.
fn ranked_by_log(logs: Vec<(Label, f64)>) -> Result<Vec<(Label, f64)>, Error> {
    let most = logs.iter().map(|(_, log)| *log).fold(f64::MIN, f64::max);
    ranked(logs.into_iter().map(|(label, log)| (label, libm::exp(log - most))).collect())
}

/// Means and variances, updated a case at a time by Welford's method.
#[derive(Clone, Debug, Default)]
struct Moments {
    count: f64,
    /// For each feature, its mean and its sum of squared deviations.
    features: Vec<(f64, f64)>,
}

impl Moments {
    fn add(&mut self, features: &[f32]) {
        self.count += 1.0;
        self.features.resize(features.len(), (0.0, 0.0));
        for ((mean, squares), &x) in self.features.iter_mut().zip(features) {
            let gap = f64::from(x) - *mean;
            *mean += gap / self.count;
            *squares += gap * (f64::from(x) - *mean);
        }
    }
}

/// Naive Bayes for numbers, each taken to be normal within a class.
#[derive(Clone, Debug, Default)]
pub struct GaussianBayes {
    all: Moments,
    classes: BTreeMap<Label, Moments>,
}

impl GaussianBayes {
    fn check(&self, features: &[f32]) -> Result<(), Error> {
        check_numbers((!self.classes.is_empty()).then_some(self.all.features.len()), features)
    }
}

impl Classifier<f32> for GaussianBayes {
    fn learn(&mut self, features: &[f32], label: Label) -> Result<(), Error> {
        self.check(features)?;
        self.all.add(features);
        self.classes.entry(label).or_default().add(features);
        Ok(())
    }

    fn rank(&self, features: &[f32]) -> Result<Vec<(Label, f64)>, Error> {
        self.check(features)?;
        // As in scikit-learn, a sliver of the largest variance keeps a constant feature usable.
        let floor = self
            .all
            .features
            .iter()
            .map(|(_, squares)| 1e-9 * squares / self.all.count)
            .fold(1e-200, f64::max);
        let log_weight = |class: &Moments| {
            let terms = class.features.iter().zip(features).map(|((mean, squares), &x)| {
                let (gap, variance) = (f64::from(x) - mean, squares / class.count + floor);
                libm::log(variance) + gap * gap / variance
            });
            libm::log(class.count) - 0.5 * terms.sum::<f64>()
        };
        ranked_by_log(
            self.classes.iter().map(|(&label, class)| (label, log_weight(class))).collect(),
        )
    }
}

/// Naive Bayes for categories, such as words or enums, with Laplace smoothing.
#[derive(Clone, Debug)]
pub struct CategoricalBayes<F> {
    smoothing: f64,
    /// The values that each feature has had.
    values: Vec<BTreeSet<F>>,
    /// Each class's cases, and how often each feature had each value in them.
    classes: BTreeMap<Label, (f64, Vec<BTreeMap<F, f64>>)>,
}

impl<F> CategoricalBayes<F> {
    /// A learner that adds `smoothing` to every count; Laplace's rule is 1.
    pub fn new(smoothing: f64) -> Result<Self, Error> {
        let sound = smoothing.is_normal() && smoothing > 0.0;
        sound
            .then(|| Self { smoothing, values: Vec::new(), classes: BTreeMap::new() })
            .ok_or(Error::Setting("smoothing must be above 0 and finite"))
    }

    fn check(&self, features: &[F]) -> Result<(), Error> {
        check_length((!self.classes.is_empty()).then_some(self.values.len()), features.len())
    }
}

impl<F: Ord + Clone> Classifier<F> for CategoricalBayes<F> {
    fn learn(&mut self, features: &[F], label: Label) -> Result<(), Error> {
        self.check(features)?;
        self.values.resize(features.len(), BTreeSet::new());
        let (cases, counts) = self
            .classes
            .entry(label)
            .or_insert_with(|| (0.0, vec![BTreeMap::new(); features.len()]));
        *cases += 1.0;
        for ((feature, values), counts) in features.iter().zip(&mut self.values).zip(counts) {
            values.insert(feature.clone());
            *counts.entry(feature.clone()).or_insert(0.0) += 1.0;
        }
        Ok(())
    }

    fn rank(&self, features: &[F]) -> Result<Vec<(Label, f64)>, Error> {
        self.check(features)?;
        let logs = self.classes.iter().map(|(&label, (cases, counts))| {
            let terms =
                features.iter().zip(&self.values).zip(counts).map(|((feature, values), counts)| {
                    libm::log(
                        (counts.get(feature).unwrap_or(&0.0) + self.smoothing)
                            / (cases + self.smoothing * values.len() as f64),
                    )
                });
            (label, libm::log(*cases) + terms.sum::<f64>())
        });
        ranked_by_log(logs.collect())
    }
}
