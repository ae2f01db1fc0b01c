//! Scores an idle network and the default search's champions on fresh episodes of each creature.
//! Given a folder, it writes a page there for each creature's best champion.
//!
//!     cargo run --release -p neatwork-benches --bin creatures [RUNS [FIRST_SEED [FOLDER]]]

use std::path::Path;

use neatwork::{
    arena::{Rules, trials},
    core::scripted,
    prelude::*,
};
use neatwork_benches::creatures::{hopper, runner};
use neatwork_report::Report;

const BUDGET: u64 = 20_000;
const EPISODES: usize = 100;
const FRESH: Seed = Seed(u64::MAX);

/// An output of one half is no effort.
fn idle_score(arena: &Episodes) -> f64 {
    let mut idle = scripted(arena.spec().outputs, |_, outputs| outputs.fill(0.5));
    let episode = |index| arena.score(&mut idle, FRESH.derive(index), Rules::default());
    Evaluation::mean((0..EPISODES as u64).map(episode)).fitness
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (runs, first_seed): (u64, u64) = (argument(1, 5)?, argument(2, 1)?);
    if runs == 0 {
        return Err("RUNS must be at least 1".into());
    }
    let folder = std::env::args().nth(3);
    folder.iter().try_for_each(std::fs::create_dir_all)?;
    println!("| Creature | Idle | Default search: median | range |\n|---|---|---|---|");
    for (name, arena) in [("hopper", hopper()?), ("runner", runner()?)] {
        let mut champions = Vec::new();
        for seed in (first_seed..).take(runs as usize) {
            let outcome =
                Neat::fitting(&arena).seed(seed).max_evaluations(BUDGET).run_in(&arena)?;
            let fresh = trials(&arena, &outcome.champion, EPISODES, FRESH, Rules::default());
            eprintln!(
                "{name}, seed {seed}: {:.1}, with a deviation of {:.1}",
                fresh.fitness, fresh.sd
            );
            champions.push((fresh.fitness, outcome));
        }
        champions.sort_by(|a, b| a.0.total_cmp(&b.0));
        let last = champions.len() - 1;
        let [low, below, above, high] =
            [0, last / 2, last.div_ceil(2), last].map(|at| champions[at].0);
        let (idle, median) = (idle_score(&arena), below.midpoint(above));
        println!("| {name} | {idle:.1} | {median:.1} | {low:.1} to {high:.1} |");
        if let Some(folder) = &folder {
            let (_, outcome) = &champions[last];
            let report =
                Report::new(format!("The {name}")).outcome(outcome).played_in(&arena, outcome);
            report.save(Path::new(folder).join(format!("{name}.html")))?;
        }
    }
    Ok(())
}
