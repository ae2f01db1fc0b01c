//! Runs the tasks with a memory with and without each kind of node, for docs/results.md.
//!
//!     cargo run --release -p neatwork-benches --bin memory -- [held-out] [classic] [seed=1] [runs=10] [NODES...] [TASK...]
//!
//! NODES are `plain`, `leaky`, `gated` and `both`, or two shares such as `0.1,0.5`.
//!
//! There is no Hebbian link to compare: one made of a cell and two products helped only on
//! `reversal`.

use neatwork::{experiment::statistics, prelude::*};
use neatwork_benches::{
    Problem, held_out_memory_tasks, in_parallel, memory_tasks, named, with_margin,
};

type Error = Box<dyn std::error::Error + Send + Sync>;

/// The shares of leaky and gated nodes that a word stands for.
fn shares(word: &str) -> Option<[Option<f64>; 2]> {
    let shares = match word {
        "plain" => [0.0, 0.0],
        "leaky" => [1.0, 0.0],
        "gated" => [0.0, 1.0],
        "both" => return Some([None; 2]),
        _ => {
            let (leaky, gated) = word.split_once(',')?;
            [leaky.parse().ok()?, gated.parse().ok()?]
        }
    };
    Some(shares.map(Some))
}

/// A run's regret, its champion's score and its connections.
fn run(
    problem: &Problem,
    preset: Preset,
    shares: [Option<f64>; 2],
    seed: u64,
) -> Result<[f64; 3], Error> {
    let mut settings = problem.settings(preset, seed);
    [settings.genome.leaky_nodes, settings.genome.gated_nodes] = shares;
    let outcome = problem.run(settings)?;
    let score = problem.judge(&outcome.champion);
    Ok([problem.regret_of(score, outcome.solved_at), score, outcome.size.connections as f64])
}

fn main() -> Result<(), Error> {
    let (mut problems, mut preset, mut first, mut runs) = (memory_tasks(), Preset::Default, 1, 10);
    let (arguments, mut columns, mut tasks) = (Vec::from_iter(std::env::args()), vec![], vec![]);
    for word in &arguments[1..] {
        match (word.as_str(), word.split_once('=')) {
            ("held-out", _) => problems = held_out_memory_tasks(),
            ("classic", _) => preset = Preset::Classic,
            (_, Some(("seed", number))) => first = number.parse::<u32>()?.into(),
            (_, Some(("runs", number))) => runs = number.parse::<u32>()?.into(),
            (word, _) if shares(word).is_some() => columns.push(word),
            (word, _) => tasks.push(word),
        }
    }
    if columns.is_empty() {
        columns = vec!["plain", "leaky", "gated", "both"];
    }
    let problems = if tasks.is_empty() { problems } else { named(problems, &tasks)? };
    let (seeds, mut totals) = (Vec::from_iter(first..first + runs), vec![0.0; columns.len()]);
    let threads = std::thread::available_parallelism()?.get();
    println!(
        "Mean regret; for a T-maze also the runs that reach 0.9, and their median connections.\n"
    );
    println!("| Task | {} |\n|---|{}", columns.join(" | "), "---|".repeat(columns.len()));
    for problem in &problems {
        print!("| {} |", problem.name);
        for (shares, total) in columns.iter().filter_map(|word| shares(word)).zip(&mut totals) {
            let one = |(): &mut (), &seed: &u64| run(problem, preset, shares, seed);
            let results = in_parallel(&seeds, threads, || (), one)?;
            let column = |at: usize| Vec::from_iter(results.iter().map(|result| result[at]));
            let regret = statistics::mean(&column(0)).unwrap_or(f64::NAN);
            *total += regret / problems.len() as f64;
            print!(" {}", with_margin(&column(0), 2));
            if problem.name.starts_with("t-maze") {
                let reached = column(1).into_iter().filter(|&score| score >= 0.9).count();
                print!(" ({reached}; {})", statistics::median(&column(2)).unwrap_or(f64::NAN));
            }
            print!(" |");
        }
        println!();
    }
    println!("| Mean |{}", String::from_iter(totals.iter().map(|total| format!(" {total:.3} |"))));
    Ok(())
}
