//! Reading files of bounded size, and replacing files so that a crash leaves the old or the new.

use std::{
    format,
    fs::File,
    io::{self, Read, Write},
    path::Path,
    string::String,
    vec::Vec,
};

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// The bytes of a file, refused if there are more than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        // A pipe has no length, so the read is bounded too.
        if file.metadata()?.len() > limit
            || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
        {
            let reason = format!("it is larger than the limit of {} MiB", limit >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        Ok(bytes)
    };
    read().map_err(|cause| Error::Read { path: path.into(), cause })
}

/// The text of a UTF-8 file without its byte-order mark, refused if it has more than `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let text = String::from_utf8(read(path, limit)?).map_err(|_| Error::Read {
        path: path.into(),
        cause: io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8"),
    })?;
    Ok(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
}

/// Replaces a file in one step, and syncs it to the disk.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(path, |file| file.write_all(bytes))
}

/// [`write()`] for contents that are too large to hold, which `fill` writes in large pieces.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        fill(&mut file)?;
        file.commit()
    };
    write().map_err(|cause| Error::Write { path: path.into(), cause })
}
