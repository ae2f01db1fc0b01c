//! What can go wrong in a job.

/// Why a job could not start, or why a run's fitness failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// MPI was started before.
    #[error(
        "MPI can start only once in a process; keep the first leader, and use it for every run"
    )]
    Started,
    /// The MPI library cannot live beside threads.
    #[error("this MPI library was built without threads; use one that has MPI_THREAD_FUNNELED")]
    NoThreads,
    /// A worker's fitness function returned an error, or its task could not be set up.
    #[error("on rank {rank}: {message}")]
    Failed {
        /// The worker.
        rank: usize,
        /// The error's own message.
        message: String,
    },
    /// A worker panicked.
    #[error("rank {rank} panicked: {message}")]
    Panicked {
        /// The worker.
        rank: usize,
        /// The panic's message.
        message: String,
    },
}
