//! neat-python's settings files, from 0.92 on, and its JSON networks.

mod conversion;
mod ctrnn;
mod genome;
mod ini;
mod network;
mod settings;

use std::path::Path;

pub use conversion::{Converted, Fate, Note, Problem};
use neatwork::{core::files, evolve::Objective, net::Network};

use crate::Error;

/// What a neat-python file held.
#[derive(Clone, Debug)]
pub enum Imported {
    /// A network.
    Network(Box<Network>),
    /// Settings.
    Settings(Box<Converted>),
}

/// What a file may leave unsaid. A conversion that needs one of these fails without it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// For a CTRNN: the seconds by which each activation advances it.
    pub dt: Option<f64>,
    /// For settings: whether fitness is minimised. `fitness_criterion = min` means that only from
    /// neat-python 2.1 on.
    pub objective: Option<Objective>,
}

impl Options {
    /// Converts the text of a settings file, of at most 1 MiB.
    pub fn settings(self, text: &str) -> Result<Converted, Error> {
        settings::convert(text, self)
    }

    /// Converts what neat-python's `neat.export.export_network_json` writes.
    pub fn network(self, text: &str) -> Result<Network, Error> {
        if self.objective.is_some() {
            return Err(Error::NeedlessOption { option: "objective", purpose: "settings" });
        }
        network::convert(text, self.dt)
    }

    /// Reads a network if the file is JSON, and otherwise settings.
    pub fn load(self, path: impl AsRef<Path>) -> Result<Imported, Error> {
        let path = path.as_ref();
        let text = files::read_text(path, neatwork::net::MAX_FILE_BYTES)?;
        let imported = if text.trim_start().starts_with('{') {
            self.network(&text).map(Box::new).map(Imported::Network)
        } else {
            self.settings(&text).map(Box::new).map(Imported::Settings)
        };
        imported.map_err(|error| Error::InFile { path: path.into(), error: error.into() })
    }
}

/// [`Options::settings`] with no options.
pub fn settings(text: &str) -> Result<Converted, Error> {
    Options::default().settings(text)
}

/// [`Options::network`] with no options.
pub fn network(text: &str) -> Result<Network, Error> {
    Options::default().network(text)
}

/// [`Options::load`] with no options.
pub fn load(path: impl AsRef<Path>) -> Result<Imported, Error> {
    Options::default().load(path)
}
