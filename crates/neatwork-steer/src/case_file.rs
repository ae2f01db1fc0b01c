//! The case file: a signature, a version, and then records of a retina, a move and a CRC-32.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use neatwork_core::files;

use crate::{Case, Error, Loaded, MAX_CASES, Move, Retina};

const SIGNATURE: &[u8] = b"neatwork-cases\n";
const VERSION: u8 = 1;
const HEADER: usize = SIGNATURE.len() + 1;
const RECORD: usize = Retina::PIXELS + 1 + 4;
const MAX_FILE_BYTES: u64 = (HEADER + MAX_CASES * RECORD) as u64;

/// Reads a case file, or a Donkey Car folder of either layout.
pub fn load_cases(path: impl AsRef<Path>) -> Result<Loaded, Error> {
    let path = path.as_ref();
    if path.is_dir() {
        return crate::donkey::load(path);
    }
    parse(&files::read(path, MAX_FILE_BYTES)?, path)
}

fn parse(bytes: &[u8], path: &Path) -> Result<Loaded, Error> {
    let records = match bytes.strip_prefix(SIGNATURE) {
        Some([VERSION, records @ ..]) => records,
        Some(&[found, ..]) => {
            return Err(Error::file(
                path,
                neatwork_core::Error::Version { found: found.into(), known: VERSION.into() },
            ));
        }
        _ => {
            return Err(Error::file(
                path,
                "this is not a case file; give one that `steer capture` wrote, or an unpacked Donkey Car folder",
            ));
        }
    };
    let (whole, cut) = records.as_chunks::<RECORD>();
    let mut loaded =
        Loaded { cases: whole.iter().filter_map(decode).collect(), ..Loaded::default() };
    let (kept, name) = (loaded.cases.len(), path.display());
    if kept < whole.len() {
        loaded.remarks.push(format!(
            "{name} has {} damaged cases, which are left out; {kept} are sound.",
            whole.len() - kept
        ));
    }
    if !cut.is_empty() {
        loaded.remarks.push(format!(
            "{name} was cut short in the middle of a case; its {kept} whole cases are kept."
        ));
    }
    Ok(loaded)
}

fn decode(record: &[u8; RECORD]) -> Option<Case> {
    let (body, checksum) = record.split_last_chunk()?;
    let (pixels, label) = body.split_first_chunk()?;
    let case = Case { retina: Retina(*pixels), label: *Move::ALL.get(usize::from(label[0]))? };
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(case)
}

/// Adds cases to the end of a case file.
#[derive(Debug)]
pub struct CaseWriter {
    path: PathBuf,
    file: BufWriter<File>,
    count: usize,
    /// What [`load_cases`] had to say about the file.
    pub remarks: Vec<String>,
}

impl CaseWriter {
    /// Opens a case file, or makes one. Half a case at its end is dropped; any other kind of file
    /// is refused. A pipe or a device is written to as a new file is.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let is_stream = path.metadata().is_ok_and(|existing| !existing.is_file());
        let opened = if is_stream {
            File::options().write(true).open(&path).map(Some)
        } else {
            files::open_locked(&path)
        };
        let Some(file) = opened.map_err(|cause| writing(&path, cause))? else {
            let fault = "another capture is writing to it; wait, or choose another file";
            return Err(Error::file(&path, fault));
        };
        let mut writer = Self { path, file: BufWriter::new(file), count: 0, remarks: Vec::new() };
        let bytes = if is_stream { Vec::new() } else { writer.read()? };
        let file = writer.file.get_mut();
        let ready = if bytes.is_empty() {
            file.write_all(&[SIGNATURE, &[VERSION]].concat())
        } else {
            writer.remarks = parse(&bytes, &writer.path)?.remarks;
            writer.count = (bytes.len() - HEADER) / RECORD;
            let end = (HEADER + writer.count * RECORD) as u64;
            file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end))).map(drop)
        };
        ready.map_err(|cause| writing(&writer.path, cause))?;
        Ok(writer)
    }

    fn read(&self) -> Result<Vec<u8>, Error> {
        let (file, path) = (self.file.get_ref(), &self.path);
        if file.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            return Err(Error::file(path, format!("it is too large for {MAX_CASES} cases")));
        }
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|cause| neatwork_core::Error::Read { path: path.into(), cause })?;
        Ok(bytes)
    }

    /// The cases in the file.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds a case.
    pub fn append(&mut self, case: &Case) -> Result<(), Error> {
        if self.count >= MAX_CASES {
            return Err(Error::file(
                &self.path,
                format!("it has reached the limit of {MAX_CASES} cases; start another file"),
            ));
        }
        let mut record = [&case.retina.0[..], &[case.label as u8]].concat();
        record.extend(crc32fast::hash(&record).to_le_bytes());
        self.count += 1;
        self.file.write_all(&record).map_err(|cause| writing(&self.path, cause))
    }

    /// Puts everything on the disk.
    pub fn sync(&mut self) -> Result<(), Error> {
        let mut sync = || {
            self.file.flush()?;
            let file = self.file.get_ref();
            if file.metadata()?.is_file() { files::sync(file) } else { Ok(()) }
        };
        sync().map_err(|cause| writing(&self.path, cause))
    }
}

fn writing(path: &Path, cause: io::Error) -> Error {
    neatwork_core::Error::Write { path: path.into(), cause }.into()
}
