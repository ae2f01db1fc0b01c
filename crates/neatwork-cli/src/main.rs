//! The `neatwork` program: a thin user of the library's public API.

mod columns;
mod commands;
mod failure;
mod flags;
mod interrupts;
mod overwrite;
mod progress;
mod rows;
mod runner;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{activate, compare, config, eval, export, express, import, report, run, steer};
use failure::Failure;
use runner::Runner;

/// Evolves neural networks.
#[derive(Parser)]
#[command(name = "neatwork", version, after_help = "Start with: neatwork run double-pole")]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Evolve a controller
    Run(run::Run),
    /// Continue a run from its folder
    Resume(run::Resume),
    /// Run named sets of flags on the same seeds, and test the differences
    Compare(compare::Compare),
    /// Write a folder's report.html again
    Report(report::Rewrite),
    /// Score a saved network or a scripted controller
    Eval(eval::Eval),
    /// Print a network's outputs for comma-separated rows on standard input
    Activate(activate::Activate),
    /// Print the settings in force as commented TOML
    Config(config::Config),
    /// Convert neat-python's settings or network
    Import(import::Import),
    /// Convert a network to a formula, ONNX, Rust, C, DOT or SVG
    Export(export::Export),
    /// Write the network that a HyperNEAT pattern makes, at any resolution
    Express(express::Express),
    /// Teach a network to steer from camera frames
    #[command(subcommand)]
    Steer(steer::Steer),
}

impl Command {
    fn execute(self, runner: &mut Runner) -> Result<(), Failure> {
        match self {
            Self::Run(command) => command.execute(runner),
            Self::Resume(command) => command.execute(runner),
            Self::Compare(command) => command.execute(),
            Self::Report(command) => command.execute(),
            Self::Steer(command) => command.execute(),
            Self::Eval(command) => command.execute(),
            Self::Activate(command) => command.execute(),
            Self::Config(command) => command.execute(),
            Self::Import(command) => command.execute(),
            Self::Export(command) => command.execute(),
            Self::Express(command) => command.execute(),
        }
    }
}

fn main() -> ExitCode {
    let command = Program::try_parse().map(|program| program.command);
    let (machine, interrupt) = match &command {
        Ok(
            Command::Run(run::Run { session, .. }) | Command::Resume(run::Resume { session, .. }),
        ) => (session.machine, interrupts::catch()),
        _ => Default::default(),
    };
    // Under MPI only rank 0 gets past this, so nothing is printed before it.
    let result = Runner::new(machine, interrupt)
        .and_then(|mut runner| command.map_err(Failure::Usage)?.execute(&mut runner));
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
