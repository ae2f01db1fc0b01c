//! The checkpoint: a signature, a version, the state as CBOR, and a CRC-32 of all that.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Seek, SeekFrom, Write};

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
        let mut bytes = Vec::new();
        write(self, &mut bytes).expect("writing to memory succeeds");
        bytes
    }

    /// Reads a checkpoint's bytes, and checks them and the state that they hold.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        read(Cursor::new(bytes)).unwrap_or_else(|error| Err(Error::Format(error.to_string())))
    }

    /// Writes a checkpoint and syncs it. An earlier one is replaced in one step, or not at all.
    #[cfg(feature = "files")]
    fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        Ok(neatwork_core::files::write_with(path.as_ref(), |file| write(self, file))?)
    }

    /// Reads a checkpoint.
    #[cfg(feature = "files")]
    fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let state = std::fs::File::open(path).and_then(read);
        state
            .map_err(|cause| neatwork_core::Error::Read { path: path.into(), cause })?
            .map_err(|error| error.in_file(path))
    }
}

/// Passes over the bytes twice, to check them and then to read them, so that it never holds them.
fn read<C: Checkpoint>(mut source: impl Read + Seek) -> io::Result<Result<C, Error>> {
    let damaged = |cause: &str| {
        Error::Format(format!(
            "the checkpoint is damaged ({cause}); restore a copy, or start a new run from its champion"
        ))
    };
    let length = source.seek(SeekFrom::End(0))?;
    if length > C::MAX_BYTES {
        let reason = format!("it is larger than the limit of {} MiB", C::MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
    }
    let mut head = Vec::new();
    source.rewind()?;
    source.by_ref().take(C::SIGNATURE.len() as u64 + 4).read_to_end(&mut head)?;
    let (signature, version) = head.split_at(C::SIGNATURE.len().min(head.len()));
    if !C::SIGNATURE.starts_with(signature) {
        return Ok(Err(Error::Format(
            "this is not a checkpoint of this kind of run, or its start is damaged".into(),
        )));
    }
    let (Ok(version), Some(state_length)) =
        (version.try_into(), length.checked_sub(head.len() as u64 + 4))
    else {
        return Ok(Err(damaged("it is cut short")));
    };

    let (mut summed, mut checksum) = (Summed(&mut io::sink(), crc32fast::Hasher::new()), [0; 4]);
    source.rewind()?;
    io::copy(&mut source.by_ref().take(length - 4), &mut summed)?;
    source.read_exact(&mut checksum)?;
    if summed.1.finalize().to_le_bytes() != checksum {
        return Ok(Err(damaged("its checksum is wrong")));
    }
    if let Err(error) =
        neatwork_core::Error::unless_version(u32::from_le_bytes(version).into(), VERSION.into())
    {
        return Ok(Err(error.into()));
    }

    source.seek(SeekFrom::Start(head.len() as u64))?;
    let state = ciborium::from_reader(BufReader::new(source.take(state_length)));
    Ok(state.map_err(|error| damaged(&error.to_string())))
}

fn write<C: Checkpoint>(state: &C, out: &mut dyn Write) -> io::Result<()> {
    let mut summed = BufWriter::with_capacity(1 << 16, Summed(out, crc32fast::Hasher::new()));
    summed.write_all(&[C::SIGNATURE, &VERSION.to_le_bytes()].concat())?;
    ciborium::into_writer(state, &mut summed).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        other => io::Error::other(other),
    })?;
    let Summed(out, checksum) = summed.into_inner()?;
    out.write_all(&checksum.finalize().to_le_bytes())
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

impl Checkpoint for Evolution {
    const SIGNATURE: &[u8] = b"neatwork-checkpoint\n";
}

impl Checkpoint for RealTime<Genome> {
    const SIGNATURE: &[u8] = b"neatwork-real-time\n";
}
