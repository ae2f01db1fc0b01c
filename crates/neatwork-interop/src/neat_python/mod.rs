//! neat-python's settings files, from 0.92 on, and its JSON networks.

mod conversion;
mod ini;
mod network;
mod settings;

use std::path::Path;

pub use conversion::{Converted, Fate, Note};
use neatwork::{core::files, net::Network};
pub use network::network;
pub use settings::settings;

use crate::Error;

/// What a neat-python file held.
#[derive(Clone, Debug)]
pub enum Imported {
    /// A network.
    Network(Box<Network>),
    /// Settings.
    Settings(Box<Converted>),
}

/// Reads a network if the file is JSON, and otherwise settings.
pub fn load(path: impl AsRef<Path>) -> Result<Imported, Error> {
    let path = path.as_ref();
    let text = files::read_text(path, neatwork::net::MAX_FILE_BYTES)?;
    let imported = if text.trim_start().starts_with('{') {
        network(&text).map(Box::new).map(Imported::Network)
    } else {
        settings(&text).map(Box::new).map(Imported::Settings)
    };
    imported.map_err(|error| Error::InFile { path: path.into(), error: error.into() })
}
