//! `history.csv`: a row for each generation, appended as the run goes.

mod edited;
mod row;

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use neatwork_core::files;
use neatwork_evolve::Record;
use row::HEADER;

use crate::Error;

/// Far longer than a row of the most species.
const MAX_ROW_BYTES: u64 = 1 << 20;

/// The open history, whose lock keeps other runs out of the folder.
pub(super) struct History {
    path: PathBuf,
    file: BufWriter<File>,
    /// Where the last row starts, and its generation, once the file has been read.
    last: Option<(u64, u64)>,
    length: u64,
    row: Vec<u8>,
    /// The process that took the lock.
    owner: u32,
}

/// Closing the file would not free it while a forked process has a copy.
impl Drop for History {
    fn drop(&mut self) {
        if self.owner == std::process::id() {
            let _ = self.file.flush();
            let _ = self.file.get_ref().unlock();
        }
    }
}

impl History {
    /// `None` if another run has it.
    pub fn lock(path: &Path) -> io::Result<Option<Self>> {
        let file = files::open_locked(path)?.map(BufWriter::new);
        Ok(file.map(|file| Self {
            path: path.into(),
            file,
            last: None,
            length: 0,
            row: Vec::new(),
            owner: std::process::id(),
        }))
    }

    /// Keeps the whole rows before `generation`. The run is about to write later ones again.
    pub fn rewind(&mut self, generation: u64) -> io::Result<()> {
        let kept = match self.last {
            Some((_, last)) if last < generation => return Ok(()),
            Some((start, last)) if last == generation => start,
            _ => self.length_before(generation)?,
        };
        self.file.seek(SeekFrom::Start(kept))?;
        self.file.get_ref().set_len(kept)?;
        self.length = kept;
        if kept == 0 {
            self.file.write_all(HEADER.as_bytes())?;
            self.length = HEADER.len() as u64;
        }
        // No row is there to replace, so this says only that all are before `generation`.
        self.last = Some((self.length, generation));
        Ok(())
    }

    fn length_before(&mut self, generation: u64) -> io::Result<u64> {
        self.file.flush()?;
        if let Form::Own { length } = form(&self.path, generation)? {
            return Ok(length);
        }
        let text = edited::rewritten(&self.path)?;
        self.file.rewind()?;
        self.file.get_ref().set_len(0)?;
        self.file.write_all(&text)?;
        self.file.flush()?;
        match form(&self.path, generation)? {
            Form::Own { length } => Ok(length),
            Form::Edited => Err(io::Error::other("a row is longer than any that a run writes")),
        }
    }

    /// Writes a generation's row, in place of any of its own or later.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.rewind(record.generation)?;
        self.row.clear();
        row::write(record, &mut self.row)?;
        self.file.write_all(&self.row)?;
        self.last = Some((self.length, record.generation));
        self.length += self.row.len() as u64;
        Ok(())
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.file.flush()?;
        files::sync(self.file.get_ref())
    }
}

/// Who wrote a history last.
enum Form {
    /// A run, so rows can be added. Those before the given generation end at `length`.
    Own {
        length: u64,
    },
    Edited,
}

fn form(path: &Path, generation: u64) -> io::Result<Form> {
    let (mut reader, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    if !next_line(&mut reader, &mut line)? || line != HEADER.as_bytes() {
        let is_cut = HEADER.as_bytes().starts_with(&line);
        return Ok(if is_cut { Form::Own { length: 0 } } else { Form::Edited });
    }
    let (mut length, mut last) = (line.len() as u64, None);
    while next_line(&mut reader, &mut line)? {
        let Some(number) = own_generation(&line).filter(|&number| Some(number) > last) else {
            return Ok(Form::Edited);
        };
        length += if number < generation { line.len() as u64 } else { 0 };
        last = Some(number);
    }
    // A crash may cut a row short, but none that a checkpoint counts on: that is an editor's doing.
    let is_needed = own_generation(&line).is_some_and(|number| number < generation);
    Ok(if is_needed || !reader.fill_buf()?.is_empty() {
        Form::Edited
    } else {
        Form::Own { length }
    })
}

/// Reads a line, and says whether it is whole.
fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    reader.take(MAX_ROW_BYTES).read_until(b'\n', line)?;
    Ok(line.ends_with(b"\n"))
}

/// The generation of a row that is laid out as a run writes it.
fn own_generation(line: &[u8]) -> Option<u64> {
    let line = str::from_utf8(line).ok().filter(|line| !line.contains(['"', '\r']))?;
    let (first, rest) = line.split_once(',')?;
    first.parse().ok().filter(|_| rest.split(',').count() == row::COLUMNS - 1)
}

fn unreadable(path: &Path, cause: impl fmt::Display) -> Error {
    let cure = "correct that, or move the file away and resume the run, which starts a new one";
    Error::Format(format!("{cause}; {cure}")).in_file(path)
}

fn reading(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| neatwork_core::Error::Read { path: path.into(), cause }.into()
}

/// Refuses a history that a run in this generation could not add to.
pub(super) fn check(path: &Path, generation: u64) -> Result<(), Error> {
    match form(path, generation).map_err(reading(path))? {
        Form::Own { .. } => Ok(()),
        Form::Edited => edited::read(path).map(drop),
    }
}

pub(super) fn read(
    path: &Path,
    generations: u64,
    mut visit: impl FnMut(Record),
) -> Result<(), Error> {
    let Form::Own { length } = form(path, generations.saturating_add(1)).map_err(reading(path))?
    else {
        let records = edited::read(path)?.into_values();
        records.take_while(|record| record.generation <= generations).for_each(visit);
        return Ok(());
    };
    let file = File::open(path).map_err(reading(path))?;
    for (text, line) in BufReader::new(file.take(length)).lines().zip(1u64..).skip(1) {
        let text = text.map_err(reading(path))?;
        let record = row::parse(&Vec::from_iter(text.split(',').map(str::trim)));
        visit(record.map_err(|cause| unreadable(path, format_args!("line {line}: {cause}")))?);
    }
    Ok(())
}
