//! Sharing a batch among workers as they become free, with results in ask order.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use neatwork_core::{Evaluation, Genome};

use crate::{Batch, Failure, Pause, Workers, batch::Purpose, pause::now};

/// Less work than this is done sooner than a helper can be woken.
const WORTH_SHARING: Duration = Duration::from_micros(400);
/// Workers claim about this much work at a time.
const CLAIM: Duration = Duration::from_micros(100);

/// Hands out the members of batches, and learns what they cost.
#[derive(Clone, Debug)]
pub struct Dispatcher {
    workers: Workers,
    /// The time that a member took in the last batch.
    cost: Option<Duration>,
    pause: Pause,
    /// Each worker's results, kept for their buffers.
    trays: Vec<Vec<(usize, Evaluation)>>,
}

/// A value in cache lines of its own, so that writing it slows no other thread.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Apart<S>(S);

struct Queue<'a> {
    purpose: Purpose<'a>,
    next: Apart<AtomicUsize>,
    /// Members from here on are not wanted. Only ever lowered.
    end: AtomicUsize,
    claim: usize,
    prefetch: &'a (dyn Fn(Range<usize>) + Sync),
    /// The most that one worker may hold, so that its lanes do not starve the others.
    fair_share: usize,
    should_pause: &'a (dyn Fn() -> bool + Sync),
}

/// One worker's view of a batch. It must finish every member that it claims and that is still
/// wanted.
// Apart from the other workers' desks, in the caches.
#[repr(align(128))]
pub struct Desk<'a> {
    queue: &'a Queue<'a>,
    claimed: Range<usize>,
    in_hand: usize,
    finished: Vec<(usize, Evaluation)>,
    failure: Option<(usize, Failure)>,
    busy: Duration,
}

impl Dispatcher {
    /// A dispatcher for these workers.
    pub fn new(workers: Workers, pause: Pause) -> Self {
        Self { workers, cost: None, pause, trays: Vec::new() }
    }

    /// Runs `work` on as many threads as pay. Each has one of `states` to itself; missing ones
    /// are added.
    pub fn share<G: Genome, S: Default + Send>(
        &mut self,
        batch: &Batch<'_, G>,
        states: &mut Vec<Apart<S>>,
        results: &mut Vec<Evaluation>,
        work: impl Fn(&mut S, &mut Desk<'_>) + Sync,
    ) -> Result<(), Failure> {
        let size = batch.genomes.len();
        let is_costly =
            self.cost.is_some_and(|cost| cost.saturating_mul(size as u32) >= WORTH_SHARING);
        let threads = if is_costly { self.workers.count().min(size) } else { 1 };
        // A batch that was taken for cheap is cut short if it is not, so that its rest is shared.
        let is_trial = !is_costly && self.workers.count() > 1;
        let (pause, trial) = (
            self.pause.start(),
            Pause { after: is_trial.then_some(2 * WORTH_SHARING), interrupt: None }.start(),
        );
        states.resize_with(states.len().max(threads), Apart::default);
        self.serve(batch, threads, &|| pause() || trial(), results, |workers, desks| {
            workers.for_each(states.iter_mut().zip(desks), |(Apart(state), desk)| {
                desk.attend(|desk| work(state, desk))
            });
        })
    }

    /// Runs `work` on the calling thread.
    pub fn keep<G: Genome>(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
        work: impl FnOnce(&mut Desk<'_>),
    ) -> Result<(), Failure> {
        self.serve(batch, 1, &self.pause.start(), results, |_, desks| desks[0].attend(work))
    }

    fn serve<G: Genome>(
        &mut self,
        batch: &Batch<'_, G>,
        threads: usize,
        should_pause: &(dyn Fn() -> bool + Sync),
        results: &mut Vec<Evaluation>,
        staff: impl FnOnce(&Workers, &mut [Desk<'_>]),
    ) -> Result<(), Failure> {
        let size = batch.genomes.len();
        let fair_share = size.div_ceil(threads);
        let claim =
            self.cost.map_or(1, |cost| (CLAIM.as_nanos() / cost.as_nanos().max(1)) as usize);
        let queue = Queue {
            purpose: batch.purpose,
            next: Apart::default(),
            end: AtomicUsize::new(size),
            // Small claims let the workers end together.
            claim: claim.min(if threads > 1 { fair_share / 16 } else { size }).max(1),
            fair_share,
            should_pause,
            prefetch: &|members| {
                batch.genomes.get(members).into_iter().flatten().for_each(G::prefetch)
            },
        };
        let mut desks: Vec<_> =
            (0..threads).map(|_| Desk::new(&queue, self.trays.pop().unwrap_or_default())).collect();
        staff(&self.workers, &mut desks);

        let end = queue.end.load(Relaxed).min(queue.next.0.load(Relaxed));
        let busy: Duration = desks.iter().map(|desk| desk.busy).sum();
        self.cost = busy.checked_div(end as u32).filter(|cost| !cost.is_zero());
        results.resize_with(end, || Evaluation::new(f64::NAN));
        let mut failure = None;
        for mut desk in desks {
            for (index, evaluation) in desk.finished.drain(..).filter(|(index, _)| *index < end) {
                results[index] = evaluation;
            }
            self.trays.push(desk.finished);
            // A failure beyond the end came after a solution or another failure.
            failure = failure.or(desk.failure.filter(|(index, _)| *index == end));
        }
        match failure {
            Some((_, failure))
                if !results.last().is_some_and(|last| queue.purpose.ends_at(last)) =>
            {
                Err(failure)
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Desk<'a> {
    fn new(queue: &'a Queue<'a>, finished: Vec<(usize, Evaluation)>) -> Self {
        Self { queue, claimed: 0..0, in_hand: 0, finished, failure: None, busy: Duration::ZERO }
    }

    fn attend(&mut self, work: impl FnOnce(&mut Self)) {
        /// Calls the other workers off when this one panics.
        struct Alarm<'a>(&'a AtomicUsize);

        impl Drop for Alarm<'_> {
            fn drop(&mut self) {
                self.0.store(0, Relaxed);
            }
        }

        let (alarm, started) = (Alarm(&self.queue.end), now());
        work(self);
        std::mem::forget(alarm);
        self.busy = started.map_or(Duration::ZERO, |started| started.elapsed());
    }

    /// The index of a member to evaluate. After `None`, a worker with members in hand should ask
    /// again when it has finished one.
    #[inline]
    pub fn claim(&mut self) -> Option<usize> {
        if self.in_hand >= self.queue.fair_share {
            return None;
        }
        if self.claimed.is_empty() {
            self.claimed = self.queue.claim()?;
        }
        let index = self.claimed.next().filter(|&index| self.wants(index))?;
        self.in_hand += 1;
        Some(index)
    }

    /// Whether a claimed member's result is still needed. It is not once an earlier one has
    /// solved the task or failed.
    #[inline]
    pub fn wants(&self, index: usize) -> bool {
        index < self.queue.end.load(Relaxed)
    }

    /// Hands in a member's result.
    #[inline]
    pub fn finish(&mut self, index: usize, result: Result<Evaluation, Failure>) {
        self.in_hand -= 1;
        match result {
            Ok(evaluation) => {
                if self.queue.purpose.ends_at(&evaluation) {
                    self.queue.end.fetch_min(index + 1, Relaxed);
                }
                self.finished.push((index, evaluation));
            }
            Err(failure) => {
                if self.queue.end.fetch_min(index, Relaxed) > index {
                    self.failure = Some((index, failure));
                }
            }
        }
    }
}

impl Queue<'_> {
    fn claim(&self) -> Option<Range<usize>> {
        let next = self.next.0.load(Relaxed);
        if next >= self.end.load(Relaxed) || next > 0 && (self.should_pause)() {
            return None;
        }
        let start = self.next.0.fetch_add(self.claim, Relaxed);
        (self.prefetch)(start..start + self.claim);
        Some(start..start + self.claim)
    }
}
