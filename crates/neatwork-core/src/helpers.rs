//! The threads that help the calling one.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
    vec::Vec,
};

/// A thread that waits stays awake for this long. Waking one can take a tenth of a millisecond,
/// which is much of a small generation.
const STAY_AWAKE: Duration = Duration::from_micros(250);

/// Threads that last from one piece of work to the next.
#[derive(Debug)]
pub(crate) struct Pool {
    threads: rayon_core::ThreadPool,
    /// The pieces of work that have been handed out.
    rounds: Arc<AtomicUsize>,
}

impl Pool {
    /// `None` if the system will not start them.
    pub fn start(size: usize) -> Option<Self> {
        let threads = rayon_core::ThreadPoolBuilder::new().num_threads(size).build().ok()?;
        Some(Self { threads, rounds: Arc::default() })
    }

    /// Does `work` on the calling thread and on this many helpers.
    pub fn work(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        let busy = AtomicUsize::new(helpers);
        let round = self.threads.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    work();
                    busy.fetch_sub(1, Relaxed);
                });
            }
            let round = self.rounds.fetch_add(1, Relaxed).wrapping_add(1);
            work();
            stay_awake_while(|| busy.load(Relaxed) > 0);
            round
        });
        for _ in 0..helpers {
            let rounds = Arc::clone(&self.rounds);
            self.threads.spawn(move || stay_awake_while(|| rounds.load(Relaxed) == round));
        }
    }
}

fn stay_awake_while(is_waiting: impl Fn() -> bool) {
    let started = Instant::now();
    while is_waiting() && started.elapsed() < STAY_AWAKE {
        std::thread::yield_now();
    }
}

/// Does `work` on the calling thread and on as many of `helpers` as the system will start.
pub(crate) fn work_on_new_threads(helpers: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let threads: Vec<_> = (0..helpers).map_while(start).collect();
        work();
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
