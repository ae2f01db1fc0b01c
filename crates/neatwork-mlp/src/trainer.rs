//! The training loop.

use std::{collections::BTreeMap, ops::Range};

use neatwork_core::{Rng, Section, Seed, Units};

use crate::{
    Cases, Error, Loss, Scaling, TrainingSettings,
    optimizer::Momentum,
    scaling::{Columns, Freedom, Rescale},
};

/// Held-out cases are scored this many at a time, which bounds the memory.
const SCORING_BATCH: usize = 256;

/// Something that gradient descent can fit to cases. One of your own is given them unscaled.
pub trait Model: Clone {
    /// Refuses cases or a loss that it cannot be trained on.
    fn check(&self, cases: &Cases, loss: Loss) -> Result<(), Error>;

    /// The numbers to adjust.
    fn parameters(&mut self) -> &mut [f32];

    /// The places among them of the weights that L2 shrinks.
    fn decaying(&self) -> Vec<Range<usize>>;

    /// The mean loss on a checked batch. If asked, it overwrites `gradient` with that loss's.
    fn evaluate(
        &self,
        batch: &Cases,
        loss: Loss,
        dropout: f64,
        rng: &mut Rng,
        gradient: Option<&mut [f32]>,
    ) -> f64;

    /// Itself, if it is one of this crate's.
    #[doc(hidden)]
    fn rescalable(&mut self) -> Option<&mut dyn Rescale> {
        None
    }
}

/// One pass over the cases. Its losses are in the units of the targets as they were given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Its number, counted from 1 over the model's whole training.
    pub number: u64,
    /// The mean loss of its steps, without the L2 term.
    pub loss: f64,
    /// The loss on the held-out cases afterwards.
    pub held_out_loss: Option<f64>,
}

/// A model with the state of its training, so that more epochs carry on where the last stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Trainer<M> {
    pub(crate) model: M,
    pub(crate) seed: Seed,
    pub(crate) epochs: u64,
    pub(crate) momentum: Option<Momentum>,
    pub(crate) columns: Option<Columns>,
    /// Whatever else should be saved with the weights, such as how inputs are prepared.
    pub notes: BTreeMap<String, String>,
}

impl<M: Model> Trainer<M> {
    /// A trainer whose shuffles and dropout come from `seed`.
    pub fn new(model: M, seed: Seed) -> Self {
        Self { model, seed, epochs: 0, momentum: None, columns: None, notes: BTreeMap::new() }
    }

    /// The model as trained so far.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The epochs that the model has had.
    pub fn epochs(&self) -> u64 {
        self.epochs
    }

    /// Trains, showing each epoch to `observe`, and returns them all. The `held_out` cases are
    /// only scored, and decide when to stop if `training.patience` is set.
    pub fn fit(
        &mut self,
        cases: &Cases,
        held_out: Option<&Cases>,
        training: &TrainingSettings,
        mut observe: impl FnMut(&Epoch),
    ) -> Result<Vec<Epoch>, Error> {
        training.check()?;
        [cases]
            .into_iter()
            .chain(held_out)
            .try_for_each(|cases| self.model.check(cases, training.loss))?;
        if training.patience.is_some() && held_out.is_none() {
            return Err(Error::Unsupported(
                "early stopping needs held-out cases; give some, or leave patience unset",
            ));
        }
        let units = self.choose_units(cases, training)?;
        let standard = units.as_ref().map(|units| cases.standard(units));
        let (mut epochs, mut best) = (Vec::new(), None::<(f64, Self)>);
        for _ in 0..training.epochs {
            let before = self.clone();
            // The model is raw between epochs, so it does not matter how they are split among calls.
            if let Some((model, units)) = self.model.rescalable().zip(units.as_ref()) {
                model.make_standard(units);
            }
            let loss = self.run_epoch(standard.as_ref().unwrap_or(cases), training);
            if let Some((model, units)) = self.model.rescalable().zip(units.as_ref()) {
                model.make_raw(units);
            }
            if !(loss.is_finite()
                && is_finite(&mut self.model)
                && self.momentum.as_ref().is_some_and(Momentum::is_finite))
            {
                return Err(Error::Diverged(std::mem::replace(self, before).epochs));
            }
            let held_out_loss =
                held_out.map(|cases| self.loss(cases, training.loss)).transpose()?;
            let epoch = Epoch { number: self.epochs, loss, held_out_loss };
            observe(&epoch);
            epochs.push(epoch);
            if let Some((loss, patience)) = held_out_loss.zip(training.patience) {
                match &best {
                    Some((least, kept))
                        if loss >= *least && self.epochs - kept.epochs >= patience =>
                    {
                        break;
                    }
                    Some((least, _)) if loss >= *least => {}
                    _ => best = Some((loss, self.clone())),
                }
            }
        }
        if let Some((_, kept)) = best {
            *self = kept;
        }
        Ok(epochs)
    }

    /// The model's mean loss on some cases, in their targets' units.
    pub fn loss(&self, cases: &Cases, loss: Loss) -> Result<f64, Error> {
        self.model.check(cases, loss)?;
        let (order, mut batch): (Vec<usize>, _) = ((0..cases.len()).collect(), Cases::default());
        let totals = order.chunks(SCORING_BATCH).map(|indices| {
            batch.gather(cases, indices);
            self.model.evaluate(&batch, loss, 0.0, &mut self.seed.rng(), None)
                * indices.len() as f64
        });
        Ok(totals.sum::<f64>() / cases.len() as f64)
    }

    /// The units to train in, unless they are raw. A model's function changes with them only if it is blank,
    /// or was when they were a bad guess.
    fn choose_units(
        &mut self,
        cases: &Cases,
        training: &TrainingSettings,
    ) -> Result<Option<Units>, Error> {
        let Some(model) = self.model.rescalable() else { return Ok(None) };
        let (mut freedoms, is_blank) = (model.freedoms(), model.is_blank());
        if training.loss == Loss::CrossEntropy {
            freedoms.fill(Freedom::Fixed);
        }
        let columns = (training.scaling == Scaling::Auto).then(|| {
            let mut columns = self.columns.clone().unwrap_or_default();
            columns.observe(cases, &freedoms);
            columns.has_shaped_start |= is_blank;
            columns
        });
        let units = columns.as_ref().and_then(Columns::units);
        let correction = self
            .columns
            .as_ref()
            .zip(columns.as_ref())
            .and_then(|(old, new)| old.corrected_by(new));
        let (guess, better) = correction.unzip();
        if let Some(units) = better.as_ref().or(units.as_ref().filter(|_| is_blank)) {
            let mut raw = self.model.clone();
            if let Some(model) = raw.rescalable() {
                guess.iter().for_each(|guess| model.make_standard(guess));
                model.make_raw(units);
            }
            if !is_finite(&mut raw) {
                return Err(Error::Unsupported(
                    "the targets are too large beside the inputs for 32-bit weights; give either in other units",
                ));
            }
            self.model = raw;
        }
        // Gradients in other units say nothing of the next.
        if units != std::mem::replace(&mut self.columns, columns).and_then(|old| old.units()) {
            self.momentum = None;
        }
        Ok(units)
    }

    fn run_epoch(&mut self, cases: &Cases, training: &TrainingSettings) -> f64 {
        let mut rng = self.seed.derive(self.epochs).rng();
        let mut order: Vec<usize> = (0..cases.len()).collect();
        rand::seq::SliceRandom::shuffle(&mut order[..], &mut rng);
        let (mut gradient, decaying) =
            (vec![0.0; self.model.parameters().len()], self.model.decaying());
        self.momentum.take_if(|momentum| !momentum.suits(training.optimizer, gradient.len()));
        let momentum =
            self.momentum.get_or_insert_with(|| Momentum::new(training.optimizer, gradient.len()));

        let (mut batch, mut total) = (Cases::default(), 0.0);
        for indices in order.chunks(training.batch) {
            batch.gather(cases, indices);
            total += self.model.evaluate(
                &batch,
                training.loss,
                training.dropout,
                &mut rng,
                Some(&mut gradient),
            ) * indices.len() as f64;
            let weights = self.model.parameters();
            for range in decaying.iter().filter(|_| training.l2 > 0.0) {
                let pairs = gradient[range.clone()].iter_mut().zip(&weights[range.clone()]);
                pairs.for_each(|(slope, weight)| *slope += training.l2 as f32 * weight);
            }
            momentum.step(weights, &gradient, training);
        }
        self.epochs = self.epochs.saturating_add(1);
        total / cases.len() as f64
    }
}

fn is_finite(model: &mut impl Model) -> bool {
    model.parameters().iter().all(|weight| weight.is_finite())
}
