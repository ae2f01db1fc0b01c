//! How busy a search keeps many workers whose episodes take uneven times, and what it learns meanwhile.
//!
//!     cargo run --release -p neatwork-benches --bin queue -- [FIRST_SEED] [tickets|regret|threads|real-time]

mod real_time;
mod simulated;

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use neatwork::{Error, prelude::*};
use neatwork_benches::{Problem, in_parallel, median, named, pool, with_margin, with_range};
use simulated::{Asking, duration, simulate};

const SEEDS: u64 = 11;
const WORKERS: usize = 32;
const TIME: f64 = 400.0;

/// Some figures, each for every seed.
fn on_seeds<const N: usize>(
    first: u64,
    run: impl Fn(u64) -> Result<[f64; N], Error> + Sync,
) -> Result<[Vec<f64>; N], Error> {
    let seeds = Vec::from_iter(first..first + SEEDS);
    let runs = in_parallel(&seeds, 2, || (), |(), &seed| run(seed))?;
    Ok(std::array::from_fn(|figure| runs.iter().map(|run| run[figure]).collect()))
}

fn problems(words: &[&str]) -> Vec<Problem> {
    named(pool(), words).expect("they are in the pool")
}

/// The pendulum, for a set time.
fn tickets(first: u64) -> Result<(), Error> {
    let pendulum = &problems(&["pendulum-5k"])[0];
    println!("| Search | Asked for | Busy | Score |\n|---|---|---|---|");
    for preset in [Preset::Default, Preset::Classic] {
        for asking in [Asking::Generations, Asking::Tickets] {
            let [busy, score] = on_seeds(first, |seed| {
                let mut settings = pendulum.settings(preset, seed);
                (settings.goal.max_evaluations, settings.goal.target) = (None, None);
                let (outcome, busy) = simulate(pendulum, settings, asking, WORKERS, TIME)?;
                Ok([busy, pendulum.judge(&outcome.champion)])
            })?;
            let (busy, score) = (100.0 * median(busy), with_range(&score, 0));
            println!("| {preset:?} | {asking:?} | {busy:.0}% | {score} |");
        }
    }
    Ok(())
}

/// What late results cost the default search, at each task's own budget.
fn regret(first: u64) -> Result<(), Error> {
    println!("| Mean regret | 1 worker | 8 | 32 |\n|---|---|---|---|");
    for group in ["exact", "small"] {
        let problems = problems(&[group]);
        print!("| All {group} tasks |");
        for workers in [1, 8, WORKERS] {
            let [means] = on_seeds(first, |seed| {
                let mut sum = 0.0;
                for problem in &problems {
                    let settings = problem.settings(Preset::Default, seed);
                    let (outcome, _) =
                        simulate(problem, settings, Asking::Tickets, workers, f64::INFINITY)?;
                    sum += problem.regret(&outcome);
                }
                Ok([sum / problems.len() as f64])
            })?;
            print!(" {} |", with_margin(&means, 2));
        }
        println!();
    }
    Ok(())
}

/// `run`, on a fitness that sleeps.
fn threads(first: u64) -> Result<(), Error> {
    let pendulum = &problems(&["pendulum-5k"])[0];
    println!("| Threads | Busy | With a population of 8 for each |\n|---|---|---|");
    for threads in [2, 4, 8, WORKERS] {
        print!("| {threads} |");
        for population in [None, Some(8 * threads)] {
            let mut settings = pendulum.settings(Preset::Default, first);
            settings.run.population = population;
            let (busy, started) = (AtomicU64::new(0), Instant::now());
            pendulum.neat(settings).threads(threads).run_seeded(|net, trial| {
                let started = Instant::now();
                std::thread::sleep(Duration::from_secs_f64(2e-3 * duration(trial)));
                let evaluation = pendulum.play(net, trial.episode_seed());
                busy.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
                evaluation
            })?;
            let all = threads as f64 * started.elapsed().as_micros() as f64;
            print!(" {:.0}% |", 100.0 * busy.into_inner() as f64 / all);
        }
        println!();
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let first = arguments.iter().find_map(|word| word.parse().ok()).unwrap_or(1);
    type Table = fn(u64) -> Result<(), Error>;
    let tables: [(&str, Table); 4] = [
        ("tickets", tickets),
        ("regret", regret),
        ("threads", threads),
        ("real-time", real_time::table),
    ];
    let is_named = |name: &str| arguments.iter().any(|word| word == name);
    let wants_all = !tables.iter().any(|(name, _)| is_named(name));
    for (_, table) in tables.into_iter().filter(|(name, _)| wants_all || is_named(name)) {
        table(first)?;
        println!();
    }
    Ok(())
}
