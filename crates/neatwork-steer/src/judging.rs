//! How well a model agrees with the supervisor.

use std::fmt;

use neatwork_baselines::{Classifier, Label};

use crate::{Case, Contrast, Error, Move};

/// The cases to train on, and the last `share` of them to test on. Neighbouring frames are alike,
/// so a random split would flatter any model.
pub fn hold_out(cases: &[Case], share: f64) -> Result<(&[Case], &[Case]), Error> {
    if !(0.0..1.0).contains(&share) {
        return Err(
            neatwork_core::Error::setting("holdout", share, "at least 0 and below 1").into()
        );
    }
    match cases.len() - (cases.len() as f64 * share).round() as usize {
        0 => Err(neatwork_mlp::Error::NoCases.into()),
        kept => Ok(cases.split_at(kept)),
    }
}

/// Counts of cases by the supervisor's move, and then by the model's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion(pub [[usize; 5]; 5]);

impl Confusion {
    /// Asks `decide` about each case.
    pub fn of(
        cases: &[Case],
        mut decide: impl FnMut(&crate::Retina) -> Result<Move, Error>,
    ) -> Result<Self, Error> {
        let mut confusion = Self::default();
        for case in cases {
            confusion.0[case.label as usize][decide(&case.retina)? as usize] += 1;
        }
        Ok(confusion)
    }

    /// Teaches a classic learner the `training` cases, and asks it about the `held_out` ones.
    pub fn of_classifier(
        mut learner: impl Classifier<f32>,
        contrast: Contrast,
        training: &[Case],
        held_out: &[Case],
    ) -> Result<Self, Error> {
        training.iter().try_for_each(|case| {
            learner.learn(&case.retina.inputs(contrast), Label(case.label as usize))
        })?;
        Self::of(held_out, |retina| Ok(Move::ALL[learner.classify(&retina.inputs(contrast))?.0]))
    }

    /// The share of the cases that it got within `moves` of the supervisor, if there are any.
    pub fn within(&self, moves: usize) -> Option<f64> {
        let count = |reach: usize| {
            (0..25)
                .filter(|cell: &usize| (cell / 5).abs_diff(cell % 5) <= reach)
                .map(|cell| self.0[cell / 5][cell % 5])
                .sum::<usize>()
        };
        (count(4) > 0).then(|| count(moves) as f64 / count(4) as f64)
    }
}

impl fmt::Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "supervisor \\ model")?;
        Move::ALL.iter().try_for_each(|chosen| write!(f, "{:7}", chosen.value()))?;
        self.0.iter().zip(Move::ALL).try_for_each(|(row, wanted)| {
            write!(f, "\n{:18}", wanted.value())?;
            row.iter().try_for_each(|count| write!(f, "{count:7}"))
        })
    }
}
