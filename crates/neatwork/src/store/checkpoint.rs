//! The checkpoint: a signature, a version, the state as CBOR, and a CRC-32 of all that.

use neatwork_evolve::RealTime;
use neatwork_genome::Genome;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Evolution};

const VERSION: u32 = 1;

/// A search that can be saved, and carries on from the save exactly as it would have.
pub trait Checkpoint: Serialize + DeserializeOwned {
    /// The bytes that its checkpoints start with.
    const SIGNATURE: &[u8];
    /// The largest checkpoint, in bytes.
    const MAX_BYTES: u64 = 16 << 30;

    /// The checkpoint's bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [Self::SIGNATURE, &VERSION.to_le_bytes()].concat();
        ciborium::into_writer(self, &mut bytes).expect("writing to memory succeeds");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a checkpoint's bytes, and checks them and the state that they hold.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |cause: &str| {
            Error::Format(format!(
                "the checkpoint is damaged ({cause}); restore a copy, or start a new run from its champion"
            ))
        };
        if !bytes.starts_with(&Self::SIGNATURE[..Self::SIGNATURE.len().min(bytes.len())]) {
            return Err(Error::Format(
                "this is not a checkpoint of this kind of run, or its start is damaged".into(),
            ));
        }
        let parts = bytes.split_last_chunk().and_then(|(summed, checksum)| {
            let (version, state) = summed.strip_prefix(Self::SIGNATURE)?.split_first_chunk()?;
            (crc32fast::hash(summed) == u32::from_le_bytes(*checksum))
                .then_some((u32::from_le_bytes(*version), state))
        });
        let (version, state) = parts.ok_or_else(|| damaged("its checksum is wrong"))?;
        neatwork_core::Error::unless_version(version.into(), VERSION.into())?;
        ciborium::from_reader(state).map_err(|error| damaged(&error.to_string()))
    }

    /// Writes a checkpoint and syncs it. An earlier one is replaced in one step, or not at all.
    #[cfg(feature = "files")]
    fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        Ok(neatwork_core::files::write(path.as_ref(), &self.to_bytes())?)
    }

    /// Reads a checkpoint.
    #[cfg(feature = "files")]
    fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_bytes(&neatwork_core::files::read(path, Self::MAX_BYTES)?)
            .map_err(|error| error.in_file(path))
    }
}

impl Checkpoint for Evolution {
    const SIGNATURE: &[u8] = b"neatwork-checkpoint\n";
}

impl Checkpoint for RealTime<Genome> {
    const SIGNATURE: &[u8] = b"neatwork-real-time\n";
}
