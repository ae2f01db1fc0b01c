//! `neatwork steer`

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use neatwork::{
    core::{Exhibit, Seed},
    figures::counted,
    net::Names,
};
use neatwork_baselines::{GaussianBayes, NearestNeighbours};
use neatwork_report::Report;
use neatwork_steer::*;
use serde_json::json;

use super::{remark, say};
use crate::{failure::Failure, progress::Progress};

#[derive(Subcommand)]
pub enum Steer {
    /// Record cases while Polly drives the simulated robot
    Capture(Capture),
    /// Write a network that knows nothing
    Init(Init),
    /// Train on a case file or a Donkey Car folder
    Train(Train),
    /// Drive the simulated robot on unseen roads
    Drive(Drive),
}

#[derive(Args)]
pub struct Capture {
    /// The case file; one that exists is added to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The cases to record
    #[arg(long, value_name = "N", default_value_t = 5000)]
    frames: usize,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Init {
    /// The weights file, which must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    common: Common,
}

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

#[derive(Args)]
pub struct Drive {
    /// A weights file
    network: PathBuf,
    /// Roads to try
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    trials: u64,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Shape {
    /// Hidden units
    #[arg(long, value_name = "N", default_value_t = 32)]
    hidden: usize,
    /// Leave each frame's contrast as it is
    #[arg(long)]
    no_normalise: bool,
}

#[derive(Args)]
struct Common {
    /// Fixes the roads, the starting weights and the order of the cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Model {
    Mlp,
    Knn,
    Bayes,
    Logistic,
}

impl Steer {
    pub fn execute(self) -> Result<(), Failure> {
        match self {
            Self::Capture(command) => command.execute(),
            Self::Init(command) => command.execute(),
            Self::Train(command) => command.execute(),
            Self::Drive(command) => command.execute(),
        }
    }
}

impl Common {
    fn answer(&self, object: serde_json::Value, sentence: &str) -> Result<(), Failure> {
        Ok(if self.json { say(object) } else { say(sentence) }?)
    }
}

impl Shape {
    fn contrast(&self) -> Contrast {
        if self.no_normalise { Contrast::Raw } else { Contrast::Normalised }
    }
}

impl Capture {
    fn execute(self) -> Result<(), Failure> {
        let (mut writer, mut progress) = (CaseWriter::open(&self.out)?, Progress::new());
        writer.remarks.iter().for_each(remark);
        // Adding to a file records new roads, even under the same seed.
        let before = writer.count();
        let mut robot = Simulator::for_capture(Seed(self.common.seed).derive(before as u64));
        capture(&mut robot, &mut Polly, self.frames, |case| {
            let done = writer.count() - before;
            progress.show(done as f64 / self.frames as f64, || {
                format!("{done} of {} cases", self.frames)
            });
            writer.append(&case)
        })?;
        writer.sync()?;
        drop(progress);
        let sentence = format!(
            "Added {} to {}, which has {}.",
            counted(self.frames as u64, "case"),
            self.out.display(),
            neatwork::figures::count(writer.count() as u64)
        );
        self.common.answer(json!({ "added": self.frames, "cases": writer.count() }), &sentence)
    }
}

impl Init {
    fn execute(self) -> Result<(), Failure> {
        if self.out.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(Failure::Input(format!(
                "{} exists; remove it, or choose another file",
                self.out.display()
            )));
        }
        Pilot::new(
            Architecture::Hidden(self.shape.hidden),
            self.shape.contrast(),
            Seed(self.common.seed),
        )?
        .save(&self.out)?;
        self.common.answer(
            json!({ "hidden": self.shape.hidden }),
            &format!("Wrote an untrained network to {}.", self.out.display()),
        )
    }
}

impl Train {
    fn execute(self) -> Result<(), Failure> {
        if let Some(out) = self.out.as_ref().filter(|out| {
            out.metadata().is_ok_and(|file| file.len() > 0) && Pilot::load(out).is_err()
        }) {
            return Err(Failure::Input(format!(
                "{} exists and is not a weights file; choose another",
                out.display()
            )));
        }
        let Loaded { cases, remarks, .. } = load_cases(&self.data)?;
        remarks.iter().for_each(remark);
        let (training, held_out) = hold_out(&cases, self.holdout)?;
        let (contrast, mut exhibits) = (self.shape.contrast(), Vec::new());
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
                let pilot = self.train(training, held_out, &mut exhibits)?;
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
        let sentence = match shares(&confusion).zip(shares(&straight)) {
            Some((own, straight)) => format!(
                "On the last {}: {own}. Always going straight: {straight}.",
                counted(held_out.len() as u64, "case")
            ),
            None => format!("Trained on all {}.", counted(training.len() as u64, "case")),
        };
        match (&self.out, exhibits.is_empty()) {
            (Some(out), false) => {
                exhibits.extend((!held_out.is_empty()).then(|| pictures::confusion(&confusion)));
                write_report(out, ".html", &sentence, &exhibits)?;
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
        if self.out.is_some() && self.data.is_file() {
            exhibits.push(pictures::laps(&try_roads(
                &mut pilot,
                Seed(self.common.seed),
                4,
                &mut progress,
            )?));
        }
        Ok(pilot)
    }
}

impl Drive {
    fn execute(self) -> Result<(), Failure> {
        let mut pilot = Pilot::load(&self.network)?;
        let laps =
            try_roads(&mut pilot, Seed(self.common.seed), self.trials, &mut Progress::new())?;
        let completed = laps.iter().filter(|lap| lap.completed).count();
        let offset = laps.iter().map(|lap| lap.offset).sum::<f32>() / laps.len() as f32;
        let sentence = format!(
            "Completed {completed} of {}, at a mean of {offset:.2} m from the centre line.",
            counted(self.trials, "lap")
        );
        self.common.answer(
            json!({ "completed": completed, "trials": self.trials, "offset": offset }),
            &sentence,
        )?;
        // The weights may be somewhere that cannot be written to, and the result stands regardless.
        if let Err(error) = write_report(
            &self.network,
            ".drive.html",
            &sentence,
            &[pictures::laps(&laps), pictures::weights(&pilot)],
        ) {
            remark(format_args!("No report: {error}"));
        }
        Ok(())
    }
}

fn try_roads(
    pilot: &mut Pilot,
    seed: Seed,
    trials: u64,
    progress: &mut Progress,
) -> Result<Vec<Lap>, Error> {
    let lap = |trial| {
        progress.show(trial as f64 / trials as f64, || format!("road {} of {trials}", trial + 1));
        Simulator::for_trial(seed.derive(trial)).lap(pilot)
    };
    (0..trials).map(lap).collect()
}

fn write_report(
    weights: &Path,
    ending: &str,
    sentence: &str,
    exhibits: &[Exhibit],
) -> Result<(), neatwork::Error> {
    let mut path = weights.as_os_str().to_owned();
    path.push(ending);
    Report::new(format!("Steering with {}", weights.display()))
        .sentence(sentence)
        .exhibits(exhibits, &Names::default())
        .save(&path)?;
    remark(format_args!("Report: {}", path.display()));
    Ok(())
}
