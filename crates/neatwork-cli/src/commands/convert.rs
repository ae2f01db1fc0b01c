//! `neatwork import` and `neatwork export`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use neatwork::{Error, core::files, net::Network};
use neatwork_interop::{
    Identifier,
    neat_python::{self, Fate, Imported},
};

use super::{remark, say};
use crate::failure::Failure;

#[derive(Args)]
pub struct Import {
    /// A neat-python settings file, or a network that it exported as JSON
    file: PathBuf,
    /// The settings or network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Args)]
pub struct Export {
    /// A network file
    network: PathBuf,
    /// The format
    #[arg(long, ignore_case = true)]
    to: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What the network is called in Rust or C
    #[arg(long, default_value = "net", value_parser = Identifier::new)]
    name: Identifier,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Onnx,
    Rust,
    C,
    Dot,
    Svg,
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

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let network = Network::load(&self.network)?;
        let bytes = match self.to {
            Format::Onnx => neatwork_interop::to_onnx(&network),
            Format::Rust => neatwork_interop::to_rust(&network, &self.name).into(),
            Format::C => neatwork_interop::to_c(&network, &self.name).into(),
            Format::Dot => neatwork_report::to_dot(&network)?.into(),
            Format::Svg => neatwork_report::network_figure(&network)?.to_svg().into(),
        };
        write(&self.network, &self.out, &bytes)
    }
}

fn write(source: &Path, out: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if out.canonicalize().is_ok_and(|out| source.canonicalize().is_ok_and(|source| source == out)) {
        return Err(Failure::Input(format!(
            "{} is the file being converted; choose another --out",
            out.display()
        )));
    }
    files::write(out, bytes).map_err(Error::from)?;
    remark(format_args!("Wrote {}", out.display()));
    Ok(())
}
