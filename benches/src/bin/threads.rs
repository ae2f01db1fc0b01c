//! Times runs on two threads against the same runs on one.
//!
//!     cargo run --release -p neatwork-benches --bin threads

use std::time::Instant;

use cpu_time::ProcessTime;
use neatwork::{TaskName, prelude::*};
use neatwork_benches::{median, with_range};

const ROUNDS: usize = 7;

/// Prints medians over rounds in which the two counts take turns. Two separate runs at once show
/// the most that the machine allows. The serial share is the time for which one of two threads is
/// idle, as a share of the time on one.
fn compare(what: &str, seeds: u64, neat: impl Fn() -> Neat<'static> + Sync) {
    let time = |threads| {
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        for seed in 1..=seeds {
            neat().seed(seed).threads(threads).solve().expect("the settings are valid");
        }
        (wall.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64())
    };
    let time_two_runs = || {
        let wall = Instant::now();
        std::thread::scope(|scope| {
            scope.spawn(|| time(1));
            time(1);
        });
        wall.elapsed().as_secs_f64()
    };
    let rounds = [(); ROUNDS].map(|()| {
        let ((one, _), (two, busy), both) = (time(1), time(2), time_two_runs());
        [one / seeds as f64, one / two, 2.0 * one / both, (2.0 * two - busy) / one]
    });
    let [run, speed_up, apart, serial] = [0, 1, 2, 3].map(|at| rounds.map(|round| round[at]));
    let (run, serial) = (1e3 * median(run), 100.0 * median(serial));
    let (speed_up, apart) = (with_range(&speed_up, 2), with_range(&apart, 2));
    println!("| {what} | {run:.1} ms | {speed_up} | {apart} | {serial:.1}% |");
}

fn classic(task: TaskName, population: usize, generations: u64) -> Neat<'static> {
    let neat = Neat::task(task).preset(Preset::Classic).population(population).keep_going();
    neat.max_generations(generations).configure(|settings| settings.task.max_steps = Some(1000))
}

fn main() {
    use TaskName::{DoublePole, DoublePoleHidden, SwingUp, Walker, Xor};
    println!("| Run | On one thread | Speed-up on two | Two separate runs | Serial share |");
    println!("|---|---|---|---|---|");
    compare("Double pole, population 10,000", 1, || classic(DoublePole, 10_000, 60));
    compare("Double pole, population 150", 10, || classic(DoublePole, 150, 60));
    compare("XOR, population 10,000", 1, || classic(Xor, 10_000, 100));
    compare("XOR, population 2,500", 2, || classic(Xor, 2500, 100));
    compare("XOR, population 1,000", 5, || classic(Xor, 1000, 100));
    compare("XOR, population 150", 30, || classic(Xor, 150, 100));
    compare("Default search, XOR", 300, || Neat::task(Xor));
    compare("Default search, double pole", 10, || Neat::task(DoublePole));
    compare("Default search, no velocities", 5, || Neat::task(DoublePoleHidden));
    compare("Default search, swing-up", 2, || Neat::task(SwingUp));
    compare("Default search, walker", 1, || {
        Neat::task(Walker).keep_going().max_evaluations(10_000)
    });
}
