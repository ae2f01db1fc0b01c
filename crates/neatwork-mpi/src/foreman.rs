//! Sharing a batch among the workers' threads as they become free, with results in ask order.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    time::Duration,
};

use neatwork::{
    Delegate, TaskSettings, Trial,
    core::Evaluation,
    evolve::{Batch, Failure, Pause},
    genome::Genome,
    net::Wiring,
};

use crate::{
    Error,
    message::{BatchNumber, Fault, Label, Member, Order, Reply, Scores, Terms, encode, take},
    post::{Post, Rank},
};

/// A parcel should outlast its messages, but not keep a save or an interrupt waiting.
const SHORTEST: Duration = Duration::from_millis(2);
const LONGEST: Duration = Duration::from_secs(1);
/// These keep a parcel and its results within MPI's 2 GiB.
const MOST_MEMBERS: usize = 2048;
const MOST_BYTES: usize = 16 << 20;

pub struct Foreman {
    post: Post,
    /// Each worker's rank, once for each of its threads that is free.
    free: VecDeque<Rank>,
    threads: usize,
    lanes: usize,
    batch: BatchNumber,
    /// The time that a network has lately taken.
    cost: Option<Duration>,
    terms: Option<Terms>,
    pub evaluations: Vec<u64>,
}

impl Foreman {
    /// Waits until every worker is ready.
    pub fn new(mut post: Post, lanes: usize) -> Self {
        let mut seats = Vec::new();
        for _ in 1..post.ranks() {
            if let (rank, Reply::Ready { threads }) = receive(&mut post) {
                seats.extend((0..threads).map(|thread| (thread, rank.0)));
            }
        }
        // A small batch goes to every rank before it goes to any twice.
        seats.sort_unstable();
        Self {
            threads: seats.len(),
            free: seats.into_iter().map(|(_, rank)| Rank(rank)).collect(),
            lanes,
            batch: BatchNumber::default(),
            cost: None,
            terms: None,
            evaluations: vec![0; post.ranks()],
            post,
        }
    }

    pub fn begin_run(&mut self) {
        (self.cost, self.terms) = (None, None);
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
    fn send(
        &mut self,
        rank: Rank,
        terms: &Terms,
        batch: &Batch<'_, Genome>,
        mut members: Range<usize>,
    ) -> usize {
        let mut bytes =
            encode(&Order::Score(Label { batch: self.batch, first: members.start }, terms.clone()));
        let (mut wiring, mut member) = (Wiring::default(), Member::default());
        for index in members.by_ref() {
            batch.genomes()[index].wire(&mut wiring);
            member.write(&wiring, Trial::of(batch, index), &mut bytes);
            if bytes.len() > MOST_BYTES {
                break;
            }
        }
        self.post.send(rank, &bytes);
        members.start
    }

    /// Waits for a thread to become free. Its results are `None` if their batch has ended.
    fn collect(&mut self) -> Option<(Rank, usize, Scores)> {
        let (rank, Reply::Scored(label, scores)) = receive(&mut self.post) else { return None };
        self.free.push_back(rank);
        if let Some(latest) = scores.time.checked_div(scores.results.len() as u32) {
            self.cost = Some(self.cost.map_or(latest, |cost| (3 * cost + latest) / 4));
        }
        (label.batch == self.batch).then_some((rank, label.first, scores))
    }
}

impl Delegate for &mut Foreman {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Genome>,
        task: &TaskSettings,
        pause: &Pause,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        let terms = match &self.terms {
            Some(terms) => terms.clone(),
            None => {
                self.terms.insert(Terms { task: task.clone(), checksum: task.checksum()? }).clone()
            }
        };
        self.batch.0 += 1;
        let (whole, should_pause) = (batch.genomes().len(), pause.start());
        let (mut sent, mut wanted, mut early) = (0, whole, BTreeMap::new());
        loop {
            if sent > 0 && should_pause() {
                wanted = wanted.min(sent);
            }
            while sent < wanted
                && let Some(rank) = self.free.pop_front()
            {
                let members = sent..sent + self.parcel_size(wanted - sent, whole);
                sent = self.send(rank, &terms, batch, members);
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
                    self.evaluations[rank] += u64::from(batch.is_counted());
                    if batch.ends_at(results.push_mut(result)) {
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

impl Drop for Foreman {
    fn drop(&mut self) {
        let workers = (1..self.post.ranks()).map(Rank);
        workers.clone().for_each(|rank| self.post.send(rank, &encode(&Order::Leave)));
        // MPI may not end while a message is on its way.
        workers.for_each(|_| while !matches!(receive(&mut self.post), (_, Reply::Left)) {});
    }
}

fn receive(post: &mut Post) -> (Rank, Reply) {
    let (rank, bytes) = post.receive();
    (rank, take(&mut &bytes[..]))
}
