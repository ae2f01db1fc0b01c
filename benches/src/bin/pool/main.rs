//! Runs searches on the pool of tasks, and prints each task's regret. `--help` lists the options.
//!
//!     cargo run --release -p neatwork-benches --bin pool -- --searches default,rival small

mod options;
mod plain_network;
mod pycma;
mod referee;
mod rival;
mod runs;
mod searches;
mod tables;

use neatwork_benches::{Problem, in_parallel};
use options::{Options, USAGE};
use runs::Run;
use searches::Runner;

type Error = Box<dyn std::error::Error + Send + Sync>;

/// Every search on every problem and seed, in that order whatever the threads.
fn run_all(problems: &[Problem], options: &Options) -> Result<Vec<Run>, Error> {
    let mut jobs = Vec::new();
    for problem in problems {
        for &search in &options.searches {
            jobs.extend(options.seeds().map(|seed| (problem, search, seed)));
        }
    }
    let runner = || Runner::new(options.pages.as_deref());
    let run = |runner: &mut Runner, &(problem, search, seed): &_| runner.run(problem, search, seed);
    Ok(runs::of_better_shapes(in_parallel(&jobs, options.threads as usize, runner, run)?))
}

fn report(options: &Options) -> Result<(), Error> {
    let problems = options.problems()?;
    let saved =
        options.against.as_deref().map_or(Ok(Vec::new()), |path| runs::load(path, &problems))?;
    let runs = run_all(&problems, options)?;
    if options.shows_solved {
        print!("{}", tables::solved(&problems, &runs));
    } else {
        print!("{}", tables::regrets(&problems, &runs, &saved));
    }
    options.csv.as_deref().map_or(Ok(()), |path| runs::save(&runs, path))
}

fn main() -> std::process::ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if arguments.iter().any(|argument| argument == "--help") {
        println!("{USAGE}");
    } else if let Err(error) = Options::parse(arguments).and_then(|options| report(&options)) {
        eprintln!("error: {error}");
        return std::process::ExitCode::FAILURE;
    }
    std::process::ExitCode::SUCCESS
}
