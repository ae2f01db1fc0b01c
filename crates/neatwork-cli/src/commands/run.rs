//! `neatwork run` and `neatwork resume`

use std::{path::PathBuf, time::Instant};

use clap::Args;
use neatwork::{FrontMember, Neat, Outcome, RunFolder, TaskName, prelude::StopReason};
use neatwork_report::{History, Report};
use serde_json::json;

use super::{new_folder, quoted, remark, remark_ignored, report, say};
use crate::{
    failure::Failure,
    flags::{Budget, Machine, SettingFlags, one_of},
    overwrite::{Effect, Overwrite, inputs_of},
    progress::Progress,
    runner::Runner,
};
use neatwork::figures::counted;

#[derive(Args)]
pub struct Run {
    /// The task
    #[arg(ignore_case = true, value_parser = one_of(TaskName::ALL))]
    task: TaskName,
    /// Run this many consecutive seeds, each in a folder seed-N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: Option<u64>,
    /// The folder to save to [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Save nothing
    #[arg(long, conflicts_with_all = ["out", "checkpoint_every"])]
    no_save: bool,
    #[command(flatten)]
    pub session: Session,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Args)]
pub struct Resume {
    /// The run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    pub session: Session,
}

/// How a run is carried out and reported, new or resumed.
#[derive(Args)]
pub struct Session {
    /// Also save after every N generations, besides every 20 seconds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    checkpoint_every: Option<u64>,
    /// Print one JSON object for each run, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    pub machine: Machine,
}

impl Run {
    pub fn execute(self, runner: &mut Runner) -> Result<(), Failure> {
        let mut settings = self.settings.settings(Some(self.task))?;
        let first = settings.pin_seed()?.0;
        let last = first.checked_add(self.runs.unwrap_or(1) - 1);
        let last = last.ok_or_else(|| {
            Failure::Input(format!("--runs from seed {first} passes the largest seed; start lower"))
        })?;
        let root = (!self.no_save).then(|| {
            self.out.clone().unwrap_or_else(|| new_folder(&format!("{}-{first}", self.task)))
        });
        let folder_of = |seed: u64| {
            let root = root.as_ref()?;
            Some(RunFolder::new(if self.runs.is_some() {
                root.join(format!("seed-{seed}"))
            } else {
                root.clone()
            }))
        };
        let (inputs, mut replaced) = (inputs_of(&settings), Vec::new());
        for folder in (first..=last).filter_map(folder_of) {
            if self.session.overwrite.check_folder(&folder, &inputs)? == Effect::Forced {
                replaced.push(folder);
            }
        }
        if !replaced.is_empty() {
            // A run that cannot even start must not cost the old one.
            let trial = Neat::task(self.task).settings(settings.clone()).max_evaluations(1);
            trial.threads(self.session.machine.threads.unwrap_or(1)).solve()?;
            replaced.iter().try_for_each(RunFolder::clear)?;
        }

        remark_ignored("this search", &settings);
        let mut solved = Vec::new();
        for seed in first..=last {
            let folder = folder_of(seed);
            let mut neat = Neat::task(self.task).settings(settings.clone()).seed(seed);
            if let Some(folder) = &folder {
                neat = neat.save_to(folder.path());
            }
            if self.runs.is_none() {
                remark(format_args!("{}, seed {seed}", self.task));
            }
            let outcome = self.session.carry_out(neat, folder.as_ref(), runner)?;
            solved.extend(outcome.solved_at);
        }
        if let Some(runs) = self.runs.filter(|_| !self.session.json) {
            let mean = solved.iter().sum::<u64>().checked_div(solved.len() as u64);
            let mean = mean
                .map(|mean| format!(", in a mean of {}", counted(mean, "evaluation")))
                .unwrap_or_default();
            say(format_args!("Solved {} of {}{mean}.", solved.len(), counted(runs, "run")))?;
        }
        Ok(())
    }
}

impl Resume {
    pub fn execute(self, runner: &mut Runner) -> Result<(), Failure> {
        let neat = Neat::resume(&self.folder)?;
        report::check(self.session.overwrite, &RunFolder::new(&self.folder))?;
        let mut settings = neat.resumed().map(|run| run.settings().clone()).unwrap_or_default();
        self.budget.apply(&mut settings);
        remark_ignored("this search", &settings);
        self.session
            .carry_out(neat.settings(settings), Some(&RunFolder::new(self.folder)), runner)
            .map(drop)
    }
}

impl Session {
    fn carry_out(
        &self,
        mut neat: Neat<'static>,
        folder: Option<&RunFolder>,
        runner: &mut Runner,
    ) -> Result<Outcome, Failure> {
        let (started, mut progress) = (Instant::now(), Progress::new());
        if let Some(generations) = self.checkpoint_every {
            neat = neat.checkpoint_every(generations);
        }
        let neat = neat.inspect(move |run, record| {
            progress.show_generation(record, run.search().share_spent())
        });
        let outcome = runner.solve(neat)?;
        let seconds = started.elapsed().as_secs_f64();

        if let Some(folder) = folder {
            let history = History::read(folder, outcome.generations)?;
            report::save(Report::of_run(&history, &outcome)?, folder)?;
        }
        if outcome.stop == StopReason::Requested {
            let cure = folder.map_or("nothing was saved".into(), |folder| {
                format!(
                    "continue with: neatwork resume {}",
                    quoted(&folder.path().to_string_lossy())
                )
            });
            return Err(Failure::Other(format!(
                "interrupted after {}; {cure}",
                counted(outcome.evaluations, "evaluation")
            )));
        }
        if self.json {
            let mut object = to_json(&outcome, seconds);
            if let Some(map) = &outcome.findings.map {
                object["map"] = json!({
                    "cells": map.cells(),
                    "elites": map.elites.len(),
                    "qd_score": map.qd_score,
                    "qd_floor": map.qd_floor,
                    "outside": map.outside,
                });
            }
            if let Some(counts) = runner.rank_evaluations() {
                object["rank_evaluations"] = json!(counts);
            }
            say(object)?;
            folder.inspect(|folder| remark(format_args!("Report: {}", folder.report().display())));
        } else {
            say(to_sentence(&outcome, seconds))?;
            if let Some(map) = &outcome.findings.map {
                say(map.summary())?;
            }
            if let Some(folder) = folder {
                say(format_args!("  champion  {}", folder.champion().display()))?;
                if outcome.pattern.is_some() {
                    say(format_args!("  pattern   {}", folder.pattern().display()))?;
                }
                if !outcome.front.is_empty() {
                    say(format_args!("  front     {}", folder.front().display()))?;
                }
                say(format_args!("  report    {}", folder.report().display()))?;
            }
        }
        Ok(outcome)
    }
}

fn to_json(outcome: &Outcome, seconds: f64) -> serde_json::Value {
    let mut object = json!({
        "task": outcome.settings.task.name,
        "seed": outcome.seed,
        "solved": outcome.solved,
        "solved_at": outcome.solved_at,
        "evaluations": outcome.evaluations,
        "confirmations": outcome.confirmations,
        "failures": outcome.failures,
        "generations": outcome.generations,
        "fitness": outcome.fitness,
        "standard_error": outcome.standard_error,
        "samples": outcome.samples,
        "failed_samples": outcome.failed_samples,
        "hidden_nodes": outcome.size.hidden_nodes,
        "connections": outcome.size.connections,
        "mean_connections": outcome.last.mean_connections,
        "steps": outcome.steps,
        "tests": outcome.tests,
        "test_episodes": outcome.test_episodes,
        "stage_generations": outcome.stage_starts,
        "seconds": seconds,
    });
    if !outcome.front.is_empty() {
        let member = |one: &FrontMember| {
            json!({
                "fitness": one.objectives[0],
                "standard_error": one.standard_errors.first(),
                "samples": one.samples,
                "solved": one.solved,
                "hidden_nodes": one.size.hidden_nodes,
                "connections": one.size.connections,
            })
        };
        object["front"] = outcome.front.iter().map(member).collect();
    }
    object
}

fn to_sentence(outcome: &Outcome, seconds: f64) -> String {
    let mut text = format!(
        "Seed {}: {} ({}, {seconds:.2} s). Fitness {}, with {} and {}.",
        outcome.seed,
        outcome.effort(),
        counted(outcome.generations, "generation"),
        outcome.fitness_text(),
        counted(outcome.size.hidden_nodes as u64, "hidden node"),
        counted(outcome.size.connections as u64, "connection"),
    );
    if let Some(smallest) = outcome.smallest_solver() {
        let connections = counted(smallest.size.connections as u64, "connection");
        text += &format!(" The smallest solver has {connections}.");
    }
    text.extend(outcome.remarks().iter().map(|remark| format!(" {remark}.")));
    text
}
