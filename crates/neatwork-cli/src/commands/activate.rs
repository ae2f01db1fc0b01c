//! `neatwork activate`

use std::{io, path::PathBuf};

use clap::Args;
use neatwork::net::Network;

use super::say;
use crate::{failure::Failure, rows::Rows};

#[derive(Args)]
pub struct Activate {
    /// A network file. It keeps its memory from row to row
    network: PathBuf,
    /// Print each row as a JSON object
    #[arg(long)]
    json: bool,
}

impl Activate {
    pub fn execute(self) -> Result<(), Failure> {
        let mut network = Network::load(&self.network)?;
        let mut rows = Rows::new(io::stdin().lock(), network.names.inputs.clone());
        while let Some(row) = rows.next_row()? {
            let outputs = network.try_activate(&row).map_err(|error| rows.fault(error))?;
            if self.json {
                say(format_args!(
                    "{{\"outputs\":{}}}",
                    serde_json::to_string(outputs).unwrap_or_default()
                ))?;
            } else {
                say(outputs
                    .iter()
                    .map(|value| format!("{value:?}"))
                    .collect::<Vec<_>>()
                    .join(","))?;
            }
        }
        Ok(())
    }
}
