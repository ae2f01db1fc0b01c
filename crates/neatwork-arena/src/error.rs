//! Why an arena cannot score a network.

/// Why an arena cannot score a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The network's inputs and outputs are not the task's.
    #[error("the task has {} inputs and {} outputs, but the network has {} and {}", task.0, task.1, network.0, network.1)]
    Shape {
        /// The task's inputs and outputs.
        task: (usize, usize),
        /// The network's.
        network: (usize, usize),
    },
    /// A task cannot be cut into the rows that were asked for.
    #[error(
        "{inputs} inputs and {outputs} outputs do not make {rows} equal rows; give Episodes::rows a number that divides both"
    )]
    Rows {
        /// The rows asked for.
        rows: usize,
        /// The task's inputs.
        inputs: usize,
        /// Its outputs.
        outputs: usize,
    },
}
