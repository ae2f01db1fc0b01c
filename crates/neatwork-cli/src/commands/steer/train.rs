//! `neatwork steer train`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use neatwork::{
    core::{Exhibit, Seed},
    figures::counted,
};
use neatwork_baselines::{GaussianBayes, NearestNeighbours};
use neatwork_steer::*;
use serde_json::json;

use super::{Common, Shape, drive::try_roads, page_beside, write_report};
use crate::{commands::remark, failure::Failure, overwrite::Output, progress::Progress};

#[derive(Args)]
pub struct Train {
    /// A case file or a Donkey Car folder
    data: PathBuf,
    /// The weights file to write. Its report goes beside it, with .html added
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A weights file to continue from
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hidden", "no_normalise"])]
    from: Option<PathBuf>,
    /// The share of the cases, at their end, that is only tested on
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    holdout: f64,
    /// What learns; knn and bayes have no weights to write
    #[arg(long, value_enum, ignore_case = true, default_value = "mlp")]
    model: Model,
    /// Passes over the cases
    #[arg(long, value_name = "N", default_value_t = Pilot::EPOCHS)]
    epochs: u64,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Model {
    Mlp,
    Knn,
    Bayes,
    Logistic,
}

impl Train {
    pub fn execute(self) -> Result<(), Failure> {
        if let (Some(out), Model::Mlp | Model::Logistic) = (&self.out, self.model) {
            let (overwrite, from) = (self.common.overwrite, self.from.as_deref());
            let inputs: Vec<_> = [&self.data].into_iter().chain(&self.from).collect();
            overwrite.check(out, Output::Weights { from }, &inputs)?;
            overwrite.check(&page_beside(out, ".html"), Output::Report, &inputs)?;
        }
        let Loaded { cases, remarks, .. } = load_cases(&self.data)?;
        remarks.iter().for_each(remark);
        let (training, held_out) = hold_out(&cases, self.holdout)?;
        let (contrast, mut exhibits) = (self.shape.contrast(), Vec::new());
        let mut laps = Vec::new();
        let confusion = match self.model {
            Model::Knn => Confusion::of_classifier(
                NearestNeighbours::new(5).map_err(Error::from)?,
                contrast,
                training,
                held_out,
            )?,
            Model::Bayes => {
                Confusion::of_classifier(GaussianBayes::default(), contrast, training, held_out)?
            }
            Model::Mlp | Model::Logistic => {
                let mut pilot = self.train(training, held_out, &mut exhibits)?;
                if self.out.is_some() && self.data.is_file() {
                    laps = try_roads(&mut pilot, Seed(self.common.seed), 4, &mut Progress::new())?;
                    exhibits.push(pictures::laps(&laps));
                }
                Confusion::of(held_out, |retina| pilot.decide(retina))?
            }
        };

        let straight = Confusion::of(held_out, |_| Ok(Move::Straight))?;
        let shares = |confusion: &Confusion| {
            Some(format!(
                "{:.3} exact and {:.3} within one move",
                confusion.within(0)?,
                confusion.within(1)?
            ))
        };
        let mut sentence = match shares(&confusion).zip(shares(&straight)) {
            Some((own, straight)) => format!(
                "On the last {}: {own}. Always going straight: {straight}.",
                counted(held_out.len() as u64, "case")
            ),
            None => format!("Trained on all {}.", counted(training.len() as u64, "case")),
        };
        if !laps.is_empty() {
            let completed = laps.iter().filter(|lap| lap.completed).count();
            let all = counted(laps.len() as u64, "lap");
            sentence += &format!(" On unseen roads it completed {completed} of {all}.");
        }
        match (&self.out, exhibits.is_empty()) {
            (Some(out), false) => {
                exhibits.extend((!held_out.is_empty()).then(|| pictures::confusion(&confusion)));
                // Weights that went down a pipe have no place beside them.
                if out.is_file() {
                    write_report(&page_beside(out, ".html"), out, &sentence, &exhibits)?;
                }
            }
            (Some(_), true) => remark("This model has no weights, so nothing was written."),
            (None, false) => remark("Nothing was saved; --out FILE keeps the weights."),
            (None, true) => {}
        }
        let object = json!({
            "accuracy": confusion.within(0), "within_one": confusion.within(1), "confusion": confusion.0,
            "straight_accuracy": straight.within(0), "straight_within_one": straight.within(1),
        });
        self.common.answer(
            object,
            &if held_out.is_empty() { sentence } else { format!("{sentence}\n{confusion}") },
        )
    }

    fn train(
        &self,
        training: &[Case],
        held_out: &[Case],
        exhibits: &mut Vec<Exhibit>,
    ) -> Result<Pilot, Failure> {
        let architecture = if self.model == Model::Logistic {
            Architecture::Logistic
        } else {
            Architecture::Hidden(self.shape.hidden)
        };
        let fresh = || Pilot::new(architecture, self.shape.contrast(), Seed(self.common.seed));
        let (mut pilot, mut progress, mut done) =
            (self.from.as_ref().map_or_else(fresh, Pilot::load)?, Progress::new(), 0.0);
        let epochs = pilot.train(training, held_out, self.epochs, |epoch| {
            done += 1.0;
            progress.show(done / self.epochs as f64, || {
                format!("epoch {}, loss {:.4}", epoch.number, epoch.loss)
            });
        })?;
        self.out.iter().try_for_each(|out| pilot.save(out))?;
        exhibits.extend([
            pictures::learning_curves(&epochs),
            pictures::samples(training, pilot.contrast()),
            pictures::weights(&pilot),
        ]);
        Ok(pilot)
    }
}
