//! Errors that every crate shares: settings and files.

use alloc::string::String;

/// A setting, a file or a saved state that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting has a value that it may not have.
    #[error("{key} = {value} is not allowed: it must be {allowed}")]
    Setting {
        /// The setting, with its section.
        key: String,
        /// The value given.
        value: String,
        /// What would be accepted.
        allowed: String,
    },
    /// A file has a format version that this release does not know.
    #[error(
        "this is format version {found}, but this release reads version {known}; upgrade neatwork"
    )]
    Version {
        /// The file's.
        found: u64,
        /// This release's.
        known: u64,
    },
    /// A deserialised search contradicts itself.
    #[error("the saved search is inconsistent: {0}")]
    Inconsistent(&'static str),
    /// A file could not be read.
    #[cfg(feature = "files")]
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: std::path::PathBuf,
        /// What the system said.
        #[source]
        cause: std::io::Error,
    },
    /// A file could not be written.
    #[cfg(feature = "files")]
    #[error("cannot write {}: {cause}; what was saved before is unharmed", path.display())]
    Write {
        /// The file.
        path: std::path::PathBuf,
        /// What the system said.
        #[source]
        cause: std::io::Error,
    },
}

/// Counters from a file stay below this, so that counting on cannot overflow.
pub const COUNTER_LIMIT: u64 = 1 << 62;

/// Refuses a deserialised state in which something does not hold.
pub fn consistent(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Inconsistent(fault)) }
}

impl Error {
    /// Refuses a file whose format version is not the `known` one.
    pub fn unless_version(found: u64, known: u64) -> Result<(), Self> {
        if (1..=known).contains(&found) { Ok(()) } else { Err(Self::Version { found, known }) }
    }

    /// The error for a setting that conflicts with something other than its own range.
    pub fn setting(key: &str, value: impl core::fmt::Display, allowed: impl Into<String>) -> Self {
        Self::Setting { key: key.into(), value: alloc::format!("{value}"), allowed: allowed.into() }
    }
}
