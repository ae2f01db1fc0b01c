//! The hypervolume and CPU time of NSGA-II, beside pymoo's, on one thread. It needs
//! `pip install pymoo`.
//!
//!     cargo run --release -p neatwork-benches --bin pareto [SEEDS]

mod problems;

use std::{error::Error, process::Command};

use cpu_time::ProcessTime;
use neatwork::{
    evolve::{
        BoundedVector, Bounds, Fitness, GoalSettings, Noise, Nsga2, Objective, ParetoSettings,
        Search, Workers, hypervolume,
    },
    prelude::*,
};
use neatwork_benches::{median, with_range};
use problems::Problem;

const POPULATION: usize = 100;
const BUDGET: u64 = 25_000;
/// The reference point has this in every objective.
const REFERENCE: f64 = 1.1;
const NETWORK_OUTPUTS: usize = 10;

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Measured {
    hypervolume: f64,
    seconds: f64,
}

impl Measured {
    fn of<'a>(front: impl Iterator<Item = &'a [f64]>, seconds: f64) -> Self {
        let negated: Vec<Vec<f64>> =
            front.map(|point| point.iter().map(|x| -x).collect()).collect();
        let reference = vec![-REFERENCE; negated[0].len()];
        Self { hypervolume: hypervolume(&negated, &reference), seconds }
    }
}

fn on_vectors(problem: Problem, seed: u64) -> Fallible<Measured> {
    let started = ProcessTime::now();
    let bounds = Bounds::new(vec![[0.0, 1.0]; problem.variables])?;
    let strategy = Nsga2::new(bounds, POPULATION, ParetoSettings::default())?;
    let goal = GoalSettings {
        objective: Objective::Minimize,
        max_evaluations: Some(BUDGET),
        noise: Noise::Absent,
        ..GoalSettings::default()
    };
    let mut search = Search::new(strategy, goal, Seed(seed), Workers::one())?;
    let objectives = |x: &BoundedVector| (problem.objectives)(&x.0);
    search.run(&mut Fitness::new(objectives, &Workers::one()), |_: &Record| ())?;
    let (front, seconds) = (search.front(), started.elapsed().as_secs_f64());
    Ok(Measured::of(front.iter().map(|member| &member.objectives[..]), seconds))
}

fn on_a_network(problem: Problem, seed: u64) -> Fallible<Measured> {
    let started = ProcessTime::now();
    let neat = Neat::new(1, NETWORK_OUTPUTS).search(Reward::Pareto).minimize().threads(1);
    let neat = neat.seed(seed).population(POPULATION).max_evaluations(BUDGET);
    let front = neat.run(|net| (problem.objectives)(net.activate(&[1.0])))?.front;
    let seconds = started.elapsed().as_secs_f64();
    Ok(Measured::of(front.iter().map(|member| &member.objectives[..]), seconds))
}

fn pymoo(problem: Problem, seeds: u64) -> Fallible<Vec<Measured>> {
    let numbers = [problem.variables as u64, POPULATION as u64, BUDGET, seeds];
    let output = Command::new("python3")
        .args(["-c", include_str!("peer.py"), problem.name])
        .args(numbers.map(|number| number.to_string()))
        .envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")])
        .output()?;
    if !output.status.success() {
        return Err(format!("pymoo failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let objectives = (problem.objectives)(&vec![0.0; problem.variables]).len();
    let parse = |line: &str| {
        let numbers: Vec<f64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        Ok(Measured::of(numbers[1..].chunks(objectives), numbers[0]))
    };
    String::from_utf8(output.stdout)?.lines().map(parse).collect()
}

fn hypervolumes(runs: &[Measured]) -> String {
    with_range(&Vec::from_iter(runs.iter().map(|run| run.hypervolume)), 4)
}

fn main() -> Fallible<()> {
    let seeds = std::env::args().nth(1).map_or(Ok(11), |text| text.parse::<u64>())?.max(1);
    let runs = |run: fn(Problem, u64) -> Fallible<Measured>, problem| {
        (1..=seeds).map(|seed| run(problem, seed)).collect::<Fallible<Vec<_>>>()
    };
    println!("| Problem | Hypervolume | pymoo's | Seconds | pymoo's | Times as fast |");
    println!("|---|---|---|---|---|---|");
    for problem in problems::ALL {
        let (ours, theirs) = (runs(on_vectors, problem)?, pymoo(problem, seeds)?);
        let [our_time, their_time] =
            [&ours, &theirs].map(|runs| median(runs.iter().map(|run| run.seconds)));
        println!(
            "| {} | {} | {} | {our_time:.3} | {their_time:.2} | {:.0} |",
            problem.name,
            hypervolumes(&ours),
            hypervolumes(&theirs),
            their_time / our_time
        );
    }
    let networks = runs(on_a_network, problems::ZDT2)?;
    println!("\nZDT2 on a network's {NETWORK_OUTPUTS} outputs: {}", hypervolumes(&networks));
    Ok(())
}
