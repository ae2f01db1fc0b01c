//! The genome file: JSON with everything that a network file leaves out.

use std::path::Path;

use neatwork_core::files;
use neatwork_genome::Genome;
use neatwork_net::{MAX_FILE_BYTES, Network};
use serde::{Deserialize, Serialize};

use crate::{Error, Pattern};

/// Version 2 adds each link's port, and tables.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "neatwork-genomes")]
    Genomes,
    #[serde(rename = "neatwork-network")]
    Network,
    #[serde(rename = "neatwork-pattern")]
    Pattern,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
struct GenomeFile<G> {
    format: Format,
    version: u64,
    #[serde(default)]
    genomes: G,
}

/// Writes genomes, such as [`Evolution::genomes`](crate::Evolution::genomes), to start from later.
pub fn save_genomes(path: impl AsRef<Path>, genomes: &[Genome]) -> Result<(), Error> {
    let path = path.as_ref();
    if genomes.is_empty() {
        return Err(Error::Format("there are no genomes to save".into()).in_file(path));
    }
    let file = GenomeFile { format: Format::Genomes, version: VERSION, genomes };
    Ok(files::write_bounded(path, MAX_FILE_BYTES, |out| Ok(serde_json::to_writer(out, &file)?))?)
}

/// Reads a genome file, or a network or pattern file as one genome.
pub fn load_genomes(path: impl AsRef<Path>) -> Result<Vec<Genome>, Error> {
    let path = path.as_ref();
    parse(&files::read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
}

fn parse(text: &str) -> Result<Vec<Genome>, Error> {
    let malformed = |error| Error::Format(format!("not a genome or network file: {error}"));
    let header: GenomeFile<serde::de::IgnoredAny> =
        serde_json::from_str(text).map_err(malformed)?;
    let one = |network: &Network| Ok(vec![Genome::from_network(network)?]);
    match header.format {
        Format::Network => return one(&Network::from_json(text)?),
        Format::Pattern => return one(Pattern::from_json(text)?.network()),
        Format::Genomes => {}
    }
    neatwork_core::Error::unless_version(header.version, VERSION)?;
    match serde_json::from_str::<GenomeFile<Vec<_>>>(text).map_err(malformed)?.genomes {
        genomes if genomes.is_empty() => {
            Err(Error::Format("\"genomes\" is missing or empty".into()))
        }
        genomes => Ok(genomes),
    }
}
