//! Flags that several commands share.

use std::{collections::BTreeMap, path::PathBuf};

use clap::{
    Arg, ArgMatches, Args, Command, FromArgMatches, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use neatwork::{
    Ablation, Error, Preset, Reward, Settings, SettingsFile, TaskName, TaskSettings, core::Seed,
    math::Simd, tasks::Flag,
};
use serde::Serialize;

/// The fitness at which `--incremental` adds a stage, as in Togelius and Lucas's paper.
pub const INCREMENT_AT: f64 = 1.5;

/// Parses one of `choices` by the name that settings files give it, in any letter case.
pub fn one_of<T: Copy + Serialize + Send + Sync + 'static>(
    choices: &'static [T],
) -> impl TypedValueParser<Value = T> {
    let name = |choice: &T| serde_json::to_string(choice).unwrap_or_default().replace('"', "");
    PossibleValuesParser::new(choices.iter().map(name)).try_map(move |given| {
        choices
            .iter()
            .copied()
            .find(|choice| name(choice).eq_ignore_ascii_case(&given))
            .ok_or("unknown name")
    })
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Settings")]
pub struct SettingFlags {
    /// Fixes every bit of the run; without it, one is drawn and shown
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The search; classic takes the paper's settings for the task
    #[arg(long, ignore_case = true, value_parser = one_of(&[Preset::Default, Preset::Classic]))]
    preset: Option<Preset>,
    /// What selection rewards
    #[arg(long, ignore_case = true, value_parser = one_of(Reward::ALL))]
    search: Option<Reward>,
    /// Remove one part of classic NEAT; implies --preset classic
    #[arg(long, value_name = "PART", ignore_case = true, value_parser = one_of(Ablation::ALL))]
    ablate: Option<Ablation>,
    /// A whole or partial settings file; flags take precedence
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Networks in each generation
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// Start from a saved network or genomes; may be repeated
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
    /// Evolve every weight directly, where the task or the file has a HyperNEAT substrate
    #[arg(long)]
    direct: bool,
    /// Spend the whole budget, past a solution
    #[arg(long)]
    keep_going: bool,
    /// Start on the first track, and add the next whenever the best fitness reaches 1.5
    #[arg(long)]
    incremental: bool,
    /// Evolve the body too: for the race, the sensors' angles and reaches
    #[arg(long, visible_alias = "evolve-sensors")]
    evolve_body: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    task: TaskFlags,
}

impl SettingFlags {
    /// These flags, with `common`'s wherever they are silent.
    pub fn over(self, common: &Self) -> Self {
        Self {
            seed: self.seed.or(common.seed),
            preset: self.preset.or(common.preset),
            search: self.search.or(common.search),
            ablate: self.ablate.or(common.ablate),
            config: self.config.or(common.config.clone()),
            population: self.population.or(common.population),
            from: if self.from.is_empty() { common.from.clone() } else { self.from },
            direct: self.direct || common.direct,
            keep_going: self.keep_going || common.keep_going,
            incremental: self.incremental || common.incremental,
            evolve_body: self.evolve_body || common.evolve_body,
            budget: if self.budget.is_given() { self.budget } else { common.budget },
            task: self.task.over(&common.task),
        }
    }

    /// The preset, then the file, then the flags.
    pub fn settings(&self, task: Option<TaskName>) -> Result<Settings, Error> {
        let mut file =
            self.config.as_ref().map(SettingsFile::load).transpose()?.unwrap_or_default();
        if let Some(search) = self.search {
            file = file.rewarding(search);
        }
        let mut settings =
            file.settings(self.preset.or(self.ablate.map(|_| Preset::Classic)), task);
        if let Some(ablation) = self.ablate {
            settings.ablate(ablation)?;
        }
        settings.run.seed = self.seed.map(Seed).or(settings.run.seed);
        settings.run.population = self.population.or(settings.run.population);
        if !self.from.is_empty() {
            settings.run.start_from = self.from.iter().map(|path| absolute(path)).collect();
        }
        if self.direct {
            settings.substrate.layers.clear();
        }
        settings.goal.keep_going |= self.keep_going;
        settings.genome.evolve_body |= self.evolve_body;
        settings.goal.next_stage_at =
            settings.goal.next_stage_at.or(self.incremental.then_some(INCREMENT_AT));
        self.budget.apply(&mut settings);
        self.task.apply(&mut settings)?;
        settings.check().map(|()| settings)
    }
}

/// A path as settings keep it, so that they repeat the run from any folder.
fn absolute(path: &std::path::Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

#[derive(Args, Clone, Copy)]
pub struct Budget {
    /// Stop after N generations in all
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Stop after N evaluations in all, validation included
    #[arg(long, value_name = "N")]
    max_evaluations: Option<u64>,
    /// Stop after N actions in all
    #[arg(long, value_name = "N")]
    max_total_steps: Option<u64>,
}

impl Budget {
    fn is_given(self) -> bool {
        self.generations.or(self.max_evaluations).or(self.max_total_steps).is_some()
    }

    /// A budget that is given is the only one that applies.
    pub fn apply(self, settings: &mut Settings) {
        if self.is_given() {
            settings.goal.max_generations = self.generations;
            settings.goal.max_evaluations = self.max_evaluations;
            settings.goal.max_total_steps = self.max_total_steps;
        }
    }
}

#[derive(Args, Clone)]
pub struct TaskFlags {
    /// End an episode after N actions
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    #[command(flatten)]
    options: TaskOptions,
}

impl TaskFlags {
    fn over(self, common: &Self) -> Self {
        let mut options = common.options.clone();
        options.0.extend(self.options.0);
        Self { max_steps: self.max_steps.or(common.max_steps), options }
    }

    pub fn apply(&self, Settings { task, .. }: &mut Settings) -> Result<(), Error> {
        task.max_steps = self.max_steps.or(task.max_steps);
        for (owner, flag) in task_flags() {
            let Some(given) = self.options.0.get(flag.name) else { continue };
            if task.name.is_some_and(|name| name != owner) {
                let message = format!("--{} is for the task {owner} only; leave it out", flag.name);
                return Err(Error::Format(message));
            }
            (flag.set)(task, given)?;
        }
        task.make_paths_absolute();
        Ok(())
    }
}

/// Each built-in task's own flags.
fn task_flags() -> impl Iterator<Item = (TaskName, &'static Flag)> {
    TaskName::ALL.iter().flat_map(|&task| {
        let flags = task.definition().map_or(&[][..], |definition| definition.flags);
        flags.iter().map(move |flag| (task, flag))
    })
}

/// The values that were given for [`task_flags`], by the flag's name.
#[derive(Clone)]
struct TaskOptions(BTreeMap<&'static str, String>);

impl Args for TaskOptions {
    fn augment_args(command: Command) -> Command {
        command.args(task_flags().map(|(task, flag)| {
            let default = (flag.get)(&TaskSettings::default());
            let help = format!("For the {task}: {} [default: {default}]", flag.help);
            Arg::new(flag.name).long(flag.name).value_name(flag.value_name).help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for TaskOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| Some((name, matches.get_one::<String>(name)?.clone()));
        Ok(Self(task_flags().filter_map(|(_, flag)| given(flag.name)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Vectors {
    #[default]
    Auto,
    Off,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Speed (never changes a result)")]
pub struct Machine {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Vector instructions
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    simd: Vectors,
}

impl Machine {
    pub fn simd(self) -> Simd {
        match self.simd {
            Vectors::Auto => Simd::Auto,
            Vectors::Off => Simd::Off,
        }
    }
}
