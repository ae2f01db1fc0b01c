//! Times neatwork against other libraries, on one thread, in the process's CPU time, in one run.
//!
//!     cargo run --release --manifest-path benches/peers/Cargo.toml [WORKLOAD...] [PEER...] [SEED]
//!
//! The workloads are `engine`, `episodes`, `control`, `creatures`, `activation` and `solve`. The
//! peers are `genoxide`, `radiate`, `rapier2d`, `neat-python`, `gymnax` and `envpool`, of which
//! `python3` must be able to import the last three. Naming none means all. Each of five rounds has
//! seeds of its own, counting from SEED or 1.
#![allow(clippy::disallowed_methods, reason = "a peer uses the platform's own functions")]

mod envpool_runs;
#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../../examples/four_legs.rs"]
mod four_legs;
mod genoxide_runs;
mod gymnax_runs;
mod neatwork_runs;
mod plain_pole;
mod python_runs;
mod radiate_runs;
mod rapier_runs;
mod workload;

use std::ops::Range;

use neatwork::TaskName::{Acrobot, Pendulum};
use workload::{Work, Workload};

const ROUNDS: u64 = 5;

/// Its name, its way to do a workload with a seed, and the most seeds that it takes in a round.
type Library = (&'static str, fn(Workload, u64) -> Option<Work>, usize);

const NEATWORK: Library = ("neatwork", neatwork_runs::measure, usize::MAX);
const PEERS: [Library; 6] = [
    ("genoxide", genoxide_runs::measure, usize::MAX),
    ("radiate", radiate_runs::measure, usize::MAX),
    ("rapier2d", rapier_runs::measure, usize::MAX),
    ("neat-python", python_runs::measure, 1),
    ("gymnax", gymnax_runs::measure, 1),
    ("envpool", envpool_runs::measure, 1),
];

/// Each with its group, its title and its number of seeds in a round.
const ROWS: [(&str, &str, Workload, u64); 14] = [
    ("engine", "XOR genome, population 150", Workload::Engine(150), 40),
    ("engine", "XOR genome, population 1,000", Workload::Engine(1000), 6),
    ("engine", "XOR genome, population 10,000", Workload::Engine(10_000), 1),
    ("episodes", "Double-pole action", Workload::Episodes, 2),
    ("control", "Acrobot step, no hidden node", Workload::Control(Acrobot, 0), 2),
    ("control", "Acrobot step, 8 hidden nodes", Workload::Control(Acrobot, 8), 2),
    ("control", "Pendulum step, 8 hidden nodes", Workload::Control(Pendulum, 8), 2),
    ("creatures", "Walker step", Workload::Walker, 1),
    ("creatures", "Four-legged step", Workload::FourLegs, 1),
    ("activation", "Activation, 20 links", Workload::Activation(20), 4),
    ("activation", "Activation, 100 links", Workload::Activation(100), 4),
    ("activation", "Activation, 1,000 links", Workload::Activation(1000), 4),
    ("solve", "XOR solution", Workload::SolveXor, 40),
    ("solve", "Double-pole solution", Workload::SolvePole, 40),
];

/// The items that the command line names, or all if it names none of them.
fn chosen<T: Copy>(items: &[T], name: fn(&T) -> &str) -> Vec<T> {
    let named =
        items.iter().copied().filter(|item| std::env::args().any(|word| word == name(item)));
    Some(Vec::from_iter(named)).filter(|named| !named.is_empty()).unwrap_or_else(|| items.into())
}

/// Runs the libraries in turn on each seed, and gives each one's seconds a unit and mean links.
fn round(libraries: &[Library], workload: Workload, seeds: Range<u64>) -> Vec<Option<(f64, f64)>> {
    let mut runs = vec![Vec::new(); libraries.len()];
    for (done, seed) in seeds.enumerate() {
        for (&(_, measure, most), runs) in libraries.iter().zip(&mut runs) {
            if done < most {
                runs.extend(measure(workload, seed));
            }
        }
    }
    let summary = |runs: &Vec<Work>| {
        let sum = |value: fn(&Work) -> f64| runs.iter().map(value).sum::<f64>();
        let each = sum(|work| work.seconds) / sum(|work| work.units as f64);
        (!runs.is_empty()).then(|| (each, sum(|work| work.links) / runs.len() as f64))
    };
    runs.iter().map(summary).collect()
}

/// One library's median time and links, and the median and range of its ratio to neatwork.
fn cell(rounds: &[Vec<Option<(f64, f64)>>], library: usize) -> Option<String> {
    let figures = |round: &Vec<Option<(f64, f64)>>| {
        let ((each, links), (ours, _)) = round[library].zip(round[0])?;
        Some([each, links, each / ours])
    };
    let rounds: Vec<[f64; 3]> = rounds.iter().map(figures).collect::<Option<_>>()?;
    let [[_, each, _], [_, links, _], [low, ratio, high]] = std::array::from_fn(|figure| {
        let mut values = Vec::from_iter(rounds.iter().map(|round| round[figure]));
        values.sort_by(f64::total_cmp);
        [0, values.len() / 2, values.len() - 1].map(|rank| values[rank])
    });
    let ratio = if library == 0 {
        String::new()
    } else {
        format!(": {ratio:.1}× ({low:.1} to {high:.1})")
    };
    Some(format!("{}, {links:.0} links{ratio}", time(each)))
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}

fn main() {
    let first_seed = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1);
    let libraries = [vec![NEATWORK], chosen(&PEERS, |peer| peer.0)].concat();
    let names = Vec::from_iter(libraries.iter().map(|library| library.0)).join(" | ");
    println!("| CPU time for one | {names} |\n|---|{}", "---|".repeat(libraries.len()));
    for (_, title, workload, seeds) in chosen(&ROWS, |row| row.0) {
        let starts = (0..ROUNDS).map(|index| first_seed + index * seeds);
        let rounds = Vec::from_iter(starts.map(|at| round(&libraries, workload, at..at + seeds)));
        let cells =
            (0..libraries.len()).map(|library| cell(&rounds, library).unwrap_or("-".into()));
        println!("| {title} | {} |", Vec::from_iter(cells).join(" | "));
    }
}
