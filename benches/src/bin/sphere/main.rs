//! CMA-MAE on the 100-dimensional sphere of Fontaine and Nikolaidis (2023), beside pyribs with the
//! same settings. Each runs on one thread, and `python3` needs `pip install ribs`.
//!
//!     cargo run --release -p neatwork-benches --bin sphere [RUNS]

use std::process::Command;

use cpu_time::ProcessTime;
use neatwork::{
    core::{Evaluation, Seed},
    evolve::{
        EmitterSettings, Emitters, Failure, Fitness, GoalSettings, Noise, Record, Search, Vector,
        VectorSettings, Workers,
    },
    novelty::{Annealing, Elites, Grid},
};

const LENGTH: usize = 100;
const BOUND: f32 = 5.12;
const EVALUATIONS: u64 = 5_400_000;

struct Figures {
    qd_score: f64,
    coverage: f64,
    seconds: f64,
}

/// The fitness is 100 at the optimum and 0 in the far corner. The behaviour is the sum of each half.
fn sphere(Vector(numbers): &Vector) -> Evaluation {
    let square = |x: f32| f64::from(x - 0.4 * BOUND) * f64::from(x - 0.4 * BOUND);
    let error: f64 = numbers.iter().copied().map(square).sum();
    let folded = |&x: &f32| if x.abs() <= BOUND { x } else { BOUND / x };
    let sums = numbers.chunks(LENGTH / 2).map(|half| half.iter().map(folded).sum::<f32>());
    Evaluation::new(100.0 * (1.0 - error / (square(-BOUND) * LENGTH as f64)))
        .with_behaviour(Vec::from_iter(sums))
}

fn ours(seed: u64) -> Result<Figures, Failure> {
    let start = ProcessTime::now();
    let reach = BOUND * LENGTH as f32 / 2.0;
    let mut elites = Elites::new(Grid::new(vec![[-reach, reach]; 2], 100)?);
    elites.anneal(Annealing { learning_rate: 0.01, floor: Some(0.0) })?;
    let origin = VectorSettings { length: LENGTH, spread: 0.0, ..Default::default() }.checked()?;
    let settings = EmitterSettings {
        mutants: 0,
        gaussians: 15,
        batch_size: 36,
        initial_step: 0.5,
        ..Default::default()
    };
    let goal = GoalSettings {
        max_evaluations: Some(EVALUATIONS),
        noise: Noise::Absent,
        ..Default::default()
    };
    let strategy = Emitters::<Vector, _>::new(origin, None, 1, settings, elites)?;
    let mut search = Search::new(strategy, goal, Seed(seed), Workers::one())?;
    search.run(&mut Fitness::new(sphere, &Workers::one()), |_: &Record| {})?;
    let elites = search.strategy().elites(search.told());
    let seconds = start.elapsed().as_secs_f64();
    Ok(Figures { qd_score: elites.qd_score(0.0), coverage: elites.coverage(), seconds })
}

fn pyribs(seed: u64) -> Result<Figures, Failure> {
    let output = Command::new("python3")
        .args(["-c", include_str!("pyribs.py"), &seed.to_string(), &EVALUATIONS.to_string()])
        .envs(["OMP", "OPENBLAS", "NUMBA"].map(|pool| (format!("{pool}_NUM_THREADS"), "1")))
        .output()?;
    let text = String::from_utf8(output.stdout)?;
    match text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?[..] {
        [qd_score, coverage, seconds] => Ok(Figures { qd_score, coverage, seconds }),
        _ => Err(format!("pyribs failed: {}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

fn main() -> Result<(), Failure> {
    let runs = std::env::args().nth(1).map_or(Ok(1), |runs| runs.parse())?;
    println!("| Seed | Library | QD score | Coverage | CPU seconds |\n|---|---|---|---|---|");
    for seed in 1..=runs {
        let print = |name: &str, Figures { qd_score, coverage, seconds }| {
            let percent = 100.0 * coverage;
            println!("| {seed} | {name} | {qd_score:.0} | {percent:.1}% | {seconds:.1} |");
        };
        print("neatwork", ours(seed)?);
        print("pyribs", pyribs(seed)?);
    }
    Ok(())
}
