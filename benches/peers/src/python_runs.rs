//! The workloads in neat-python, which times itself in a process of its own.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::workload::*;

/// It is so much slower that its larger runs get fewer generations. Their genomes
/// stay small, which is in its favour.
const SHORT_RUN: u64 = 10;

pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let job = match workload {
        Workload::Engine(population @ ..=1000) => json!(["xor", seed, population, XOR_GENERATIONS]),
        Workload::Engine(population) => json!(["xor", seed, population, SHORT_RUN]),
        Workload::Episodes => json!(["pole", seed, POLE_POPULATION, SHORT_RUN, POLE_ACTIONS]),
        Workload::Activation(links) => {
            json!(["activation", Blueprint::INPUTS, Blueprint::new(links, seed).links])
        }
        _ => return None,
    };
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("python_runs.py"), &job.to_string()]).stderr(Stdio::inherit());
    let (seconds, units, links) = serde_json::from_slice(&python.output().ok()?.stdout).ok()?;
    Some(Work { seconds, units, links })
}
