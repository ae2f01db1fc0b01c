//! Real jobs on this machine. Each test starts itself again under `mpiexec`, as every rank.

#[path = "../../../examples/own_search/tour.rs"]
mod tour;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::Duration,
};

use neatwork::{RunFolder, prelude::*, tasks::Flock};
use neatwork_mpi::Cluster;

const FOLDER: &str = "NEATWORK_JOB_FOLDER";

/// The folder that the ranks share, if this process is one of them.
fn as_rank() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}

/// Whether the job succeeded, and all that it printed. A job that hangs fails the test.
fn launch(ranks: usize, folder: &Path) -> (bool, String) {
    let output = Command::new("timeout")
        .args(["-k", "5", "100", "mpiexec", "-host", "127.0.0.1", "-n", &ranks.to_string()])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        .env(FOLDER, folder)
        // TCP over loopback, as between machines.
        .envs([("UCX_TLS", "tcp,self"), ("UCX_NET_DEVICES", "lo")])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!matches!(output.status.code(), None | Some(124 | 137)), "it hung: {printed}");
    (output.status.success(), printed)
}

/// Runs `rank` on each of so many ranks, and asserts that rank 0 alone got to its end.
fn job(ranks: &[usize], rank: impl FnOnce(&Path)) {
    if let Some(folder) = as_rank() {
        rank(&folder);
        return println!("rank 0 is done");
    }
    for &ranks in ranks {
        let (succeeded, printed) = launch(ranks, tempfile::tempdir().unwrap().path());
        assert!(succeeded && printed.matches("rank 0 is done").count() == 1, "{printed}");
    }
}

fn noisy_xor(net: &mut Network, trial: Trial) -> Evaluation {
    let outputs = [[0., 0.], [0., 1.], [1., 0.], [1., 1.]].map(|row| net.activate(&row)[0]);
    let fitness = 2.0 - outputs[0] + outputs[1] + outputs[2] - outputs[3];
    let noise = trial.seed.rng().within(0.1) + trial.shared_seed.rng().within(0.1);
    Evaluation::new((fitness + noise).into()).with_behaviour(outputs)
}

fn classic(generations: u64) -> Neat<'static> {
    Neat::new(2, 1).preset(Preset::Classic).seed(1).max_generations(generations)
}

fn files(folder: &Path) -> [Vec<u8>; 4] {
    let folder = RunFolder::new(folder);
    [folder.champion(), folder.history(), folder.config(), folder.checkpoint()]
        .map(|path| fs::read(path).unwrap())
}

#[test]
fn a_closure_gives_the_bytes_of_one_process() {
    job(&[1, 2, 4], |folder| {
        let mut leader = Cluster::new().threads(2).serve_seeded(noisy_xor).unwrap();
        let runs: [fn() -> Neat<'static>; 6] = [
            || classic(10).search(Reward::Pareto),
            || classic(10).substrate([Layer::grid(2, 1), Layer::grid(3, 3), Layer::grid(1, 1)]),
            || classic(30).recurrent(true),
            || classic(10).search(Reward::Novelty),
            || classic(2).population(20_000),
            || Neat::new(2, 1).seed(2).target(3.8),
        ];
        for (index, neat) in runs.iter().enumerate() {
            let [shared, alone] =
                ["shared", "alone"].map(|name| folder.join(format!("{name}-{index}")));
            let outcome = leader.run(neat().save_to(&shared)).unwrap();
            assert_eq!(outcome, neat().save_to(&alone).run_seeded(noisy_xor).unwrap());
            assert!(files(&shared) == files(&alone));
            let counts = leader.rank_evaluations();
            assert_eq!(counts.iter().sum::<u64>(), outcome.evaluations);
            assert!(counts[1..].iter().all(|&count| count > 0), "{counts:?}");
        }
    });
}

#[test]
fn objectives_come_back_from_the_ranks() {
    job(&[3], |_| {
        let objectives = |net: &mut Network| [[0.0, 1.0], [1.0, 0.5]].map(|x| net.activate(&x)[0]);
        let mut leader = Cluster::new().threads(1).serve(objectives).unwrap();
        let neat = || Neat::new(2, 1).search(Reward::Pareto).seed(1).max_generations(5);
        assert_eq!(leader.run(neat()).unwrap(), neat().run(objectives).unwrap());
    });
}

#[test]
fn an_arena_gives_the_outcome_of_one_process() {
    job(&[3], |_| {
        let arena = Flock::default().arena().variants(2);
        let mut leader = Cluster::new().serve_in(&arena).unwrap();
        let neat = || {
            let neat =
                Neat::fitting(&arena).seed(1).population(40).curriculum(2, -5.0).max_generations(4);
            neat.configure(|settings| settings.task.max_steps = Some(30))
        };
        let outcome = leader.run(neat()).unwrap();
        assert_eq!((outcome.stage_starts.len(), &outcome), (1, &neat().run_in(&arena).unwrap()));
    });
}

#[test]
fn a_search_of_ones_own_gives_the_bytes_of_one_process() {
    job(&[1, 3], |folder| {
        let mut cluster = Cluster::new().threads(2).serve_evaluator(tour::Map::default).unwrap();
        let open = |name: &str, generations| {
            let mut settings = Settings::default();
            settings.run.seed = Some(Seed(1));
            let run = Run::<_, ()>::new(tour::Comma::default(), settings).unwrap();
            let mut run = run.resume_or_save_to(folder.join(name)).unwrap();
            let mut goal = run.settings().goal.clone();
            goal.max_generations = Some(generations);
            run.set_goal(goal).unwrap();
            run
        };
        open("shared", 20).run(&mut cluster).unwrap();
        let outcome = open("shared", 50).run(&mut cluster).unwrap();
        assert_eq!(outcome, open("alone", 50).run(&mut tour::Map::default()).unwrap());
        assert!(files(&folder.join("shared")) == files(&folder.join("alone")));
        assert!(cluster.rank_evaluations().last() > Some(&0));
    });
}

#[test]
fn a_slow_rank_is_given_less() {
    job(&[3], |_| {
        let is_slow = std::env::var("PMI_RANK").unwrap() == "2";
        let fitness = |net: &mut Network| {
            thread::sleep(Duration::from_millis(if is_slow { 100 } else { 0 }));
            net.activate(&[1.0, 0.0])[0]
        };
        let mut leader = Cluster::new().threads(1).serve(fitness).unwrap();
        leader.run(classic(1).population(60)).unwrap();
        let counts = leader.rank_evaluations();
        assert!(counts[1] > 2 * counts[2] && counts[2] > 0, "{counts:?}");
    });
}

#[test]
fn an_error_ends_the_run_where_it_ends_one_process() {
    job(&[4], |_| {
        let fitness = |net: &mut Network, trial: Trial| match trial.seed.0 % 400 {
            0 => Err(format!("no power at {}", trial.seed)),
            _ => Ok(net.activate(&[1.0, 0.0])[0]),
        };
        let mut leader = Cluster::new().serve_seeded(fitness).unwrap();
        let [shared, alone] =
            [leader.run(classic(99)), classic(99).run_seeded(fitness)].map(Result::unwrap_err);
        let cause = |error: &neatwork::Error| {
            error.to_string().split_once("no power").unwrap().1.to_owned()
        };
        assert_eq!((cause(&shared), shared.best()), (cause(&alone), alone.best()));
    });
}

#[test]
fn a_panic_ends_the_job_with_its_message_while_others_are_stuck() {
    let Some(folder) = as_rank() else {
        let folder = tempfile::tempdir().unwrap();
        let (succeeded, printed) = launch(3, folder.path());
        assert!(!succeeded && printed.contains("panicked: the wheel came off"), "{printed}");
        return assert!(RunFolder::new(folder.path()).checkpoint().exists());
    };
    let calls = AtomicU64::new(0);
    let fitness = |_: &mut Network| match calls.fetch_add(1, Ordering::Relaxed) {
        0 => loop {
            thread::park();
        },
        5 => panic!("the wheel came off"),
        _ => 1.0,
    };
    let mut leader = Cluster::new().threads(2).serve(fitness).unwrap();
    leader.run(classic(99).save_to(folder)).unwrap();
}

#[test]
fn after_a_rank_is_killed_any_number_of_ranks_finish_the_run() {
    let Some(folder) = as_rank() else {
        let [alone, shared] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        classic(40).save_to(alone.path()).run_seeded(noisy_xor).unwrap();
        let endings = [3, 2, 5].map(|ranks| launch(ranks, shared.path()).0);
        assert_eq!(endings, [false, false, true]);
        return assert!(files(shared.path()) == files(alone.path()));
    };
    let calls = AtomicU64::new(0);
    let is_doomed = std::env::var("PMI_SIZE").unwrap() != "5";
    let fitness = |net: &mut Network, trial| {
        if is_doomed && calls.fetch_add(1, Ordering::Relaxed) == 700 {
            Command::new("sh").args(["-c", "kill -KILL $PPID"]).status().unwrap();
        }
        noisy_xor(net, trial)
    };
    let mut leader = Cluster::new().serve_seeded(fitness).unwrap();
    let neat = Neat::resume(&folder).unwrap_or_else(|_| classic(40).save_to(&folder));
    leader.run(neat.checkpoint_every(2)).unwrap();
}
