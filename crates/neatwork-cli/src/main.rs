//! The `neatwork` program: a thin user of the library's public API.

mod commands;
mod failure;
mod flags;
mod progress;
mod rows;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{activate, compare, config, convert, eval, report, run, steer};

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
    Import(convert::Import),
    /// Convert a network to ONNX, Rust, C, DOT or SVG
    Export(convert::Export),
    /// Teach a network to steer from camera frames
    #[command(subcommand)]
    Steer(steer::Steer),
}

fn main() -> ExitCode {
    let result = match Program::parse().command {
        Command::Run(command) => command.execute(),
        Command::Resume(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Report(command) => command.execute(),
        Command::Steer(command) => command.execute(),
        Command::Eval(command) => command.execute(),
        Command::Activate(command) => command.execute(),
        Command::Config(command) => command.execute(),
        Command::Import(command) => command.execute(),
        Command::Export(command) => command.execute(),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
