//! Sharing a batch among the workers' threads as they become free, with results in ask order.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    time::Duration,
};

use neatwork::{
    core::Evaluation,
    evolve::{Batch, Failure},
};

use crate::{
    Error,
    message::{BatchNumber, Fault, Label, Order, Reply, Scores, Terms, append, encode, take},
    transport::{Rank, Transport},
};

/// A parcel should outlast its messages, but not keep a save or an interrupt waiting.
const SHORTEST: Duration = Duration::from_millis(2);
const LONGEST: Duration = Duration::from_secs(1);
/// These keep a parcel and its results within MPI's 2 GiB.
const MOST_MEMBERS: usize = 2048;
const MOST_BYTES: usize = 16 << 20;

pub struct Scheduler {
    transport: Transport,
    /// Each worker's rank, once for each of its threads that is free.
    free: VecDeque<Rank>,
    threads: usize,
    lanes: usize,
    batch: BatchNumber,
    /// The time that a network has lately taken.
    cost: Option<Duration>,
    pub evaluations: Vec<u64>,
}

impl Scheduler {
    /// Waits until every worker is ready.
    pub fn new(mut transport: Transport, lanes: usize) -> Self {
        let mut threads = Vec::new();
        for _ in 1..transport.ranks() {
            if let (rank, Reply::Ready { threads: count }) = receive(&mut transport) {
                threads.extend((0..count).map(|thread| (thread, rank.0)));
            }
        }
        // A small batch goes to every rank before it goes to any twice.
        threads.sort_unstable();
        Self {
            threads: threads.len(),
            free: threads.into_iter().map(|(_, rank)| Rank(rank)).collect(),
            lanes,
            batch: BatchNumber::default(),
            cost: None,
            evaluations: vec![0; transport.ranks()],
            transport,
        }
    }

    pub fn begin_run(&mut self) {
        self.cost = None;
        self.evaluations.fill(0);
    }

    /// Parcels shrink as a batch runs out, so that the threads end together.
    fn parcel_size(&self, left: usize, whole: usize) -> usize {
        let within = |time: Duration| {
            self.cost.map_or(1, |cost| (time.as_nanos() / cost.as_nanos().max(1)) as usize)
        };
        let least = within(SHORTEST).max(self.lanes).min(whole.div_ceil(self.threads));
        (left / (2 * self.threads)).min(within(LONGEST)).max(least).min(left).min(MOST_MEMBERS)
    }

    /// Sends the first of `members` that fit a message, and returns the index after the last.
    fn send<G>(
        &mut self,
        rank: Rank,
        terms: &Terms,
        batch: &Batch<'_, G>,
        mut members: Range<usize>,
        pack: &mut impl FnMut(&G, &mut Vec<u8>),
    ) -> usize {
        let mut bytes = encode(&Order::Score(
            Label { batch: self.batch, first: members.start },
            terms.clone().into(),
        ));
        for index in members.by_ref() {
            append(&batch.trial(index), &mut bytes);
            pack(&batch.genomes()[index], &mut bytes);
            if bytes.len() > MOST_BYTES {
                break;
            }
        }
        self.transport.send(rank, &bytes);
        members.start
    }

    /// Waits for a thread to become free. Its results are `None` if their batch has ended.
    fn collect(&mut self) -> Option<(Rank, usize, Scores)> {
        let (rank, Reply::Scored(label, scores)) = receive(&mut self.transport) else {
            return None;
        };
        self.free.push_back(rank);
        if let Some(latest) = scores.time.checked_div(scores.results.len() as u32) {
            self.cost = Some(self.cost.map_or(latest, |cost| (3 * cost + latest) / 4));
        }
        (label.batch == self.batch).then_some((rank, label.first, scores))
    }

    /// Whether there is no other rank.
    pub fn is_alone(&self) -> bool {
        self.transport.ranks() == 1
    }

    /// Has the workers score a batch. `pack` appends a genome to a message, as they expect it.
    pub fn evaluate<G>(
        &mut self,
        batch: &Batch<'_, G>,
        terms: &Terms,
        mut pack: impl FnMut(&G, &mut Vec<u8>),
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        self.batch.0 += 1;
        let (whole, should_pause) = (batch.genomes().len(), batch.pause().start());
        let (mut sent, mut wanted, mut early) = (0, whole, BTreeMap::new());
        let mut ends_batch = batch.end_test();
        loop {
            if sent > 0 && should_pause() {
                wanted = wanted.min(sent);
            }
            while sent < wanted
                && let Some(rank) = self.free.pop_front()
            {
                let members = sent..sent + self.parcel_size(wanted - sent, whole);
                sent = self.send(rank, terms, batch, members, &mut pack);
            }
            if results.len() == wanted {
                return Ok(());
            }
            let Some((Rank(rank), first, scores)) = self.collect() else { continue };
            // Whatever caused a panic may keep other parcels from ever coming back.
            if let Some(Fault::Panic(message)) = scores.fault {
                return Err(Error::Panicked { rank, message }.into());
            }
            if scores.fault.is_some() || scores.results.iter().any(|result| batch.ends_at(result)) {
                wanted = wanted.min(sent);
            }
            early.insert(first, (rank, scores));
            while let Some((rank, scores)) = early.remove(&results.len()) {
                for result in scores.results {
                    self.evaluations[rank] += 1;
                    let is_last = ends_batch(&result);
                    results.push(result);
                    if is_last {
                        return Ok(());
                    }
                }
                if let Some(Fault::Error(message)) = scores.fault {
                    return Err(Error::Failed { rank, message }.into());
                }
            }
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        let workers = (1..self.transport.ranks()).map(Rank);
        workers.clone().for_each(|rank| self.transport.send(rank, &encode(&Order::Leave)));
        // MPI may not end while a message is on its way.
        workers.for_each(|_| while !matches!(receive(&mut self.transport), (_, Reply::Left)) {});
    }
}

fn receive(transport: &mut Transport) -> (Rank, Reply) {
    let (rank, bytes) = transport.receive();
    (rank, take(&mut &bytes[..]))
}
