//! The case file: a signature, a version, and then records of a retina, a move and a CRC-32.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use neatwork_core::files;

use crate::{Case, Error, MAX_CASES, Move, Retina};

const SIGNATURE: &[u8] = b"neatwork-cases\n";
const VERSION: u8 = 1;
const HEADER: usize = SIGNATURE.len() + 1;
const RECORD: usize = Retina::PIXELS + 1 + 4;

/// Cases in the order recorded, and what was left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Loaded {
    /// The cases.
    pub cases: Vec<Case>,
    /// Sentences for the user, such as that a file was cut short.
    pub remarks: Vec<String>,
}

/// Reads a case file, or a Donkey Car folder of either layout.
pub fn load_cases(path: impl AsRef<Path>) -> Result<Loaded, Error> {
    let path = path.as_ref();
    if path.is_dir() {
        return crate::donkey::load(path);
    }
    let bytes = files::read(path, (HEADER + MAX_CASES * RECORD) as u64)?;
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
        Loaded { cases: whole.iter().filter_map(decode).collect(), remarks: Vec::new() };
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
    /// is refused.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        if path.metadata().is_ok_and(|file| file.len() == 0) || !path.exists() {
            files::write(&path, &[SIGNATURE, &[VERSION]].concat())?;
        }
        let file =
            File::options().append(true).open(&path).map_err(|cause| writing(&path, cause))?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file(
                &path,
                "another capture is writing to it; wait, or choose another file",
            ));
        }
        let remarks = load_cases(&path)?.remarks;
        let trim = || {
            let count = (file.metadata()?.len() as usize).saturating_sub(HEADER) / RECORD;
            file.set_len((HEADER + count * RECORD) as u64).map(|()| count)
        };
        Ok(Self {
            count: trim().map_err(|cause| writing(&path, cause))?,
            file: BufWriter::new(file),
            path,
            remarks,
        })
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
        self.file
            .flush()
            .and_then(|()| self.file.get_ref().sync_all())
            .map_err(|cause| writing(&self.path, cause))
    }
}

fn writing(path: &Path, cause: io::Error) -> Error {
    neatwork_core::Error::Write { path: path.into(), cause }.into()
}
