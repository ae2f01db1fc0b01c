//! Timing two ways to do the same work.

use std::hint::black_box;

use cpu_time::ProcessTime;
use neatwork_benches::{median, with_range};

const ROUNDS: usize = 5;

/// Runs each side in turn, and prints medians of the CPU time for a unit of the work that it
/// returns, with the range of their ratio.
pub fn compare(what: &str, mut first: impl FnMut() -> u64, mut second: impl FnMut() -> u64) {
    let time = |work: &mut dyn FnMut() -> u64| {
        let started = ProcessTime::now();
        let units = black_box(work());
        started.elapsed().as_secs_f64() * 1e9 / units as f64
    };
    let rounds = [(); ROUNDS].map(|()| {
        let (first, second) = (time(&mut first), time(&mut second));
        [first, second, first / second]
    });
    let [first, second, ratio] = [0, 1, 2].map(|figure| rounds.map(|round| round[figure]));
    let (first, second, ratio) = (median(first), median(second), with_range(&ratio, 2));
    println!("| {what} | {first:.1} ns | {second:.1} ns | {ratio} |");
}
