//! The workloads in genoxide, with the paper's settings, which are its defaults.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use genoxide::{
    neat::{Neat, Network, Sharing},
    prelude::*,
};
use serde_json::json;

use crate::{plain_pole, workload::*};

/// Above any fitness of either task, so that reaching it means a solution.
const SOLVED: f64 = 100_000.0;

pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let solve = |inputs, fitness: fn(&Network) -> f64| {
        timed(|| {
            let stop = Stop::target(SOLVED).or(Stop::evaluations(100_000));
            let (outcome, links) = run(inputs, 150, seed, stop, fitness);
            ((outcome.stop_reason() == StopReason::Target).into(), links)
        })
    };
    Some(match workload {
        Workload::Engine(population) => timed(|| {
            let stop = Stop::generations(XOR_GENERATIONS);
            let (outcome, links) = run(2, population, seed, stop, |network| xor(network).0);
            (outcome.evaluations(), links)
        }),
        Workload::Episodes => timed(|| {
            let (actions, stop) = (AtomicU64::new(0), Stop::generations(POLE_GENERATIONS));
            let (_, links) = run(6, POLE_POPULATION, seed, stop, |network| {
                let survived = balance(network, POLE_ACTIONS);
                actions.fetch_add((survived + 1).min(POLE_ACTIONS), Relaxed);
                survived as f64
            });
            (actions.into_inner(), links)
        }),
        Workload::Control(..) | Workload::Walker | Workload::FourLegs => return None,
        Workload::Activation(links) => {
            let blueprint = Blueprint::new(links, seed);
            let mut network = build(&blueprint).feed_forward().expect("it has no cycle");
            blueprint.time(|row| {
                let mut output = [0.0];
                network.activate(&row.map(f64::from), &mut output);
                output[0] as f32
            })
        }
        Workload::SolveXor => solve(2, |network| match xor(network) {
            (_, true) => SOLVED,
            (fitness, false) => fitness,
        }),
        Workload::SolvePole => solve(6, |network| balance(network, SOLVED as u64) as f64),
    })
}

fn run(
    inputs: usize,
    population: usize,
    seed: u64,
    stop: Stop,
    fitness: impl Fn(&Network) -> f64 + Sync,
) -> (Outcome<Network>, f64) {
    let neat =
        Neat::builder(inputs, 1).population_size(population).sharing(Sharing::Raw).seed(seed);
    let mut engine =
        Engine::new(neat.build().expect("the settings are valid"), fitness).stop_when(stop);
    let outcome = engine.run().expect("the fitness is valid");
    let links: usize =
        engine.algorithm().population().iter().map(|member| member.genome().enabled()).sum();
    (outcome, links as f64 / population as f64)
}

/// The fitness, and whether every case is right.
fn xor(network: &Network) -> (f64, bool) {
    let mut network = network.feed_forward().expect("the run is feed-forward");
    let errors = XOR_CASES.map(|(inputs, wanted)| {
        let mut output = [0.0];
        network.activate(&inputs.map(f64::from), &mut output);
        f64::abs(output[0] - f64::from(wanted))
    });
    let closeness = 4.0 - errors.iter().sum::<f64>();
    (closeness * closeness, errors.iter().all(|&error| error < 0.5))
}

fn balance(network: &Network, limit: u64) -> u64 {
    let mut network = network.feed_forward().expect("the run is feed-forward");
    plain_pole::balance(limit, |inputs| {
        let mut output = [0.0];
        network.activate(inputs, &mut output);
        output[0]
    })
}

/// Its ids are the inputs, the bias, the output and then the hidden nodes.
fn build(blueprint: &Blueprint) -> Network {
    const INPUTS: usize = Blueprint::INPUTS;
    let id = |position| match position {
        ..INPUTS => position,
        _ if position + 1 == INPUTS + blueprint.nodes => INPUTS + 1,
        _ => position + 2,
    };
    let nodes = (0..=INPUTS + blueprint.nodes).map(|id| {
        let (kind, activation) = match id.checked_sub(INPUTS) {
            None => ("Input", "Identity"),
            Some(0) => ("Bias", "Identity"),
            Some(1) => ("Output", "Sigmoid"),
            Some(_) => ("Hidden", "Sigmoid"),
        };
        json!({ "id": id, "kind": kind, "activation": activation })
    });
    let connections = blueprint.links.iter().enumerate().map(|(index, &(to, from, weight))| {
        json!({ "innovation": index, "from": id(from), "to": id(to), "weight": weight, "enabled": true })
    });
    let (nodes, connections) = (Vec::from_iter(nodes), Vec::from_iter(connections));
    let network =
        json!({ "inputs": INPUTS, "outputs": 1, "nodes": nodes, "connections": connections });
    serde_json::from_value(network).expect("these are its fields")
}
