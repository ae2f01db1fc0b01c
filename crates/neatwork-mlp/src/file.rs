//! The weights file: JSON with the network and the state of its training.

use std::collections::BTreeMap;

use neatwork_core::Seed;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    Error, Mlp, Trainer,
    mlp::Origin,
    optimizer::Momentum,
    scaling::{Columns, Rescale},
};

/// Version 2 has `origin`, `columns` and centres. A file that needs none of them is written as 1.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "neatwork-weights")]
    Weights,
}

#[derive(Serialize, Deserialize)]
struct WeightsFile<N, S> {
    format: Format,
    version: u64,
    network: Option<N>,
    training: Option<S>,
}

#[derive(Serialize, Deserialize)]
struct State {
    notes: BTreeMap<String, String>,
    seed: Seed,
    epochs: u64,
    momentum: Option<Momentum>,
    #[serde(default, skip_serializing_if = "is_given")]
    origin: Origin,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<Columns>,
}

fn is_given(origin: &Origin) -> bool {
    *origin == Origin::Given
}

impl Trainer<Mlp> {
    /// The text of its weights file.
    pub fn to_json(&self) -> String {
        let state = State {
            notes: self.notes.clone(),
            seed: self.seed,
            epochs: self.epochs,
            momentum: self.momentum.clone(),
            origin: if self.model.is_blank() { Origin::Random } else { Origin::Given },
            columns: self.columns.clone(),
        };
        let is_plain =
            is_given(&state.origin) && state.columns.is_none() && self.model.centres().0.is_empty();
        let file = WeightsFile {
            format: Format::Weights,
            version: if is_plain { 1 } else { VERSION },
            network: Some(&self.model),
            training: Some(state),
        };
        serde_json::to_string(&file).expect("every key is a string") + "\n"
    }

    /// Reads the text of a weights file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |error| Error::Format(format!("not a neatwork weights file: {error}"));
        let WeightsFile::<IgnoredAny, IgnoredAny> { version, .. } =
            serde_json::from_str(text).map_err(malformed)?;
        neatwork_core::Error::unless_version(version, VERSION)?;
        match serde_json::from_str::<WeightsFile<Mlp, _>>(text).map_err(malformed)? {
            WeightsFile {
                network: Some(mut model),
                training: Some(State { notes, seed, epochs, momentum, origin, columns }),
                ..
            } => {
                columns.iter().try_for_each(|columns| columns.check(model.shape()))?;
                if origin == Origin::Random && !model.centres().0.is_empty() {
                    return Err(Error::Format(
                        "a network with centres is not random; remove \"origin\"".into(),
                    ));
                }
                model.origin = origin;
                Ok(Self { model, seed, epochs, momentum, columns, notes })
            }
            _ => {
                Err(Error::Format("a weights file needs both \"network\" and \"training\"".into()))
            }
        }
    }

    /// Writes its weights file, replacing any old one in a single step. What [`Trainer::load`]
    /// would refuse is not written.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        use std::io::Write;

        let path = path.as_ref();
        self.model
            .check()
            .map_err(|error| Error::InFile { path: path.into(), error: error.into() })?;
        Ok(neatwork_core::files::write_bounded(path, crate::MAX_FILE_BYTES, |file| {
            file.write_all(self.to_json().as_bytes())
        })?)
    }

    /// Reads a weights file.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let text = neatwork_core::files::read_text(path.as_ref(), crate::MAX_FILE_BYTES)?;
        Self::from_json(&text)
            .map_err(|error| Error::InFile { path: path.as_ref().into(), error: error.into() })
    }
}
