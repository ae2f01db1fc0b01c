//! Compares the default search with classic NEAT and with pycma, and prints a row for each task.
//! It needs `pip install cma`.
//!
//!     cargo run --release -p neatwork-benches --bin held_out [RUNS [TASK...]]

mod plain_network;
mod problem;
mod pycma;
mod tasks;

use std::error::Error;

use neatwork::{
    experiment::statistics::{mann_whitney, median},
    figures::count,
    prelude::*,
    tasks::{Acrobot, CartPole, MountainCar, OneLane, Pendulum},
};
use plain_network::{PlainNetwork, Shape};
use problem::Problem;
use pycma::Pycma;

const RUNS: u64 = 11;

/// Unlike [`tasks::held_out`], these were in view when the default's constants were chosen.
fn control() -> Vec<Problem> {
    vec![
        Problem::new("cart-pole", OneLane(CartPole), 150),
        Problem::new("acrobot", OneLane(Acrobot), 300),
        Problem::new("mountain-car", OneLane(MountainCar), 400),
        Problem::new("pendulum", OneLane(Pendulum), 2_000),
        Problem::new("pendulum", OneLane(Pendulum), 5_000),
    ]
}

fn evolve(problem: &Problem, preset: Preset, seed: u64) -> Result<Network, neatwork::Error> {
    let Spec { inputs, outputs, needs_memory, .. } = problem.spec;
    let mut neat = Neat::new(inputs, outputs).preset(preset).recurrent(needs_memory);
    if let Some([low, high]) = problem.output_range {
        neat = neat.output_range(low, high);
    }
    let mut episodes = 0;
    let outcome =
        neat.seed(seed).threads(1).max_evaluations(problem.budget).run_local(|net, trial| {
            episodes += 1;
            problem.fitness(net, trial.episode_seed())
        })?;
    assert!(episodes <= problem.budget, "{episodes} episodes of {}", problem.name);
    Ok(outcome.champion)
}

/// The champions' scores on fresh episodes, for seeds from 1.
fn scores<C: Controller, E>(
    problem: &Problem,
    runs: u64,
    mut search: impl FnMut(u64) -> Result<C, E>,
) -> Result<Vec<f64>, E> {
    (1..=runs).map(|seed| Ok(problem.judge(&mut search(seed)?))).collect()
}

fn cell(score: Option<f64>) -> String {
    match score {
        Some(score) if score.abs() >= 100.0 => format!("{score:.0}"),
        Some(score) if score.abs() >= 10.0 => format!("{score:.1}"),
        Some(score) => format!("{score:.2}"),
        None => String::new(),
    }
}

fn row(problem: &Problem, runs: u64, pycma: &mut Pycma) -> Result<String, Box<dyn Error>> {
    let default = scores(problem, runs, |seed| evolve(problem, Preset::Default, seed))?;
    let classic = scores(problem, runs, |seed| evolve(problem, Preset::Classic, seed))?;
    let linear = scores(problem, runs, |seed| pycma.run(problem, Shape::Linear, seed))?;
    let hidden = scores(problem, runs, |seed| pycma.run(problem, Shape::Hidden, seed))?;
    let (shape, peer) =
        if median(&hidden) > median(&linear) { ("hidden", hidden) } else { ("linear", linear) };
    let cells = [
        problem.name.to_owned(),
        count(problem.budget),
        cell(Some(problem.judge(&mut PlainNetwork::new(problem, Shape::Linear)))),
        cell(problem.judge_script()),
        cell(median(&default)),
        cell(median(&classic)),
        format!("{} ({shape})", cell(median(&peer))),
        format!("{:.3}", mann_whitney(&default, &peer)),
    ];
    Ok(format!("| {} |", cells.join(" | ")))
}

fn main() -> Result<(), Box<dyn Error>> {
    let runs = std::env::args().nth(1).map_or(Ok(RUNS), |text| text.parse())?;
    let wanted: Vec<String> = std::env::args().skip(2).collect();
    let mut pycma = Pycma::start()?;
    println!("| Task | Episodes | Idle | Scripted | Default | Classic | pycma | p |");
    println!("|---|---|---|---|---|---|---|---|");
    for problem in tasks::held_out().into_iter().chain(control()) {
        if wanted.is_empty() || wanted.iter().any(|name| name == problem.name) {
            println!("{}", row(&problem, runs, &mut pycma)?);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_script_beats_an_idle_network() {
        for problem in tasks::held_out() {
            let idle = problem.judge(&mut PlainNetwork::new(&problem, Shape::Linear));
            assert!(problem.judge_script().unwrap() > idle, "{}", problem.name);
        }
    }

    #[test]
    fn a_plain_network_has_a_bias_a_memory_and_a_range() {
        let mut problem = Problem::new("pendulum", OneLane(Pendulum), 1);
        problem.spec = Spec::new(1, 1, 1).with_memory();
        let mut network = PlainNetwork::new(&problem.with_output_range(10.0, 30.0), Shape::Linear);
        network.weights.copy_from_slice(&[1.0, 2.0, -0.5]);
        // 20 + 10 tanh(0.5), and then 20 + 10 tanh(2 tanh(0.5) − 0.5).
        assert!((network.activate(&[1.0])[0] - 24.621).abs() < 0.01);
        assert!((network.activate(&[0.0])[0] - 24.005).abs() < 0.01);
    }
}
