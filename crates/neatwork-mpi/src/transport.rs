//! Messages between ranks. MPI's own waits keep a core busy, so these nap.

use std::{
    collections::VecDeque,
    thread,
    time::{Duration, Instant},
};

use mpi::{Threading, environment::Universe, traits::*};

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank(pub usize);

impl Rank {
    pub const LEADER: Self = Self(0);
}

/// Dropping it waits until every rank has dropped its own.
pub struct Transport {
    universe: Universe,
    inbox: VecDeque<(Rank, Vec<u8>)>,
}

impl Transport {
    pub fn open() -> Result<Self, Error> {
        match mpi::initialize_with_threading(Threading::Funneled).ok_or(Error::Started)? {
            (_, Threading::Single) => Err(Error::NoThreads),
            (universe, _) => Ok(Self { universe, inbox: VecDeque::new() }),
        }
    }

    pub fn rank(&self) -> Rank {
        Rank(self.universe.world().rank() as usize)
    }

    pub fn ranks(&self) -> usize {
        self.universe.world().size() as usize
    }

    /// Takes in messages while it waits, since the other rank may be sending too.
    pub fn send(&mut self, Rank(to): Rank, bytes: &[u8]) {
        let (world, waiting) = (self.universe.world(), Instant::now());
        mpi::request::scope(|scope| {
            let mut request = world.process_at_rank(to as i32).immediate_send(scope, bytes);
            while let Err(unfinished) = request.test() {
                request = unfinished;
                self.collect();
                nap(waiting);
            }
        });
    }

    pub fn try_receive(&mut self) -> Option<(Rank, Vec<u8>)> {
        self.collect();
        self.inbox.pop_front()
    }

    pub fn receive(&mut self) -> (Rank, Vec<u8>) {
        let waiting = Instant::now();
        loop {
            match self.try_receive() {
                Some(message) => return message,
                None => nap(waiting),
            }
        }
    }

    fn collect(&mut self) {
        let world = self.universe.world();
        // One probe may only fetch a message from the wire, for the next to find.
        let probe = || world.any_process().immediate_matched_probe();
        if let Some(message) = probe().or_else(probe) {
            let (bytes, status) = message.matched_receive_vec();
            self.inbox.push_back((Rank(status.source_rank() as usize), bytes));
        }
    }
}

impl Drop for Transport {
    /// Over TCP, MPICH 4.0 hangs in `MPI_Finalize` if one rank begins it while another is still in
    /// some other call. This gives the last farewell time to arrive.
    fn drop(&mut self) {
        if self.ranks() > 1 {
            thread::sleep(Duration::from_millis(100));
        }
    }
}

/// How long to sleep before looking again: little against the wait so far, and never long.
pub fn patience(waiting: Instant) -> Duration {
    (waiting.elapsed() / 16).min(Duration::from_millis(1))
}

fn nap(waiting: Instant) {
    thread::sleep(patience(waiting));
}
