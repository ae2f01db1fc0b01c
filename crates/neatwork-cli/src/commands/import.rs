//! `neatwork import`

use std::path::PathBuf;

use clap::Args;
use neatwork_interop::neat_python::{self, Fate, Imported};

use super::{export::write, say};
use crate::failure::Failure;

#[derive(Args)]
pub struct Import {
    /// A neat-python settings file, or a network that it exported as JSON
    file: PathBuf,
    /// The settings or network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Import {
    pub fn execute(self) -> Result<(), Failure> {
        let converted = match neat_python::load(&self.file)
            .map_err(|error| Failure::Input(error.to_string()))?
        {
            Imported::Network(network) => {
                return write(&self.file, &self.out, network.to_json().as_bytes());
            }
            Imported::Settings(converted) => converted,
        };
        write(&self.file, &self.out, converted.toml.as_bytes())?;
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
