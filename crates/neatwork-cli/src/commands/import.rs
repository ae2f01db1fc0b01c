//! `neatwork import`

use std::path::PathBuf;

use clap::Args;
use neatwork::evolve::Objective;
use neatwork_interop::neat_python::{Fate, Imported, Options};

use super::say;
use crate::{
    failure::Failure,
    flags::one_of,
    overwrite::{Output, Overwrite},
};

#[derive(Args)]
pub struct Import {
    /// A neat-python settings file, or a network that it exported as JSON
    file: PathBuf,
    /// For a CTRNN: the time step by which each activation advances it
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    dt: Option<f64>,
    /// For settings with fitness_criterion = min, which minimises only from neat-python 2.1 on
    #[arg(long, ignore_case = true, value_parser = one_of(&[Objective::Minimize, Objective::Maximize]))]
    objective: Option<Objective>,
    /// The settings or network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Import {
    fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.overwrite.write(&self.out, Output::Import(bytes), &self.file, bytes)
    }

    pub fn execute(self) -> Result<(), Failure> {
        let options = Options { dt: self.dt, objective: self.objective };
        let imported = options.load(&self.file).map_err(|error| Failure::Input(error.to_string()));
        let converted = match imported? {
            Imported::Network(network) => return self.write(network.to_json().as_bytes()),
            Imported::Settings(converted) => converted,
        };
        self.write(converted.toml.as_bytes())?;
        for fate in [Fate::Carried, Fate::Approximated, Fate::Unused] {
            let notes = Vec::from_iter(converted.notes.iter().filter(|note| note.fate == fate));
            if !notes.is_empty() {
                say(format_args!("{fate}:"))?;
            }
            for note in notes {
                say(format_args!(
                    "  [{}] {}: {}",
                    note.section.escape_debug(),
                    note.key.escape_debug(),
                    note.detail
                ))?;
            }
        }
        for warning in &converted.warnings {
            say(format_args!("Warning: {warning}"))?;
        }
        if converted.settings.goal.objective == Objective::Minimize {
            say(
                "Warning: These settings minimise. Built-in tasks are maximised, so remove goal.objective to run one.",
            )?;
        }
        Ok(())
    }
}
