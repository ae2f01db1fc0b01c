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

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use neatwork_benches::Problem;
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
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut runner, mut done) = (Runner::new(options.pages.as_deref()), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(&(problem, search, seed)) = jobs.get(index) else { return Ok(done) };
            let run = runner.run(problem, search, seed);
            done.push((index, run.inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?));
        }
    };
    let parts = thread::scope(|scope| {
        let workers = Vec::from_iter((0..options.threads).map(|_| scope.spawn(work)));
        let parts = workers.into_iter().map(|worker| worker.join().expect("a run panicked"));
        parts.collect::<Result<Vec<_>, Error>>()
    })?;
    let mut done = Vec::from_iter(parts.into_iter().flatten());
    done.sort_by_key(|&(index, _)| index);
    Ok(runs::of_better_shapes(done.into_iter().map(|(_, run)| run).collect()))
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
