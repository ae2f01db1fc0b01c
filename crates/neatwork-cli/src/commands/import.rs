//! `neatwork import`

use std::path::PathBuf;

use clap::Args;
use neatwork_interop::neat_python::{self, Fate, Imported};

use super::say;
use crate::{
    failure::Failure,
    overwrite::{Output, Overwrite},
};

#[derive(Args)]
pub struct Import {
    /// A neat-python settings file, or a network that it exported as JSON
    file: PathBuf,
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
        let converted = match neat_python::load(&self.file)
            .map_err(|error| Failure::Input(error.to_string()))?
        {
            Imported::Network(network) => {
                return self.write(network.to_json().as_bytes());
            }
            Imported::Settings(converted) => converted,
        };
        self.write(converted.toml.as_bytes())?;
        for fate in [Fate::Carried, Fate::Approximated, Fate::Unused] {
            say(format_args!("{fate}:"))?;
            for note in converted.notes.iter().filter(|note| note.fate == fate) {
                say(format_args!(
                    "  [{}] {}: {}",
                    note.section.escape_debug(),
                    note.key.escape_debug(),
                    note.detail
                ))?;
            }
        }
        Ok(())
    }
}
