//! Times neatwork against other NEAT libraries, on one thread, in CPU time, in one process.
//!
//!     cargo run --release --manifest-path benches/peers/Cargo.toml [engine] [episodes] [solve]

mod genoxide_runs;
mod plain_pole;

use cpu_time::ProcessTime;
use neatwork::{TaskName, prelude::*};

/// What a run did.
#[derive(Clone, Copy, Default)]
struct Work {
    /// Evaluations, actions or solutions.
    units: u64,
    mean_connections: f64,
}

/// Runs both sides on each seed in turn, and prints their time per unit.
fn compare(workload: &str, seeds: u64, ours: impl Fn(u64) -> Work, theirs: impl Fn(u64) -> Work) {
    let mut totals = [(0.0, 0, 0.0); 2];
    for seed in 1..=seeds {
        for (run, (seconds, units, links)) in
            [&ours as &dyn Fn(u64) -> Work, &theirs].iter().zip(&mut totals)
        {
            let started = ProcessTime::now();
            let work = run(seed);
            *seconds += started.elapsed().as_secs_f64();
            *units += work.units;
            *links += work.mean_connections / seeds as f64;
        }
    }
    let [ours, theirs] = totals.map(|(seconds, units, links)| {
        (std::time::Duration::from_secs_f64(seconds / units as f64), seconds / units as f64, links)
    });
    println!(
        "| {workload} | {:.3?} ({:.0} links) | {:.3?} ({:.0} links) | {:.1} |",
        ours.0,
        ours.2,
        theirs.0,
        theirs.2,
        theirs.1 / ours.1
    );
}

fn classic(task: TaskName, population: usize, generations: u64, seed: u64) -> Outcome {
    let neat =
        Neat::task(task).preset(Preset::Classic).seed(seed).threads(1).population(population);
    let neat = neat
        .max_generations(generations)
        .keep_going()
        .configure(|settings| settings.task.max_steps = Some(1000));
    neat.solve().expect("the settings are valid")
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let wants = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    println!("| Time for one | neatwork | genoxide | Ratio |\n|---|---|---|---|");
    if wants("engine") {
        for (population, seeds) in [(150, 60), (1000, 10), (10_000, 3)] {
            let ours = |seed| {
                let outcome = classic(TaskName::Xor, population, 100, seed);
                Work { units: outcome.evaluations, mean_connections: outcome.last.mean_connections }
            };
            let theirs = |seed| genoxide_runs::xor(population, 100, seed);
            compare(&format!("XOR genome, population {population}"), seeds, ours, theirs);
        }
    }
    if wants("episodes") {
        let ours = |seed| {
            let outcome = classic(TaskName::DoublePole, 1000, 60, seed);
            Work { units: outcome.steps, mean_connections: outcome.last.mean_connections }
        };
        compare("double-pole action", 3, ours, |seed| genoxide_runs::double_pole(1000, 60, seed));
    }
    if wants("solve") {
        let ours = |task, seed| {
            let outcome =
                Neat::task(task).seed(seed).threads(1).solve().expect("the settings are valid");
            Work { units: outcome.solved.into(), mean_connections: outcome.last.mean_connections }
        };
        compare("XOR solution", 100, |seed| ours(TaskName::Xor, seed), genoxide_runs::solve_xor);
        compare(
            "double-pole solution",
            100,
            |seed| ours(TaskName::DoublePole, seed),
            genoxide_runs::solve_double_pole,
        );
    }
}
