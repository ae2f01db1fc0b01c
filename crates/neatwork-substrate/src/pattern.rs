//! A pattern network with its substrate, and their file.

use neatwork_math::Simd;
use neatwork_net::Network;
use serde::{Deserialize, Serialize};

use crate::{Error, Layer, Substrate, query::Query};

const VERSION: u64 = 1;

/// A pattern network, and the substrate that it was evolved on.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    substrate: Substrate,
    network: Network,
}

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "neatwork-pattern")]
    Pattern,
}

/// Read first, so that a newer file is refused for its version and not for a key that it added.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
struct Header {
    format: Format,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct PatternFile {
    format: Format,
    version: u64,
    substrate: Substrate,
    network: Network,
}

impl Pattern {
    /// Refuses a network that does not have the substrate's [shape](Substrate::pattern_shape).
    pub fn new(substrate: Substrate, network: Network) -> Result<Self, Error> {
        substrate.check_pattern(&network)?;
        Ok(Self { substrate, network })
    }

    /// The substrate.
    pub fn substrate(&self) -> &Substrate {
        &self.substrate
    }

    /// The pattern network itself.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The network that it encodes.
    pub fn express(&self) -> Network {
        self.express_on(&self.substrate)
    }

    /// The network that it encodes when the inputs' grid has `resolution` nodes along its longer
    /// side. Every layer with the same grid changes with it, and the others stay. Weights are
    /// divided by the growth of the layer that they come from, so that sums keep their size.
    pub fn express_at(&self, resolution: usize) -> Result<Network, Error> {
        let inputs = &self.substrate.layers()[0];
        let &Layer::Grid(sides) = inputs else {
            let allowed = "left out, since the substrate's inputs are listed points and not a grid";
            return Err(Error::setting("resolution", resolution, allowed));
        };
        if resolution == 0 {
            return Err(Error::setting("resolution", resolution, "at least 1"));
        }
        let longer = sides[0].max(sides[1]);
        let resized = |side: usize| match side {
            _ if side == longer => resolution,
            1 => 1,
            _ => (side.saturating_mul(resolution).saturating_add(longer / 2) / longer).max(1),
        };
        let mut settings = self.substrate.settings.clone();
        for layer in settings.layers.iter_mut().filter(|layer| *layer == inputs) {
            *layer = Layer::Grid(sides.map(resized));
        }
        match Substrate::with_outputs(settings, self.substrate.outputs) {
            Ok(substrate) => Ok(self.express_on(&substrate)),
            Err(error) => Err(Error::Resolution { resolution, error: error.into() }),
        }
    }

    fn express_on(&self, substrate: &Substrate) -> Network {
        let (evolved_on, pattern) = (&self.substrate, self.network.wiring());
        let mut network = Network::default();
        network.rewire(|wiring| Simd::Auto.run(Query { substrate, evolved_on, pattern, wiring }));
        network
    }

    /// Reads the text of a pattern file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let header: Header = serde_json::from_str(text).map_err(Error::Syntax)?;
        neatwork_core::Error::unless_version(header.version, VERSION)?;
        let file: PatternFile = serde_json::from_str(text).map_err(Error::Syntax)?;
        Self::new(file.substrate, file.network)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let Self { substrate, network } = self.clone();
        let file = PatternFile { format: Format::Pattern, version: VERSION, substrate, network };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }

    /// Reads a pattern file.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_json(&neatwork_core::files::read_text(path, neatwork_net::MAX_FILE_BYTES)?)
            .map_err(|error| Error::InFile { path: path.into(), error: error.into() })
    }

    /// Writes a pattern file, replacing any old one in a single step. What [`Pattern::load`] would
    /// refuse is not written.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let (path, text) = (path.as_ref(), self.to_json());
        Self::from_json(&text)
            .map_err(|error| Error::InFile { path: path.into(), error: error.into() })?;
        Ok(neatwork_core::files::write_bounded(path, neatwork_net::MAX_FILE_BYTES, |file| {
            std::io::Write::write_all(file, text.as_bytes())
        })?)
    }
}
