//! What can go wrong in a conversion.

use std::path::PathBuf;

/// Why something could not be converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or a value is not allowed.
    #[error(transparent)]
    Core(#[from] neatwork::core::Error),
    /// A line of a settings file is at fault.
    #[error("line {line}: {fault}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong, and the cure.
        fault: String,
    },
    /// A settings file says nothing about genomes.
    #[error(
        "it has no genome settings; add the [DefaultGenome] section, with keys such as conn_add_prob"
    )]
    NoGenome,
    /// A settings file does not tell whether its fitness is minimised.
    #[error(
        "line {line}: fitness_criterion = min minimises from neat-python 2.1 on, but earlier versions maximise, and the file fits both; pass --objective minimize or --objective maximize (in Rust, Options::objective)"
    )]
    NoObjective {
        /// Counted from 1.
        line: usize,
    },
    /// A CTRNN's file does not hold its time step.
    #[error(
        "a ctrnn's file does not hold its time step; pass --dt SECONDS (in Rust, Options::dt), as the time_step that you gave to advance"
    )]
    NoTimeStep,
    /// An option was given that means nothing for this kind of file.
    #[error("--{option} is only for {purpose}; leave it out")]
    NeedlessOption {
        /// Its name.
        option: &'static str,
        /// The files that it is for.
        purpose: &'static str,
    },
    /// A network file is broken, or holds what cannot be run.
    #[error("{0}")]
    Network(String),
    /// Any of the others, in a file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        error: Box<Error>,
    },
}
