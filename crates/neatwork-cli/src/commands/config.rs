//! `neatwork config`

use clap::Args;
use neatwork::TaskName;

use super::say;
use crate::{
    failure::Failure,
    flags::{SettingFlags, one_of},
};

#[derive(Args)]
pub struct Config {
    /// The task whose settings to show
    #[arg(ignore_case = true, value_parser = one_of(TaskName::ALL))]
    task: Option<TaskName>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Config {
    pub fn execute(self) -> Result<(), Failure> {
        Ok(say(self.settings.settings(self.task)?.to_toml().trim_end())?)
    }
}
