//! `neatwork export`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use neatwork::net::Network;
use neatwork_interop::Identifier;

use crate::{
    commands::say,
    failure::Failure,
    overwrite::{Output, Overwrite},
};

#[derive(Args)]
pub struct Export {
    /// A network file
    network: PathBuf,
    /// The format
    #[arg(long, ignore_case = true)]
    to: Format,
    /// The file to write. C is written as a header if it ends in .h. Without this, any format but
    /// ONNX is printed
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What the network is called in Rust or C
    #[arg(long, default_value = "net", value_parser = Identifier::new)]
    name: Identifier,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Formula,
    Onnx,
    Rust,
    C,
    Dot,
    Svg,
}

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let network = Network::load(&self.network)?;
        let extension = self.out.as_ref().and_then(|path| path.extension());
        let is_header = extension.is_some_and(|end| end.eq_ignore_ascii_case("h"));
        let bytes = match self.to {
            Format::Formula => neatwork_interop::to_formula(&network).into(),
            Format::Onnx => neatwork_interop::to_onnx(&network),
            Format::Rust => neatwork_interop::to_rust(&network, &self.name).into(),
            Format::C if is_header => neatwork_interop::to_c_header(&network, &self.name).into(),
            Format::C => neatwork_interop::to_c(&network, &self.name).into(),
            Format::Dot => neatwork_report::to_dot(&network)?.into(),
            Format::Svg => neatwork_report::network_figure(&network)?.to_svg().into(),
        };
        match (&self.out, self.to) {
            (Some(path), _) => self.overwrite.write(path, Output::Export, &self.network, &bytes),
            (None, Format::Onnx) => {
                Err(Failure::Input("ONNX is not text; give --out FILE to write it to".into()))
            }
            (None, _) => Ok(say(String::from_utf8_lossy(&bytes).trim_end())?),
        }
    }
}
