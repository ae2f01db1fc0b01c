//! Why a command failed, and the exit status that says so.

use std::{io, process::ExitCode};

use neatwork::Error;

use crate::commands::remark;

pub enum Failure {
    /// What clap has to say: a mistake in the arguments, or the help.
    Usage(clap::Error),
    /// Bad input: status 2.
    Input(String),
    /// Anything else: status 1.
    Other(String),
    /// Whoever read the output has all that they want.
    ClosedPipe,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Usage(error) => {
                let _ = error.print();
                return ExitCode::from(error.exit_code() as u8);
            }
            Self::Input(message) => (2, message),
            Self::Other(message) => (1, message),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        remark(format_args!("error: {message}"));
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use neatwork::{core::Error::Write, net};
        match error.cause() {
            Error::Core(Write { .. })
            | Error::Network(net::Error::Core(Write { .. }))
            | Error::Search(_) => Self::Other(error.to_string()),
            _ => Self::Input(error.to_string()),
        }
    }
}

impl From<neatwork::tasks::Error> for Failure {
    fn from(error: neatwork::tasks::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<neatwork::net::Error> for Failure {
    fn from(error: neatwork::net::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<neatwork_steer::Error> for Failure {
    fn from(error: neatwork_steer::Error) -> Self {
        use neatwork_mlp::Error::{Core, Diverged};
        match error {
            neatwork_steer::Error::Core(error) | neatwork_steer::Error::Training(Core(error)) => {
                Error::from(error).into()
            }
            neatwork_steer::Error::Training(Diverged(_)) => Self::Other(error.to_string()),
            _ => Self::Input(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the output: {error}")),
        }
    }
}
