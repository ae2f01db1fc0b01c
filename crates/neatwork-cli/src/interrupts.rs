//! Turning Ctrl-C and other signals into a request to save and stop.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// The flag that a signal raises. Call it before any thread starts.
///
/// If it cannot listen, a signal just kills the run, which its last checkpoint survives.
pub fn catch() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    listen(flag.clone());
    flag
}

/// A second Ctrl-C ends the program at once.
fn on_ctrl_c(flag: &AtomicBool) {
    if flag.swap(true, Ordering::Relaxed) {
        std::process::exit(1);
    }
}

#[cfg(windows)]
fn listen(flag: Arc<AtomicBool>) {
    let _ = ctrlc::set_handler(move || on_ctrl_c(&flag));
}

/// A handler would undo `nohup`, so the signals are blocked, and one thread waits for them.
#[cfg(unix)]
fn listen(flag: Arc<AtomicBool>) {
    use nix::sys::signal::{SigSet, Signal};

    let ignored = ignored_signals().unwrap_or(0);
    let is_heeded = |signal: &Signal| ignored >> (*signal as i32 - 1) & 1 == 0;
    let stops = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];
    let signals = SigSet::from_iter(stops.into_iter().filter(is_heeded));
    let wait = move || {
        while let Ok(signal) = signals.wait() {
            match signal {
                Signal::SIGINT => on_ctrl_c(&flag),
                // A closing terminal and `timeout` each send theirs twice.
                _ => flag.store(true, Ordering::Relaxed),
            }
        }
    };
    if signals.thread_block().is_ok() && std::thread::Builder::new().spawn(wait).is_err() {
        let _ = signals.thread_unblock();
    }
}

/// A bit for each ignored signal, on Linux, which delivers even those to a thread that waits.
/// macOS has no such file, and drops them.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
