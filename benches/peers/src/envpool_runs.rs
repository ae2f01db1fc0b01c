//! The walker in EnvPool, which times itself in a process of its own.

use std::process::{Command, Stdio};

use crate::workload::*;

/// Its actions are random, so it pays for no network.
pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let Workload::Walker = workload else { return None };
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("envpool_runs.py"), &seed.to_string()]);
    let output = python.stderr(Stdio::inherit()).output().ok()?;
    let (seconds, units) = serde_json::from_slice(&output.stdout).ok()?;
    Some(Work { seconds, units, links: 0.0 })
}
