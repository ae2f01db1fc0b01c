//! The name of one evaluation.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Trial};

/// Names one evaluation of one run until it is told. It prints as text that parses back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket {
    pub(crate) run: u32,
    pub(crate) number: u64,
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}-{}", self.run, self.number)
    }
}

impl FromStr for Ticket {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = |(run, number): (&str, &str)| {
            Some(Self { run: u32::from_str_radix(run, 16).ok()?, number: number.parse().ok()? })
        };
        let refusal = || Error::NotATicket(text.chars().take(40).collect());
        text.split_once('-').and_then(parse).ok_or_else(refusal)
    }
}

/// A genome that is waiting for its fitness.
#[derive(Debug)]
#[non_exhaustive]
pub struct Asked<'a, G> {
    /// What to score.
    pub genome: &'a G,
    /// The conditions to score it under.
    pub trial: Trial,
    /// What to [tell](crate::Search::tell_one) its result with.
    pub ticket: Ticket,
}
