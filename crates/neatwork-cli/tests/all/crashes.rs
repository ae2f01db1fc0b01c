//! Runs that are killed, interrupted or out of disk.

use std::{
    process::{Child, Command, Stdio},
    sync::Once,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::common::*;
use neatwork::core::Seed;

/// Each saves after every generation, so that most kills land in the middle of a write.
const RUNS: [&str; 2] = [
    "run xor --preset classic --seed 1 --keep-going --max-evaluations 9000 --checkpoint-every 1",
    "run double-pole-hidden --seed 1 --keep-going --generations 80 --checkpoint-every 1",
];

fn assert_same_run(sandbox: &Sandbox, a: &str, b: &str) {
    for file in ["champion.json", "history.csv", "config.toml", "checkpoint"] {
        assert!(
            sandbox.read(&format!("{a}/{file}")) == sandbox.read(&format!("{b}/{file}")),
            "{file}"
        );
    }
}

/// `NEATWORK_KILLS=200` makes this the full test.
#[test]
fn a_run_killed_at_any_instant_resumes_to_the_unbroken_result() {
    let wanted = std::env::var("NEATWORK_KILLS").map_or(8, |count| count.parse().unwrap());
    let (sandbox, mut rng) = (Sandbox::new(), Seed(1).rng());
    let durations = [0, 1].map(|kind| {
        let started = Instant::now();
        sandbox.ok(&format!("{} --out whole-{kind}", RUNS[kind]));
        started.elapsed()
    });
    let mut kills = 0;
    for attempt in 0..20 * wanted {
        let (kind, folder) = (kills % 2, format!("killed-{attempt}"));
        let start = format!("{} --out {folder}", RUNS[kind]);
        let mut child = sandbox.command(&start).spawn().unwrap();
        sleep(durations[kind].mul_f64(rng.unit()));
        child.kill().unwrap();
        kills += usize::from(!child.wait().unwrap().success());

        // A run that dies before its first checkpoint has left nothing in the way of starting again.
        let has_begun = sandbox.path(&format!("{folder}/checkpoint")).exists();
        sandbox.ok(&if has_begun {
            format!("resume {folder} --threads {}", 1 + rng.index(4))
        } else {
            start
        });
        assert_same_run(&sandbox, &folder, &format!("whole-{kind}"));
        let names = std::fs::read_dir(sandbox.path(&folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        assert!(names.into_iter().all(|name| !name.to_string_lossy().starts_with('.')));
        if kills == wanted {
            return;
        }
    }
    panic!("only {kills} kills landed");
}

fn wait_for(sandbox: &Sandbox, file: &str, child: &mut Child) {
    while !sandbox.path(file).exists() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
}

/// A child inherits an ignored signal, as when the tests run in the background, but not a handler.
fn let_children_hear_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| ctrlc::set_handler(|| std::process::exit(1)).unwrap());
}

#[test]
fn ctrl_c_saves_and_says_how_to_resume() {
    let_children_hear_signals();
    let sandbox = Sandbox::new();
    let run = "run xor --preset classic --seed 1 --keep-going";
    let mut child =
        sandbox.command(&format!("{run} --generations 100000000 --out cut")).spawn().unwrap();
    wait_for(&sandbox, "cut/config.toml", &mut child);
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert_fails(&child.wait_with_output().unwrap(), 1, "continue with: neatwork resume cut");

    let generations =
        sandbox.read("cut/history.csv").iter().filter(|&&byte| byte == b'\n').count() + 5;
    sandbox.ok(&format!("resume cut --generations {generations}"));
    sandbox.ok(&format!("{run} --generations {generations} --out whole"));
    assert_same_run(&sandbox, "cut", "whole");
}

#[test]
fn an_ignored_signal_stays_ignored_and_the_others_save_and_stop() {
    let_children_hear_signals();
    let sandbox = Sandbox::new();
    for (ignored, stop) in [("HUP", "TERM"), ("INT TERM", "HUP"), ("HUP TERM", "INT")] {
        let run = "run xor --preset classic --threads 2 --keep-going --generations 100000000";
        let mut shell = Command::new("sh");
        let script = format!("trap '' {ignored}; exec \"$0\" {run} --out {stop}");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_neatwork")]).current_dir(sandbox.path(""));
        let mut child = shell.stderr(Stdio::piped()).spawn().unwrap();
        wait_for(&sandbox, &format!("{stop}/config.toml"), &mut child);
        let id = child.id().to_string();
        let send = |signal: &str| {
            assert!(Command::new("kill").args(["-s", signal, &id]).status().unwrap().success());
        };
        ignored.split(' ').for_each(send);
        sleep(Duration::from_millis(500));
        assert!(child.try_wait().unwrap().is_none(), "{ignored} stopped it");
        send(stop);
        if stop != "INT" {
            send(stop);
        }
        assert_fails(&child.wait_with_output().unwrap(), 1, "continue with: neatwork resume");
    }
}

#[test]
fn a_failed_write_or_a_damaged_checkpoint_harms_no_earlier_save() {
    let sandbox = Sandbox::new();
    sandbox.ok("run xor --preset classic --seed 1 --generations 3 --out run");
    sandbox.ok("run xor --preset classic --seed 1 --generations 9 --out whole");
    let saved = sandbox.read("run/checkpoint");

    // A cap on file size fails a write part of the way through, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" resume run --generations 9";
    let mut capped = Command::new("sh");
    capped.args(["-c", script, env!("CARGO_BIN_EXE_neatwork")]).current_dir(sandbox.path(""));
    // In a build with MPI, its shared memory would meet the cap first.
    capped.env("UCX_TLS", "self");
    assert_fails(&capped.output().unwrap(), 1, "cannot write run/checkpoint");
    assert!(sandbox.read("run/checkpoint") == saved);

    let champion = sandbox.read("run/champion.json");
    sandbox.write("run/checkpoint", &saved[..saved.len() / 2]);
    sandbox.refuses("resume run", "run/checkpoint: the checkpoint is damaged");
    assert!(sandbox.read("run/champion.json") == champion);

    sandbox.write("run/checkpoint", saved);
    sandbox.ok("resume run --generations 9");
    assert_same_run(&sandbox, "run", "whole");
}
