//! `neatwork express`

use std::path::PathBuf;

use clap::Args;
use neatwork::{Error, Pattern};

use crate::{
    failure::Failure,
    overwrite::{Output, Overwrite},
};

#[derive(Args)]
pub struct Express {
    /// The pattern.json of a HyperNEAT run
    pattern: PathBuf,
    /// Nodes along the inputs' grid, and every layer like it [default: as evolved]
    #[arg(long, value_name = "N")]
    resolution: Option<usize>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Express {
    pub fn execute(self) -> Result<(), Failure> {
        let pattern = Pattern::load(&self.pattern).map_err(Error::from)?;
        let network = match self.resolution {
            Some(resolution) => pattern.express_at(resolution).map_err(Error::from)?,
            None => pattern.express(),
        };
        let bytes = network.to_json().into_bytes();
        self.overwrite.write(&self.out, Output::Expression(&bytes), &self.pattern, &bytes)
    }
}
