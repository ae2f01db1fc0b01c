//! Spreading independent runs over threads.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// The result of each job, in their order. Each thread has a state, and all stop at an error.
pub fn in_parallel<J: Sync, S, T: Send, E: Send>(
    jobs: &[J],
    threads: usize,
    state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, &J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut state, mut done) = (state(), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return Ok(done) };
            let result = run(&mut state, job);
            done.push((index, result.inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?));
        }
    };
    let parts = thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        let parts = workers.into_iter().map(|worker| worker.join().expect("a run panicked"));
        parts.collect::<Result<Vec<_>, E>>()
    })?;
    let mut done = Vec::from_iter(parts.into_iter().flatten());
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
