//! `neatwork steer capture`

use std::path::PathBuf;

use clap::{Args, builder::RangedU64ValueParser};
use neatwork::{
    core::{Seed, files},
    figures::counted,
};
use neatwork_steer::{CaseWriter, MAX_CASES, Polly, Simulator, capture};
use serde_json::json;

use super::Common;
use crate::{
    commands::remark,
    failure::Failure,
    overwrite::{Effect, NO_INPUTS, Output},
    progress::Progress,
};

#[derive(Args)]
pub struct Capture {
    /// The case file; one that exists is added to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The cases to record
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_CASES as u64))]
    frames: usize,
    #[command(flatten)]
    common: Common,
}

impl Capture {
    pub fn execute(self) -> Result<(), Failure> {
        if self.common.overwrite.check(&self.out, Output::Cases, NO_INPUTS)? == Effect::Forced {
            files::write(&self.out, &[]).map_err(neatwork::Error::from)?;
        }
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
