//! Times MPI jobs on this machine, with TCP over loopback. It starts itself under `mpiexec`.
//!
//!     cargo run --release -p neatwork-benches --features mpi --bin cluster

use std::{
    error::Error,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use neatwork::{TaskName, prelude::*};
use neatwork_mpi::Cluster;

type Seconds = Result<f64, Box<dyn Error>>;

/// The time of a run whose fitness function sleeps for 10 to 50 ms.
fn sleeping(threads: usize) -> Seconds {
    let mut leader = Cluster::new().threads(threads).serve_seeded(|net, trial| {
        thread::sleep(Duration::from_secs_f64(0.01 + 0.04 * trial.seed.rng().unit()));
        net.activate(&[1.0, 0.0])[0]
    })?;
    let started = Instant::now();
    leader.run(Neat::new(2, 1).preset(Preset::Classic).seed(1).max_generations(5))?;
    Ok(started.elapsed().as_secs_f64())
}

/// Rank 0's own time for each genome: breeding, packing, and looking for messages.
fn leading() -> Seconds {
    let mut leader = Cluster::new().threads(1).serve_tasks()?;
    let neat = Neat::task(TaskName::Xor).preset(Preset::Classic).seed(1).population(10_000);
    let started = ThreadTime::now();
    let outcome = leader.run(neat.max_generations(100).keep_going())?;
    Ok(started.elapsed().as_secs_f64() / outcome.evaluations as f64)
}

fn launch(workers: usize, job: &[&str]) -> Seconds {
    let mut command = Command::new("mpiexec");
    command.envs([("UCX_TLS", "tcp,self"), ("UCX_NET_DEVICES", "lo")]);
    command
        .args(["-host", "127.0.0.1", "-n", &(workers + 1).to_string()])
        .arg(std::env::current_exe()?)
        .args(job);
    Ok(String::from_utf8(command.output()?.stdout)?.trim().parse()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [_, threads] => println!("{}", sleeping(threads.parse()?)?),
        [_] => println!("{}", leading()?),
        _ => {
            for threads in ["1", "2"] {
                let job = ["sleeping", threads];
                let (one, eight) = (launch(1, &job)?, launch(8, &job)?);
                println!(
                    "{threads} threads a rank: 1 worker {one:.2} s, 8 workers {eight:.2} s, ratio {:.2}",
                    one / eight
                );
            }
            println!("Rank 0 spends {:.2} µs on a genome", 1e6 * launch(1, &["leading"])?);
        }
    }
    Ok(())
}
