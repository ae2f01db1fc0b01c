//! Times neatwork against other NEAT libraries, on one thread, in CPU time, in one run.
//!
//!     cargo run --release --manifest-path benches/peers/Cargo.toml [WORKLOAD...] [PEER...]
//!
//! The workloads are `engine`, `episodes`, `activation` and `solve`. The peers are `genoxide`,
//! `radiate` and `neat-python`, which `python3` must be able to import. Naming none means all.
#![allow(clippy::disallowed_methods, reason = "a peer uses the platform's own functions")]

mod genoxide_runs;
mod neatwork_runs;
mod plain_pole;
mod python_runs;
mod radiate_runs;
mod workload;

use workload::{Work, Workload};

type Library = (&'static str, fn(Workload, u64) -> Option<Work>);

const PEERS: [Library; 3] = [
    ("genoxide", genoxide_runs::measure),
    ("radiate", radiate_runs::measure),
    ("neat-python", python_runs::measure),
];

/// Each with its group, its title and its number of seeds.
const ROWS: [(&str, &str, Workload, u64); 9] = [
    ("engine", "XOR genome, population 150", Workload::Engine(150), 60),
    ("engine", "XOR genome, population 1,000", Workload::Engine(1000), 10),
    ("engine", "XOR genome, population 10,000", Workload::Engine(10_000), 3),
    ("episodes", "Double-pole action", Workload::Episodes, 3),
    ("activation", "Activation, 20 links", Workload::Activation(20), 10),
    ("activation", "Activation, 100 links", Workload::Activation(100), 10),
    ("activation", "Activation, 1,000 links", Workload::Activation(1000), 10),
    ("solve", "XOR solution", Workload::SolveXor, 100),
    ("solve", "Double-pole solution", Workload::SolvePole, 100),
];

/// The items that the command line names, or all if it names none of them.
fn chosen<T: Copy>(items: &[T], name: fn(&T) -> &str) -> Vec<T> {
    let named =
        items.iter().copied().filter(|item| std::env::args().any(|word| word == name(item)));
    Some(Vec::from_iter(named)).filter(|named| !named.is_empty()).unwrap_or_else(|| items.into())
}

/// Runs the libraries in turn on each seed, and gives each one's seconds a unit and mean links.
fn race(libraries: &[Library], workload: Workload, seeds: u64) -> Vec<Option<(f64, f64)>> {
    let mut runs = vec![Vec::new(); libraries.len()];
    for seed in 1..=seeds {
        for ((_, measure), runs) in libraries.iter().zip(&mut runs) {
            runs.extend(measure(workload, seed));
        }
    }
    let summary = |runs: &Vec<Work>| {
        let sum = |value: fn(&Work) -> f64| runs.iter().map(value).sum::<f64>();
        let each = sum(|work| work.seconds) / sum(|work| work.units as f64);
        (!runs.is_empty()).then(|| (each, sum(|work| work.links) / runs.len() as f64))
    };
    runs.iter().map(summary).collect()
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}

fn main() {
    let mut libraries: Vec<Library> = vec![("neatwork", neatwork_runs::measure)];
    libraries.extend(chosen(&PEERS, |peer| peer.0));
    let names = Vec::from_iter(libraries.iter().map(|(name, _)| *name)).join(" | ");
    println!("| CPU time for one | {names} |\n|---|{}", "---|".repeat(libraries.len()));
    for (_, title, workload, seeds) in chosen(&ROWS, |row| row.0) {
        let results = race(&libraries, workload, seeds);
        let cells = results.iter().map(|result| match result.zip(results[0]) {
            Some(((each, links), (ours, _))) => {
                format!("{} ({:.1}×, {links:.0} links)", time(each), each / ours)
            }
            None => "-".into(),
        });
        println!("| {title} | {} |", Vec::from_iter(cells).join(" | "));
    }
}
