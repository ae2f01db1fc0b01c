//! The network that steers.

use std::path::Path;

use neatwork_core::{Section, Seed, settings};
use neatwork_math::exp;
use neatwork_mlp::{Cases, Epoch, Loss, Mlp, Scaling, Trainer, TrainingSettings, Transfer};

use crate::{Case, Contrast, Error, Frame, Move, Retina, Supervisor};

/// The note in a weights file that says its inputs are not normalised.
const RAW: (&str, &str) = ("contrast", "raw");
/// How much a view's move is corrected for each pixel that it is shifted by.
const MOVES_PER_PIXEL: f32 = 0.1;

settings! {
    /// How cases become a network's inputs and targets. Both ideas are Pomerleau's.
    pub struct ViewSettings in "views" {
        /// Targets are a bump of this deviation round the right move, so a near miss is less wrong
        /// than a far one.
        bump_width: f64 = 1.2, from 0.01, to 100;
        /// Each view is shifted sideways by up to this many pixels, with its move corrected, so the
        /// network learns to recover.
        max_shift: usize = 6, from 0, to Retina::WIDTH;
    }
}

/// The layers of a [`Pilot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// Sigmoid units: this many hidden, and one for each move.
    Hidden(usize),
    /// One softmax layer, which is logistic regression.
    Logistic,
}

/// A network from retinas to moves, with the state of its training.
#[derive(Clone, Debug, PartialEq)]
pub struct Pilot(Trainer<Mlp>);

impl Pilot {
    /// The passes over the cases that usually suffice.
    pub const EPOCHS: u64 = 80;

    /// A pilot that knows nothing.
    pub fn new(architecture: Architecture, contrast: Contrast, seed: Seed) -> Result<Self, Error> {
        let layers = match architecture {
            Architecture::Hidden(units) => {
                vec![(units, Transfer::Sigmoid), (Move::ALL.len(), Transfer::Sigmoid)]
            }
            Architecture::Logistic => vec![(Move::ALL.len(), Transfer::Softmax)],
        };
        let mut trainer =
            Trainer::new(Mlp::new(Retina::PIXELS, &layers, seed.derive(0))?, seed.derive(1));
        trainer.notes.extend((contrast == Contrast::Raw).then(|| (RAW.0.into(), RAW.1.into())));
        Ok(Self(trainer))
    }

    /// Reads a weights file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let trainer = Trainer::load(&path)?;
        match trainer.model().shape() {
            (Retina::PIXELS, 5) => Ok(Self(trainer)),
            (inputs, outputs) => Err(Error::file(
                path.as_ref(),
                format!(
                    "it has {inputs} inputs and {outputs} outputs, but steering takes 960 and 5"
                ),
            )),
        }
    }

    /// Writes a weights file, replacing any old one in a single step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.save(path)?)
    }

    /// The network.
    pub fn network(&self) -> &Mlp {
        self.0.model()
    }

    /// How it prepares its inputs.
    pub fn contrast(&self) -> Contrast {
        if self.0.notes.get(RAW.0).is_some_and(|note| note == RAW.1) {
            Contrast::Raw
        } else {
            Contrast::Normalised
        }
    }

    /// Trains for some more epochs. The `held_out` cases are scored after each, for the learning
    /// curve, and affect nothing.
    pub fn train(
        &mut self,
        cases: &[Case],
        held_out: &[Case],
        epochs: u64,
        observe: impl FnMut(&Epoch),
    ) -> Result<Vec<Epoch>, Error> {
        self.train_with(&ViewSettings::default(), cases, held_out, epochs, observe)
    }

    /// [`Pilot::train`], on other views of the cases. Logistic regression takes them as they are.
    pub fn train_with(
        &mut self,
        settings: &ViewSettings,
        cases: &[Case],
        held_out: &[Case],
        epochs: u64,
        mut observe: impl FnMut(&Epoch),
    ) -> Result<Vec<Epoch>, Error> {
        settings.check()?;
        let &ViewSettings { bump_width, max_shift } = settings;
        let is_logistic = self
            .network()
            .layers()
            .last()
            .is_some_and(|(_, transfer)| *transfer == Transfer::Softmax);
        let contrast = self.contrast();
        let row = |case: &Case, shift: isize| {
            let wanted = f32::from(case.label.value()) + MOVES_PER_PIXEL * shift as f32;
            let targets = Move::ALL.map(|other| {
                let gap = (f32::from(other.value()) - wanted) / bump_width as f32;
                if is_logistic { f32::from(other == case.label) } else { exp(-0.5 * gap * gap) }
            });
            (case.retina.shifted(shift).inputs(contrast), targets)
        };
        let held_out = Cases::from_rows(held_out.iter().map(|case| row(case, 0)))?;
        let loss = if is_logistic { Loss::CrossEntropy } else { Loss::SquaredError };
        let training = TrainingSettings {
            loss,
            // The pixels share one unit, which the contrast has chosen.
            scaling: Scaling::Off,
            epochs: 1,
            learning_rate: 3e-4,
            l2: 1e-4,
            ..TrainingSettings::default()
        };
        let mut records = Vec::new();
        for _ in 0..epochs {
            let mut rng = Seed(self.0.epochs()).rng();
            let mut shift = || {
                if is_logistic {
                    0
                } else {
                    rng.index(2 * max_shift + 1) as isize - max_shift as isize
                }
            };
            let views = Cases::from_rows(cases.iter().map(|case| row(case, shift())))?;
            records.extend(self.0.fit(
                &views,
                (!held_out.is_empty()).then_some(&held_out),
                &training,
                &mut observe,
            )?);
        }
        Ok(records)
    }

    /// The move whose output is largest.
    pub fn decide(&self, retina: &Retina) -> Result<Move, Error> {
        let outputs = self.network().predict(&retina.inputs(self.contrast()))?;
        Ok(Move::ALL
            .into_iter()
            .max_by(|&a, &b| outputs[a as usize].total_cmp(&outputs[b as usize]))
            .unwrap_or(Move::Straight))
    }
}

impl Supervisor for Pilot {
    fn advise(&mut self, frame: &Frame) -> Result<Move, Error> {
        self.decide(&frame.retina())
    }
}
