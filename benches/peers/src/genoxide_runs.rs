//! The workloads in genoxide, with the paper's settings, which are its defaults.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use genoxide::{
    neat::{Neat, Network, Sharing},
    prelude::*,
};

use crate::{Work, plain_pole};

/// Above any fitness of either task, so that reaching it means a solution.
const SOLVED: f64 = 100_000.0;

/// Returns the outcome's evaluations, whether it reached a target, and its last mean size.
fn run(
    inputs: usize,
    population: usize,
    seed: u64,
    stop: Stop,
    fitness: impl Fn(&Network) -> f64 + Sync,
) -> (Work, bool) {
    let neat =
        Neat::builder(inputs, 1).population_size(population).sharing(Sharing::Raw).seed(seed);
    let mut engine =
        Engine::new(neat.build().expect("the settings are valid"), fitness).stop_when(stop);
    let outcome = engine.run().expect("the fitness is valid");
    let links: usize =
        engine.algorithm().population().iter().map(|member| member.genome().enabled()).sum();
    let work =
        Work { units: outcome.evaluations(), mean_connections: links as f64 / population as f64 };
    (work, outcome.stop_reason() == StopReason::Target)
}

/// The fitness, and whether every case is right.
fn xor_fitness(network: &Network) -> (f64, bool) {
    let mut network = network.feed_forward().expect("the run is feed-forward");
    let errors = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)].map(
        |(inputs, wanted)| {
            let mut output = [0.0];
            network.activate(&inputs, &mut output);
            f64::abs(output[0] - wanted)
        },
    );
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

pub fn xor(population: usize, generations: u64, seed: u64) -> Work {
    run(2, population, seed, Stop::generations(generations), |network| xor_fitness(network).0).0
}

pub fn double_pole(population: usize, generations: u64, seed: u64) -> Work {
    let actions = AtomicU64::new(0);
    let (work, _) = run(6, population, seed, Stop::generations(generations), |network| {
        let survived = balance(network, 1000);
        actions.fetch_add((survived + 1).min(1000), Relaxed);
        survived as f64
    });
    Work { units: actions.into_inner(), ..work }
}

fn solve(inputs: usize, seed: u64, fitness: impl Fn(&Network) -> f64 + Sync) -> Work {
    let (work, solved) =
        run(inputs, 150, seed, Stop::target(SOLVED).or(Stop::evaluations(100_000)), fitness);
    Work { units: solved.into(), ..work }
}

pub fn solve_xor(seed: u64) -> Work {
    solve(2, seed, |network| match xor_fitness(network) {
        (_, true) => SOLVED,
        (fitness, false) => fitness,
    })
}

pub fn solve_double_pole(seed: u64) -> Work {
    solve(6, seed, |network| balance(network, SOLVED as u64) as f64)
}
