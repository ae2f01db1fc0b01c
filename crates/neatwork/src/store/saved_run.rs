//! A run as a checkpoint, and as part of a user's own save file.

use std::{fmt, io::Read};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, value::MapAccessDeserializer},
};

use super::{
    Checkpoint,
    checkpoint::{decode, encode},
    v1,
};
use crate::{Error, Phenotype, Run, SerdeStrategy, run::State};

const SIGNATURE: &[u8] = b"neatwork-checkpoint\n";
/// Version 2 lacks only fields that have defaults, so it needs no reader of its own.
const VERSION: u32 = 3;

#[cfg(feature = "files")]
pub(super) fn save<S: SerdeStrategy>(
    state: &State<S>,
    path: &std::path::Path,
) -> Result<(), Error> {
    super::checkpoint::save(SIGNATURE, VERSION, state, path)
}

/// Version 1 held only the built-in strategies. Going through bytes refuses any other `S`.
fn upgraded<S: SerdeStrategy>(old: v1::Evolution) -> Result<State<S>, Error> {
    let mut bytes = Vec::new();
    encode(&old.upgrade()?, &mut bytes).expect("writing to memory succeeds");
    decode(&mut &bytes[..])
}

/// Observers, the interrupt and the folder are not part of it.
impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Checkpoint for Run<S, P> {
    const SIGNATURE: &[u8] = SIGNATURE;
    const VERSION: u32 = VERSION;

    fn state(&self) -> &impl Serialize {
        &self.state
    }

    #[inline(never)]
    fn read_state(version: u32, cbor: &mut dyn Read) -> Result<Self, Error> {
        Self::from_state(if version == 1 { upgraded(decode(cbor)?)? } else { decode(cbor)? })
    }
}

/// The bytes of its checkpoint, as Base64 in text formats. So it has a version and a checksum, and
/// keeps NaN and infinity, in any format.
impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Serialize for Run<S, P> {
    fn serialize<To: Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        if to.is_human_readable() {
            to.serialize_str(&BASE64_STANDARD.encode(self.to_bytes()))
        } else {
            to.serialize_bytes(&self.to_bytes())
        }
    }
}

impl<'de, S: SerdeStrategy, P: Phenotype<S::Genome>> Deserialize<'de> for Run<S, P> {
    fn deserialize<From: Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
        let saved = if from.is_human_readable() {
            from.deserialize_any(SavedVisitor)?
        } else {
            from.deserialize_byte_buf(SavedVisitor)?
        };
        let run = match saved {
            Saved::Checkpoint(bytes) => Self::from_bytes(&bytes),
            Saved::Fields(old) => upgraded(*old).and_then(Self::from_state),
        };
        run.map_err(de::Error::custom)
    }
}

enum Saved {
    Checkpoint(Vec<u8>),
    /// Version 1 wrote its fields.
    Fields(Box<v1::Evolution>),
}

struct SavedVisitor;

impl<'de> de::Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved run")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Saved, E> {
        BASE64_STANDARD.decode(text).map(Saved::Checkpoint).map_err(E::custom)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Saved, E> {
        Ok(Saved::Checkpoint(bytes.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Saved, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(map)).map(Saved::Fields)
    }
}
