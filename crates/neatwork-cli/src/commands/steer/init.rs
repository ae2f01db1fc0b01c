//! `neatwork steer init`

use std::path::PathBuf;

use clap::Args;
use neatwork::core::Seed;
use neatwork_steer::{Architecture, Pilot};
use serde_json::json;

use super::{Common, Shape};
use crate::{
    failure::Failure,
    overwrite::{NO_INPUTS, Output},
};

#[derive(Args)]
pub struct Init {
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    common: Common,
}

impl Init {
    pub fn execute(self) -> Result<(), Failure> {
        self.common.overwrite.check(&self.out, Output::Weights { from: None }, NO_INPUTS)?;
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
