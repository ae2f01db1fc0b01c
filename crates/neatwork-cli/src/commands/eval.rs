//! `neatwork eval`

use std::path::PathBuf;

use clap::Args;
use neatwork::{
    Baseline, Contestant, Error, SettingsFile, TaskName,
    core::Seed,
    net::Network,
    tasks::{Trials, trials},
};
use neatwork_report::Report;
use serde_json::json;

use super::say;
use crate::{
    failure::Failure,
    flags::{Machine, TaskFlags, one_of},
    overwrite::{Output, Overwrite, inputs_of},
};
use neatwork::figures::{counted, fitness as figure};

#[derive(Args)]
pub struct Eval {
    /// The task
    #[arg(ignore_case = true, value_parser = one_of(TaskName::ALL))]
    task: TaskName,
    /// A network file
    #[arg(required_unless_present = "baseline")]
    network: Option<PathBuf>,
    /// A scripted controller, in place of a network
    #[arg(long, value_name = "NAME", conflicts_with = "network", ignore_case = true, value_parser = one_of(Baseline::ALL))]
    baseline: Option<Baseline>,
    /// Trials to average
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: u32,
    /// The seed of the trials
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A settings file to take the task's options from, such as a run's config.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Also write a page with the network's replay
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    options: TaskFlags,
    #[command(flatten)]
    machine: Machine,
}

impl Eval {
    pub fn execute(self) -> Result<(), Failure> {
        let file = self.config.as_ref().map(SettingsFile::load).transpose()?.unwrap_or_default();
        let mut settings = file.settings(None, Some(self.task));
        self.options.apply(&mut settings)?;
        settings.check()?;
        let (rules, seed) = (settings.task.rules(self.machine.simd()), Seed(self.seed));
        let (result, (mut controller, arena)): (_, Contestant) =
            match (&self.network, self.baseline) {
                (Some(path), _) => {
                    let (arena, network) = (settings.task.arena()?, Network::load(path)?);
                    arena
                        .check((network.inputs(), network.outputs()))
                        .map_err(Error::from)
                        .map_err(|error| error.in_file(path))?;
                    if let Some(page) = &self.report {
                        let mut inputs = inputs_of(&settings);
                        inputs.extend([path].into_iter().chain(&self.config).cloned());
                        self.overwrite.check(page, Output::Report, &inputs)?;
                        // The task's names say what the signals are here, whatever the file calls them.
                        let mut named = network.clone();
                        named.names = arena.names();
                        Report::new(format!("{} on {}", path.display(), self.task))
                            .network(&named)
                            .exhibits_of(&named, &arena.exhibits(&named, seed.derive(0), rules))
                            .save(page)?;
                    }
                    (
                        trials(&*arena, &network, self.trials as usize, seed, rules),
                        (Box::new(network), arena),
                    )
                }
                (None, baseline) => {
                    let (mut controller, arena) =
                        baseline.unwrap_or(Baseline::Idle).on(&settings.task, seed)?;
                    let score = |trial| arena.score(&mut *controller, seed.derive(trial), rules);
                    (
                        Trials::of((0..self.trials.into()).map(score).collect(), || false),
                        (controller, arena),
                    )
                }
            };
        let Trials { fitness, sd, solved, .. } = result;
        if self.json {
            let mut object = json!({ "fitness": fitness, "sd": sd, "solved": solved });
            // A baseline with randomness of its own starts afresh, to repeat its first trial.
            if let Some(baseline) = self.baseline {
                controller = baseline.on(&settings.task, seed)?.0;
            }
            let path = arena.path(&mut *controller, seed.derive(0), rules);
            if !path.is_empty() {
                object["path"] = json!(path);
            }
            return Ok(say(object)?);
        }
        let spread = if self.trials > 1 {
            format!(" ± {} over {}", figure(sd), counted(self.trials.into(), "trial"))
        } else {
            String::new()
        };
        Ok(say(format_args!("Fitness {}{spread}: {}.", figure(fitness), settings.verdict(solved)))?)
    }
}
