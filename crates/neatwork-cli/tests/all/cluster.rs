//! The program under `mpiexec`, on this machine.

use std::process::{Command, Output};

use crate::common::*;
use serde_json::Value;

fn under_mpi(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Output {
    let mut command = Command::new("timeout");
    command.args([
        "-k",
        "5",
        "100",
        "mpiexec",
        "-host",
        "127.0.0.1",
        "-n",
        &ranks.to_string(),
        env!("CARGO_BIN_EXE_neatwork"),
    ]);
    command.env("UCX_NET_DEVICES", "lo");
    command.args(arguments.split_whitespace()).current_dir(sandbox.path(".")).output().unwrap()
}

#[test]
fn a_job_and_its_resume_save_what_one_process_does() {
    let sandbox = Sandbox::new();
    for (task, flags) in [
        ("xor", ""),
        ("double-pole-hidden", "--preset classic"),
        ("maze", "--search elites"),
        ("race", "--track 1,2 --evolve-sensors --max-steps 50"),
        ("tic-tac-toe", ""),
    ] {
        let run = format!("run {task} {flags} --seed 1");
        let alone = sandbox.json(&format!("{run} --generations 8 --out {task}-alone")).remove(0);
        let output = under_mpi(&sandbox, 3, &format!("{run} --generations 3 --out {task} --json"));
        let line: Value = serde_json::from_slice(&output.stdout).unwrap();
        let counts: [u64; 3] = serde_json::from_value(line["rank_evaluations"].clone()).unwrap();
        assert!(
            counts[1] > 0 && counts[2] > 0 && line["evaluations"] == counts.iter().sum::<u64>()
        );

        let output = under_mpi(&sandbox, 4, &format!("resume {task} --generations 8 --json"));
        let line: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(line["fitness"], alone["fitness"]);
        for file in ["champion.json", "history.csv", "config.toml", "checkpoint", "report.html"] {
            let [shared, alone] =
                ["", "-alone"].map(|end| sandbox.read(&format!("{task}{end}/{file}")));
            assert!(shared == alone, "{task}: {file}");
        }
    }
}

#[test]
fn only_rank_0_speaks() {
    let sandbox = Sandbox::new();
    for (arguments, status, phrase) in [
        ("run xor --runs 2 --no-save", 0, "Solved 2 of 2"),
        ("run xor", 0, "xor, seed"),
        ("config", 0, "version = 1"),
        ("run xor --no-such-flag", 2, "unexpected argument"),
        ("run xor --threads 0", 2, "threads = 0"),
        ("resume nowhere", 2, "cannot read"),
    ] {
        let output = under_mpi(&sandbox, 3, arguments);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            (output.status.code(), printed.matches(phrase).count()),
            (Some(status), 1),
            "{printed}"
        );
    }
    assert_eq!(sandbox.path("runs").read_dir().unwrap().count(), 1);
}
