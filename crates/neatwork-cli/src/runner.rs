//! Where runs take place: in this process, or with the `mpi` feature on all the ranks of a job.

use std::sync::{Arc, atomic::AtomicBool};

use neatwork::{Error, Neat, Outcome};

use crate::{failure::Failure, flags::Machine};

pub struct Runner {
    interrupt: Arc<AtomicBool>,
    #[cfg(not(feature = "mpi"))]
    machine: Machine,
    #[cfg(feature = "mpi")]
    leader: neatwork_mpi::Leader<'static>,
}

#[cfg(not(feature = "mpi"))]
impl Runner {
    pub fn new(machine: Machine, interrupt: Arc<AtomicBool>) -> Result<Self, Failure> {
        Ok(Self { interrupt, machine })
    }

    pub fn solve(&mut self, mut neat: Neat<'_>) -> Result<Outcome, Error> {
        if let Some(threads) = self.machine.threads {
            neat = neat.threads(threads);
        }
        neat.simd(self.machine.simd()).interrupt_on(self.interrupt.clone()).solve()
    }

    pub fn rank_evaluations(&self) -> Option<&[u64]> {
        None
    }
}

#[cfg(feature = "mpi")]
impl Runner {
    /// Returns on rank 0 only.
    pub fn new(machine: Machine, interrupt: Arc<AtomicBool>) -> Result<Self, Failure> {
        use neatwork_mpi::Cluster;
        let mut cluster = Cluster::new();
        if let Some(threads) = machine.threads {
            cluster = cluster.threads(threads);
        }
        let leader = cluster.simd(machine.simd()).serve_tasks();
        Ok(Self { interrupt, leader: leader.map_err(|error| Failure::Other(error.to_string()))? })
    }

    pub fn solve(&mut self, neat: Neat<'_>) -> Result<Outcome, Error> {
        self.leader.run(neat.interrupt_on(self.interrupt.clone()))
    }

    pub fn rank_evaluations(&self) -> Option<&[u64]> {
        Some(self.leader.rank_evaluations())
    }
}
