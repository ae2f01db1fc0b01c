//! The checkpoint: a signature, a version, the state as CBOR, and a CRC-32 of all that.
//!
//! It holds no history and no clock time, so it grows only with the genomes and until any archive
//! is full. Through serde a run is these same bytes, in Base64 where the format is text.
//!
//! A run's is at version 3. The default search of an earlier one finishes its generation, scores
//! its species' and parents' best genomes again, and grows from the best. A real-time population's
//! is at version 2, which holds a run. The members of version 1 keep their names and scores, and
//! become the first generation of one.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Seek, SeekFrom, Write};

use serde::{Serialize, de::DeserializeOwned};

use crate::Error;

/// The bytes of the version, and of the checksum.
const WORD: u64 = 4;

/// A search that can be saved, and carries on from the save exactly as it would have.
pub trait Checkpoint: Sized {
    /// The bytes that its checkpoints start with.
    const SIGNATURE: &[u8];
    /// The version of their layout that is written. Earlier ones are read too.
    const VERSION: u32;
    /// The largest checkpoint, in bytes.
    const MAX_BYTES: u64 = MAX_BYTES;

    /// What a checkpoint holds of it.
    fn state(&self) -> &impl Serialize;

    /// Reads the CBOR of a state in the layout of `version`.
    fn read_state(version: u32, cbor: &mut dyn Read) -> Result<Self, Error>;

    /// The checkpoint's bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(Self::SIGNATURE, Self::VERSION, self.state(), &mut bytes)
            .expect("writing to memory succeeds");
        bytes
    }

    /// Reads a checkpoint's bytes, and checks them and the state that they hold.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        read(Cursor::new(bytes))
    }

    /// Writes a checkpoint and syncs it. An earlier one is replaced in one step, or not at all.
    #[cfg(feature = "files")]
    fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        save(Self::SIGNATURE, Self::VERSION, self.state(), path.as_ref())
    }

    /// Reads a checkpoint.
    #[cfg(feature = "files")]
    fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        read(neatwork_core::files::open(path, Self::MAX_BYTES)?)
            .map_err(|error| error.in_file(path))
    }
}

const MAX_BYTES: u64 = 16 << 30;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Format(format!(
        "the checkpoint is damaged ({cause}); restore a copy, or start a new run from its champion"
    ))
}

/// Decodes a state whose checksum was right. This is a great deal of code, and without `inline(never)`
/// each crate that loads a run would compile its own copy.
#[inline(never)]
pub(crate) fn decode<T: DeserializeOwned>(cbor: &mut dyn Read) -> Result<T, Error> {
    ciborium::from_reader(&mut BufReader::new(cbor) as &mut dyn Read).map_err(|cause| {
        Error::Format(format!(
            "the checkpoint is damaged, or holds a run of another strategy ({cause}); open it with the program that saved it"
        ))
    })
}

/// Passes over the bytes twice, to check them and then to read them, so that it never holds them.
fn read<C: Checkpoint>(mut source: impl Read + Seek) -> Result<C, Error> {
    let mut head = Vec::new();
    let start = C::SIGNATURE.len() as u64 + WORD;
    source.by_ref().take(start).read_to_end(&mut head).map_err(damaged)?;
    let (signature, version) = head.split_at(C::SIGNATURE.len().min(head.len()));
    if !C::SIGNATURE.starts_with(signature) {
        let cause = "this is not a checkpoint of this kind of run, or its start is damaged";
        return Err(Error::Format(cause.into()));
    }
    let length = source.seek(SeekFrom::End(0)).map_err(damaged)?;
    let (Ok(version), Some(state_length)) = (version.try_into(), length.checked_sub(start + WORD))
    else {
        return Err(damaged("it is cut short"));
    };
    if !has_right_checksum(&mut source, length).map_err(damaged)? {
        return Err(damaged("its checksum is wrong"));
    }
    let version = u32::from_le_bytes(version);
    if !(1..=C::VERSION).contains(&version) {
        let (found, known) = (version.into(), C::VERSION.into());
        return Err(neatwork_core::Error::Version { found, known }.into());
    }
    source.seek(SeekFrom::Start(start)).map_err(damaged)?;
    C::read_state(version, &mut source.take(state_length))
}

fn has_right_checksum(source: &mut (impl Read + Seek), length: u64) -> io::Result<bool> {
    let (mut summed, mut checksum) = (Summed(&mut io::sink(), crc32fast::Hasher::new()), [0; 4]);
    source.rewind()?;
    io::copy(&mut source.by_ref().take(length - WORD), &mut summed)?;
    source.read_exact(&mut checksum)?;
    Ok(summed.1.finalize().to_le_bytes() == checksum)
}

#[cfg(feature = "files")]
pub(super) fn save(
    signature: &[u8],
    version: u32,
    state: &impl Serialize,
    path: &std::path::Path,
) -> Result<(), Error> {
    Ok(neatwork_core::files::write_bounded(path, MAX_BYTES, |file| {
        write(signature, version, state, file)
    })?)
}

fn write(
    signature: &[u8],
    version: u32,
    state: &impl Serialize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut summed = Summed(out, crc32fast::Hasher::new());
    summed.write_all(&[signature, &version.to_le_bytes()].concat())?;
    encode(state, &mut summed)?;
    let Summed(out, checksum) = summed;
    out.write_all(&checksum.finalize().to_le_bytes())
}

#[inline(never)]
pub(crate) fn encode(state: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, out);
    // Behind `dyn`, the buffer's code is not copied into the writing of every field.
    ciborium::into_writer(state, &mut buffered as &mut dyn Write).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        other => io::Error::other(other),
    })?;
    buffered.into_inner().map(drop).map_err(Into::into)
}

/// A writer that keeps the checksum of what it has written.
struct Summed<'a>(&'a mut dyn Write, crc32fast::Hasher);

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
