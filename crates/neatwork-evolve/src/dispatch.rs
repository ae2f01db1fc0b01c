//! Sharing a batch among threads as they become free, with results in ask order.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use neatwork_core::Evaluation;
use neatwork_math::MAX_WIDTH;

use crate::{Batch, Failure, GoalSettings, Pause, Workers, pause::now};

/// Less work than this is done sooner than it is handed to a thread.
const WORTH_SHARING: Duration = Duration::from_micros(100);
/// About what it costs to move a member to another core's cache, and its result back.
const TRANSFER: Duration = Duration::from_nanos(200);
/// A batch that was taken for cheap is not, if it takes this long.
const MISJUDGED: Duration = Duration::from_micros(800);
/// Threads claim about this much work at a time.
const CLAIM: Duration = Duration::from_micros(100);
/// Only members that take this long may be waiting for something, and so gain from more threads
/// than there are cores.
const MAY_BE_WAITING: Duration = Duration::from_millis(1);
/// From this cost up, claiming members one at a time is cheap beside scoring them.
const WORTH_A_CLAIM: Duration = Duration::from_micros(1);

/// Hands out the members of batches to threads, and learns what they cost. It is what an
/// [`Evaluator`](crate::Evaluator) needs to run in parallel and to honour its batch's
/// [`Pause`]. Each thread has a state `S`, which lasts from batch to batch.
#[derive(Debug, Default)]
pub struct Dispatcher<S = ()> {
    /// If set, these replace the batch's.
    workers: Option<Workers>,
    /// The time that a member took in the last batch.
    cost: Option<Duration>,
    states: Vec<CachePadded<S>>,
    /// Each thread's results, kept for their capacity.
    buffers: Vec<Vec<(usize, Evaluation)>>,
    /// How many members a thread scores at once, if it has lanes.
    lanes: Option<usize>,
}

/// A value in cache lines of its own, so that writing it slows no other thread.
#[derive(Debug, Default)]
#[repr(align(128))]
struct CachePadded<S>(S);

struct Queue<'a> {
    ends_on: Option<&'a GoalSettings>,
    next: CachePadded<AtomicUsize>,
    /// Members from here on are not wanted. Only ever lowered.
    end: AtomicUsize,
    /// Under a budget in steps, what the finished members have left of it.
    steps_left: Option<AtomicUsize>,
    claim: usize,
    prefetch: &'a (dyn Fn(Range<usize>) + Sync),
    /// The most that one thread may hold, so that its lanes do not starve the others.
    fair_share: usize,
    pause: &'a Pause,
    should_pause: &'a (dyn Fn() -> bool + Sync),
}

/// One thread's view of a batch. It must finish every member that it claims and that is still
/// wanted.
#[repr(align(128))]
pub struct Jobs<'a> {
    queue: &'a Queue<'a>,
    claimed: Range<usize>,
    in_hand: usize,
    /// The results of the batch's first members, for as long as they come in order.
    leading: Vec<Evaluation>,
    finished: Vec<(usize, Evaluation)>,
    failure: Option<(usize, Failure)>,
    busy: Duration,
}

impl std::fmt::Debug for Jobs<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Jobs")
            .field("claimed", &self.claimed)
            .field("in_hand", &self.in_hand)
            .finish_non_exhaustive()
    }
}

impl<S: Default> Dispatcher<S> {
    /// A dispatcher that uses `workers`, whatever a batch says.
    pub fn with_workers(workers: Workers) -> Self {
        Self { workers: Some(workers), ..Self::default() }
    }

    /// A dispatcher for threads that each score up to `lanes` members at once. It never uses more
    /// threads than there are cores, which would only leave lanes empty.
    pub fn for_lanes(lanes: usize) -> Self {
        Self { lanes: Some(lanes.max(1)), ..Self::default() }
    }

    /// Runs `work` on as many threads as pay, and puts what they finish into the empty `results`.
    pub fn share<G: Sync>(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
        work: impl Fn(&mut S, &mut Jobs<'_>) + Sync,
    ) -> Result<(), Failure>
    where
        S: Send,
    {
        let (size, cost) = (batch.genomes.len(), self.cost.unwrap_or_default());
        let all = self.workers.as_ref().unwrap_or(batch.workers);
        let may_wait = cost >= MAY_BE_WAITING && self.lanes.is_none();
        let workers = if may_wait { all.clone() } else { all.within_cores() };
        let is_costly = cost.saturating_sub(TRANSFER).saturating_mul(size as u32) >= WORTH_SHARING;
        let threads = if is_costly { workers.count().min(size) } else { 1 };
        // A batch that was taken for cheap is cut short if it is not, so that its rest is shared.
        let is_guess = !is_costly && all.count() > 1;
        let guess = Pause { after: is_guess.then_some(MISJUDGED), interrupt: None };
        let (is_due, is_wrong) = (batch.pause.start(), guess.start());
        self.serve(batch, threads, &|| is_due() || is_wrong(), results, |states, jobs| {
            workers.for_each(states.iter_mut().zip(jobs), |(CachePadded(state), jobs)| {
                jobs.run(|jobs| work(state, jobs))
            });
        })
    }

    /// [`Dispatcher::share`] on the calling thread alone.
    pub fn keep<G: Sync>(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
        work: impl FnOnce(&mut S, &mut Jobs<'_>),
    ) -> Result<(), Failure> {
        self.serve(batch, 1, &batch.pause.start(), results, |states, jobs| {
            jobs[0].run(|jobs| work(&mut states[0].0, jobs))
        })
    }

    fn serve<G: Sync>(
        &mut self,
        batch: &Batch<'_, G>,
        threads: usize,
        should_pause: &(dyn Fn() -> bool + Sync),
        results: &mut Vec<Evaluation>,
        run: impl FnOnce(&mut [CachePadded<S>], &mut [Jobs<'_>]),
    ) -> Result<(), Failure> {
        let (genomes, prefetch) = (batch.genomes, batch.prefetch);
        let queue = Queue {
            ends_on: batch.ends_on,
            next: CachePadded::default(),
            end: AtomicUsize::new(genomes.len()),
            steps_left: batch.steps_left.map(|steps| AtomicUsize::new(saturated(steps))),
            claim: self.claim_size(batch, threads),
            fair_share: self.fair_share(genomes.len(), threads),
            pause: batch.pause,
            should_pause,
            prefetch: &|members| prefetch(genomes.get(members).unwrap_or_default()),
        };
        self.states.resize_with(self.states.len().max(threads), CachePadded::default);
        let mut all: Vec<_> = (0..threads)
            .map(|_| Jobs::new(&queue, self.buffers.pop().unwrap_or_default()))
            .collect();
        all[0].leading = std::mem::take(results);
        run(&mut self.states, &mut all);

        let end = queue.end.load(Relaxed).min(queue.next.0.load(Relaxed));
        let busy: Duration = all.iter().map(|jobs| jobs.busy).sum();
        self.cost = busy.checked_div(end as u32).filter(|cost| !cost.is_zero());
        let longest = all.iter_mut().max_by_key(|jobs| jobs.leading.len());
        *results = longest.map(|jobs| std::mem::take(&mut jobs.leading)).unwrap_or_default();
        results.resize_with(end, || Evaluation::new(f64::NAN));
        let mut failure = None;
        for mut jobs in all {
            for (index, evaluation) in jobs.finished.drain(..).filter(|(index, _)| *index < end) {
                results[index] = evaluation;
            }
            self.buffers.push(jobs.finished);
            // A failure beyond the end came after a solution or another failure.
            failure = failure.or(jobs.failure.filter(|(index, _)| *index == end));
        }
        // Members that were begun before the steps ran out are left out, so that threads do not change the run.
        if let Some(last) = batch.steps_left.and_then(|_| results.iter().position(batch.end_test()))
        {
            results.truncate(last + 1);
            return Ok(());
        }
        match failure {
            Some((_, failure)) if !results.last().is_some_and(|last| batch.ends_at(last)) => {
                Err(failure)
            }
            _ => Ok(()),
        }
    }

    /// Episodes often end together. Equal rounds of them, in whole vectors, leave no thread with the
    /// last round alone.
    fn fair_share(&self, size: usize, threads: usize) -> usize {
        let share = size.div_ceil(threads);
        match self.lanes.filter(|_| threads > 1) {
            Some(lanes) if share > lanes => {
                share.div_ceil(share.div_ceil(lanes)).next_multiple_of(MAX_WIDTH).min(lanes)
            }
            _ => share,
        }
    }

    fn claim_size<G>(&self, batch: &Batch<'_, G>, threads: usize) -> usize {
        // Any member may be the one that spends the last steps.
        let Some(cost) = self.cost.filter(|_| batch.steps_left.is_none()) else { return 1 };
        let by_time = (CLAIM.as_nanos() / cost.as_nanos().max(1)) as usize;
        let size = batch.genomes.len();
        let most = match threads {
            1 => size,
            // An interrupt would leave gaps between larger claims, and results after a gap are lost.
            _ if batch.pause.interrupt.is_some() && cost >= WORTH_A_CLAIM => 1,
            // Small claims let the threads end together.
            _ => size / threads / 16,
        };
        by_time.min(most).max(1)
    }
}

impl<'a> Jobs<'a> {
    fn new(queue: &'a Queue<'a>, finished: Vec<(usize, Evaluation)>) -> Self {
        Self {
            queue,
            claimed: 0..0,
            in_hand: 0,
            leading: Vec::new(),
            finished,
            failure: None,
            busy: Duration::ZERO,
        }
    }

    fn run(&mut self, work: impl FnOnce(&mut Self)) {
        /// Stops the other threads if this one panics.
        struct PanicGuard<'a>(&'a AtomicUsize);

        impl Drop for PanicGuard<'_> {
            fn drop(&mut self) {
                self.0.store(0, Relaxed);
            }
        }

        let (guard, started) = (PanicGuard(&self.queue.end), now());
        work(self);
        std::mem::forget(guard);
        self.busy = started.map_or(Duration::ZERO, |started| started.elapsed());
    }

    /// The index of a member to evaluate. After `None`, a thread with members in hand should ask
    /// again when it has finished one.
    #[inline]
    pub fn claim(&mut self) -> Option<usize> {
        if self.in_hand >= self.queue.fair_share {
            return None;
        }
        if self.claimed.is_empty() {
            self.claimed = self.queue.claim()?;
        } else if self.queue.pause.is_interrupted() {
            self.queue.end.fetch_min(self.claimed.start, Relaxed);
        }
        let index = self.claimed.next().filter(|&index| self.wants(index))?;
        self.in_hand += 1;
        Some(index)
    }

    /// The most members that it may have claimed and not finished.
    pub fn most_in_hand(&self) -> usize {
        self.queue.fair_share
    }

    /// Whether a claimed member's result is still needed. It is not once an earlier one has
    /// ended the batch or failed.
    #[inline]
    pub fn wants(&self, index: usize) -> bool {
        index < self.queue.end.load(Relaxed)
    }

    /// Hands in a member's result.
    #[inline(always)]
    pub fn finish(&mut self, index: usize, result: Result<Evaluation, Failure>) {
        self.in_hand -= 1;
        match result {
            Ok(evaluation) => {
                if self.queue.ends_on.is_some_and(|goal| goal.is_met_by(&evaluation)) {
                    self.queue.end.fetch_min(index + 1, Relaxed);
                }
                if let Some(left) = &self.queue.steps_left {
                    let spend =
                        |left: usize| Some(left.saturating_sub(saturated(evaluation.steps)));
                    let _ = left.fetch_update(Relaxed, Relaxed, spend);
                }
                if index == self.leading.len() {
                    self.leading.push(evaluation);
                } else {
                    self.finished.push((index, evaluation));
                }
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
        let is_spent = self.steps_left.as_ref().is_some_and(|left| left.load(Relaxed) == 0);
        if next >= self.end.load(Relaxed) || next > 0 && (is_spent || (self.should_pause)()) {
            return None;
        }
        let start = self.next.0.fetch_add(self.claim, Relaxed);
        (self.prefetch)(start..start + self.claim);
        Some(start..start + self.claim)
    }
}

/// Not every target has atomics of 64 bits. A batch that ends too soon is only asked for again.
fn saturated(steps: u64) -> usize {
    steps.try_into().unwrap_or(usize::MAX)
}
