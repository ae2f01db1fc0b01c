//! The control tasks in gymnax, which times itself in a process of its own.

use std::process::{Command, Stdio};

use neatwork::TaskName;
use serde_json::{Value, json};

use crate::{neatwork_runs::control, workload::*};

/// It plays the network that neatwork evolves from the same seed, with the links that the search ran.
pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let Workload::Control(task, hidden) = workload else { return None };
    let name = if task == TaskName::Acrobot { "Acrobot-v1" } else { "Pendulum-v1" };
    let neat = control(task, hidden).configure(|settings| settings.goal.prune = false);
    let outcome = neat.seed(seed).solve().expect("the settings are valid");
    let (mut network, links) = (outcome.champion, outcome.last.mean_connections);
    let row = vec![0.1; network.inputs()];
    let file: Value = serde_json::from_str(&network.to_json()).expect("it is JSON");
    let job = json!([name, file, [row, network.activate(&row)]]);

    let mut python = Command::new("python3");
    python.args(["-c", include_str!("gymnax_runs.py"), &job.to_string()]).stderr(Stdio::inherit());
    if cfg!(disable_dispatch_avx512) {
        python.env("XLA_FLAGS", "--xla_cpu_max_isa=AVX2");
    }
    let (seconds, units) = serde_json::from_slice(&python.output().ok()?.stdout).ok()?;
    Some(Work { seconds, units, links })
}
