//! `neatwork export`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use neatwork::net::Network;
use neatwork_interop::Identifier;

use crate::{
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
    /// The file to write. C is written as a header if it ends in .h
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What the network is called in Rust or C
    #[arg(long, default_value = "net", value_parser = Identifier::new)]
    name: Identifier,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Onnx,
    Rust,
    C,
    Dot,
    Svg,
}

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let network = Network::load(&self.network)?;
        let is_header = self.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("h"));
        let bytes = match self.to {
            Format::Onnx => neatwork_interop::to_onnx(&network),
            Format::Rust => neatwork_interop::to_rust(&network, &self.name).into(),
            Format::C if is_header => neatwork_interop::to_c_header(&network, &self.name).into(),
            Format::C => neatwork_interop::to_c(&network, &self.name).into(),
            Format::Dot => neatwork_report::to_dot(&network)?.into(),
            Format::Svg => neatwork_report::network_figure(&network)?.to_svg().into(),
        };
        self.overwrite.write(&self.out, Output::Export, &self.network, &bytes)
    }
}
