//! `neatwork eval`

use std::path::{Path, PathBuf};

use clap::Args;
use neatwork::{
    Baseline, Contestant, Error, Preset, Settings, SettingsFile, TaskName,
    core::{Picture, Seed, files},
    net::Network,
    tasks::{Rules, Trials, trials},
};
use neatwork_report::{Report, replay_animation};
use serde_json::json;

use super::say;
use crate::{
    failure::Failure,
    flags::{Machine, TaskFlags, one_of},
    overwrite::{Output, Overwrite, inputs_of},
};
use neatwork::figures::{counted, distinct, fitness as figure};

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
    /// Also write the replay as an SVG that plays by itself
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    animation: Option<PathBuf>,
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
        self.check_outputs(&settings)?;
        let network = self.network.as_ref().map(|path| fitting(path, &settings)).transpose()?;
        let Trials { fitness, sd, solved, .. } = self.judge(network.as_ref(), &settings)?;
        let sentence = self.sentence(fitness, sd, solved, &settings);
        if let Some((path, network)) = self.network.as_ref().zip(network.as_ref()) {
            self.draw(path, network, &settings, &sentence)?;
        }
        if self.json {
            let mut object = json!({ "fitness": fitness, "sd": sd, "solved": solved });
            let (mut controller, arena): Contestant = match network {
                Some(network) => (Box::new(network), settings.task.arena()?),
                None => self.baseline(&settings)?,
            };
            let path = arena.path(&mut *controller, seed.derive(0), rules);
            if !path.is_empty() {
                object["path"] = json!(path);
            }
            return Ok(say(object)?);
        }
        Ok(say(sentence)?)
    }

    fn check_outputs(&self, settings: &Settings) -> Result<(), Failure> {
        let mut inputs = inputs_of(settings);
        inputs.extend(self.network.iter().chain(&self.config).cloned());
        for (file, output) in [(&self.report, Output::Report), (&self.animation, Output::Export)] {
            if let Some(file) = file {
                self.overwrite.check(file, output, &inputs)?;
            }
        }
        Ok(())
    }

    /// The baseline as it starts, so that one with randomness of its own repeats its trials.
    fn baseline(&self, settings: &Settings) -> Result<Contestant, Failure> {
        Ok(self.baseline.unwrap_or(Baseline::Idle).on(&settings.task, Seed(self.seed))?)
    }

    /// Plays the trials. As in a run, a target takes the place of the task's own verdict.
    fn judge(&self, network: Option<&Network>, settings: &Settings) -> Result<Trials, Failure> {
        let play = |rules: Rules| -> Result<Trials, Failure> {
            let seed = Seed(self.seed);
            if let Some(network) = network {
                return Ok(trials(
                    &*settings.task.arena()?,
                    network,
                    self.trials as usize,
                    seed,
                    rules,
                ));
            }
            let (mut controller, arena) = self.baseline(settings)?;
            let score = |trial| arena.score(&mut *controller, seed.derive(trial), rules);
            Ok(Trials::of((0..self.trials.into()).map(score).collect(), || false))
        };
        let (rules, goal) = (settings.task.rules(self.machine.simd()), &settings.goal);
        let mut result = play(rules)?;
        if let Some(target) = goal.target {
            let reaches = |mean| goal.objective.orient(mean) >= goal.objective.orient(target);
            result.solved = reaches(result.fitness);
            // A task's own target is for whole episodes: where each step costs, cutting them pays.
            let own = Settings::new(Preset::Default, Some(self.task)).goal.target;
            if result.solved && settings.task.max_steps.is_some() && own == Some(target) {
                result.solved = reaches(play(Rules { max_steps: u64::MAX, ..rules })?.fitness);
            }
        }
        Ok(result)
    }

    fn sentence(&self, fitness: f64, sd: f64, solved: bool, settings: &Settings) -> String {
        let spread = if self.trials > 1 {
            format!(" ± {} over {}", figure(sd), counted(self.trials.into(), "trial"))
        } else {
            String::new()
        };
        let (goal, verdict) = (&settings.goal, settings.verdict(solved));
        let Some(target) = goal.target else {
            return format!("Fitness {}{spread}: {verdict}.", figure(fitness));
        };
        let is_cut = !solved && goal.objective.orient(fitness) >= goal.objective.orient(target);
        let (texts, whole) =
            (distinct(&[fitness, target]), if is_cut { " in whole episodes" } else { "" });
        format!(
            "Fitness {}{spread}: {verdict}. The target is a mean of {}{whole}.",
            texts[0], texts[1]
        )
    }

    /// Writes the page and the animation that were asked for.
    fn draw(
        &self,
        path: &Path,
        network: &Network,
        settings: &Settings,
        sentence: &str,
    ) -> Result<(), Failure> {
        if self.report.is_none() && self.animation.is_none() {
            return Ok(());
        }
        // The task's names say what the signals are here, whatever the file calls them.
        let (arena, mut network) = (settings.task.arena()?, network.clone());
        network.names = arena.names();
        let rules = settings.task.rules(self.machine.simd());
        let exhibits = arena.exhibits(&network, Seed(self.seed).derive(0), rules);
        if let Some(file) = &self.animation {
            let title = format!("A network on {}", self.task);
            let figure = exhibits.iter().find_map(|exhibit| match &exhibit.picture {
                Picture::Replay(replay) => replay_animation(&title, replay),
                _ => None,
            });
            let figure = figure.ok_or_else(|| {
                Failure::Input(format!("{} has no episode to animate; use --report", self.task))
            })?;
            files::write(file, figure.to_svg().as_bytes()).map_err(Error::from)?;
        }
        if let Some(page) = &self.report {
            Report::new(format!("{} on {}", path.display(), self.task))
                .sentence(sentence)
                .meaning(settings)
                .network(&network)
                .exhibits_of(&network, &exhibits)
                .save(page)?;
        }
        Ok(())
    }
}

/// The network in a file, if it fits the task.
fn fitting(path: &Path, settings: &Settings) -> Result<Network, Failure> {
    let (arena, network) = (settings.task.arena()?, Network::load(path)?);
    let shape = (network.inputs(), network.outputs());
    arena.check(shape).map_err(|error| Error::from(error).in_file(path))?;
    Ok(network)
}
