//! pycma in a child process. It proposes weights, and the episodes are played here.
//!
//! It starts at 0 with σ = 0.5, and never stops early or restarts. Its networks are tanh, and
//! recurrent if need be. Its champion is its distribution's mean, or without noise its best sample.

use std::{
    io::{self, Read, Write},
    process::{ChildStdin, ChildStdout, Command, Stdio},
};

use neatwork::prelude::*;
use neatwork_benches::Seeding;

use crate::{
    plain_network::{PlainNetwork, Shape},
    referee::Referee,
    searches::Champion,
};

pub struct Pycma {
    requests: ChildStdin,
    replies: ChildStdout,
}

impl Pycma {
    /// The process ends when this is dropped.
    pub fn start() -> io::Result<Self> {
        let child = Command::new("python3")
            .args(["-c", include_str!("pycma.py")])
            .envs([("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, replies) = child.stdin.zip(child.stdout).expect("both are piped");
        Ok(Self { requests, replies })
    }

    /// Spends the budget, with one episode's seed for each generation. The champion is the
    /// distribution's mean under noise, and otherwise the best network seen.
    pub fn run(&mut self, mut referee: Referee, shape: Shape, seed: u64) -> io::Result<Champion> {
        let problem = referee.problem;
        let mut network = PlainNetwork::new(problem, shape);
        let dimension = network.weights.len();
        self.send(&[dimension as f64, seed as f64, problem.budget as f64])?;
        let (mut best, mut best_score) = (network.weights.clone(), f64::NEG_INFINITY);
        for generation in 0.. {
            let candidates = self.receive()?;
            if candidates.is_empty() {
                break;
            }
            if !referee.allows(1) {
                self.send(&[])?;
                continue;
            }
            let mut scores = Vec::new();
            for weights in candidates.chunks(dimension) {
                network.weights.copy_from_slice(weights);
                let score = referee.play(&mut network, Seed(seed).derive(generation));
                if score > best_score {
                    (best, best_score) = (weights.to_vec(), score);
                }
                scores.push(score);
            }
            self.send(&scores)?;
        }
        let mean = self.receive()?;
        network.weights = if problem.seeding == Seeding::Fixed { best } else { mean };
        let connections = network.connections();
        Ok(referee.judge(&mut network, connections))
    }

    fn send(&mut self, numbers: &[f64]) -> io::Result<()> {
        let mut message = (numbers.len() as u32).to_le_bytes().to_vec();
        message.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.requests.write_all(&message)
    }

    fn receive(&mut self) -> io::Result<Vec<f32>> {
        let mut count = [0; size_of::<u32>()];
        self.replies.read_exact(&mut count)?;
        let mut bytes = vec![0; u32::from_le_bytes(count) as usize * size_of::<f64>()];
        self.replies.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes) as f32).collect())
    }
}
