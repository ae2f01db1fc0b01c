//! What every library is asked to do.

use std::collections::BTreeSet;

use cpu_time::ProcessTime;
use neatwork::{TaskName, prelude::Seed};

pub const XOR_CASES: [([f32; 2], f32); 4] =
    [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
pub const XOR_GENERATIONS: u64 = 100;
pub const POLE_POPULATION: usize = 1000;
pub const POLE_GENERATIONS: u64 = 60;
pub const POLE_ACTIONS: u64 = 1000;
pub const CONTROL_EVALUATIONS: u64 = 20_000;
pub const CREATURE_EVALUATIONS: u64 = 20_000;

#[derive(Clone, Copy)]
pub enum Workload {
    /// Evolves XOR with this population. A unit is a genome.
    Engine(usize),
    /// Evolves the double pole. A unit is an action.
    Episodes,
    /// Evolves a control task's network, which keeps this many hidden nodes. A unit is a step.
    Control(TaskName, usize),
    /// Evolves the walker. A unit is a step.
    Walker,
    /// Evolves the creature of the four-legged example. A unit is a step.
    FourLegs,
    /// Runs one network of this many links. A unit is an activation.
    Activation(usize),
    /// A unit is a solution.
    SolveXor,
    SolvePole,
}

#[derive(Clone, Copy, Default)]
pub struct Work {
    pub seconds: f64,
    pub units: u64,
    /// The mean size of the last generation.
    pub links: f64,
}

/// Times a run that returns its units and its links.
pub fn timed(run: impl FnOnce() -> (u64, f64)) -> Work {
    let started = ProcessTime::now();
    let (units, links) = run();
    Work { seconds: started.elapsed().as_secs_f64(), units, links }
}

/// A random feed-forward network of logistic nodes, with four links to a node. Positions count the
/// inputs and then the nodes, of which the last is the output and all lead to it.
pub struct Blueprint {
    pub nodes: usize,
    /// To, from and weight, in that order.
    pub links: Vec<(usize, usize, f32)>,
}

impl Blueprint {
    pub const INPUTS: usize = 4;

    pub fn new(links: usize, seed: u64) -> Self {
        let (mut rng, mut ends) = (Seed(seed).rng(), BTreeSet::new());
        let (nodes, end) = (links / 4, Self::INPUTS + links / 4);
        for node in Self::INPUTS..end {
            ends.insert((node, rng.index(node)));
            ends.extend((node + 1 < end).then(|| (node + 1 + rng.index(end - node - 1), node)));
        }
        while ends.len() < links {
            let to = Self::INPUTS + rng.index(nodes);
            ends.insert((to, rng.index(to)));
        }
        Self {
            nodes,
            links: ends.into_iter().map(|(to, from)| (to, from, rng.within(2.0))).collect(),
        }
    }

    /// Checks a library's copy of the network against the definition, and then times it on rows
    /// that do not depend on its answers.
    pub fn time(&self, mut activate: impl FnMut(&[f32; Self::INPUTS]) -> f32) -> Work {
        let mut rng = Seed(0).rng();
        let rows: [[f32; Self::INPUTS]; 64] = [(); 64].map(|()| [(); 4].map(|()| rng.within(1.0)));
        assert!(rows.iter().all(|row| (activate(row) - self.output(row)).abs() < 1e-4));
        let count = 10_000_000 / self.links.len();
        timed(|| {
            for row in rows.iter().cycle().take(count) {
                std::hint::black_box(activate(std::hint::black_box(row)));
            }
            (count as u64, self.links.len() as f64)
        })
    }

    fn output(&self, inputs: &[f32]) -> f32 {
        let mut values = inputs.to_vec();
        for links in self.links.chunk_by(|a, b| a.0 == b.0) {
            let sum: f32 = links.iter().map(|&(_, from, weight)| values[from] * weight).sum();
            values.push(1.0 / (1.0 + (-sum).exp()));
        }
        values[values.len() - 1]
    }
}
