//! `history.csv`: a row for each generation, appended as the run goes.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::Path,
};

use neatwork_core::Size;
use neatwork_evolve::{Record, SpeciesId, SpeciesSize};
use serde::Deserialize;

use crate::Error;

const HEADER: &str = "generation,evaluations,best,generation_best,mean,nans,champion_hidden_nodes,\
                      champion_connections,mean_hidden_nodes,mean_connections,species,stage,species_sizes\n";
/// Far longer than a row of the most species.
const MAX_ROW_BYTES: u64 = 1 << 20;

/// The open history, whose lock keeps other runs out of the folder.
pub(super) struct History(BufWriter<File>);

impl History {
    /// `None` if another run has it.
    pub fn lock(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // Some network file systems have no locks, and a run must work there too.
        let is_busy = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        Ok((!is_busy).then(|| Self(BufWriter::new(file))))
    }

    /// Keeps the whole rows before `generation`. Later ones were written after the checkpoint, and
    /// the run is about to write them again.
    pub fn rewind(&mut self, generation: u64) -> io::Result<()> {
        let mut reader = BufReader::new(self.0.get_ref());
        let (mut kept, mut row) = (0, Vec::new());
        while reader.by_ref().take(MAX_ROW_BYTES).read_until(b'\n', &mut row)? > 0
            && row.ends_with(b"\n")
        {
            let number = String::from_utf8_lossy(&row)
                .split(',')
                .next()
                .and_then(|field| field.parse::<u64>().ok());
            if number.is_some_and(|number| number >= generation) {
                break;
            }
            kept += row.len() as u64;
            row.clear();
        }
        self.0.get_ref().set_len(kept)?;
        if kept == 0 { self.0.write_all(HEADER.as_bytes()) } else { Ok(()) }
    }

    pub fn append(&mut self, record: &Record) -> io::Result<()> {
        let Record {
            generation,
            evaluations,
            best,
            generation_best,
            mean,
            nans,
            champion_size,
            species,
            ..
        } = record;
        let Size { hidden_nodes, connections } = champion_size;
        write!(
            self.0,
            "{generation},{evaluations},{best:?},{generation_best:?},{mean:?},{nans},{hidden_nodes},{connections},"
        )?;
        write!(
            self.0,
            "{:.3},{:.3},{},{},",
            record.mean_hidden_nodes,
            record.mean_connections,
            species.len(),
            record.stage
        )?;
        // Written so that no spreadsheet takes the field for a time or a formula.
        species
            .iter()
            .try_for_each(|SpeciesSize { id, members }| write!(self.0, "s{id}={members} "))?;
        writeln!(self.0)
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.0.flush()?;
        self.0.get_ref().sync_data()
    }
}

#[derive(Deserialize)]
struct Row {
    generation: u64,
    evaluations: u64,
    best: f64,
    mean: f64,
    generation_best: f64,
    nans: usize,
    champion_hidden_nodes: usize,
    champion_connections: usize,
    mean_hidden_nodes: f64,
    mean_connections: f64,
    stage: usize,
    species_sizes: String,
}

impl Row {
    fn into_record(self) -> Option<Record> {
        let species = self.species_sizes.split_whitespace().map(|entry| {
            let (id, members) = entry.strip_prefix('s')?.split_once('=')?;
            Some(SpeciesSize { id: SpeciesId(id.parse().ok()?), members: members.parse().ok()? })
        });
        Some(Record {
            generation: self.generation,
            stage: self.stage,
            evaluations: self.evaluations,
            best: self.best,
            mean: self.mean,
            nans: self.nans,
            generation_best: self.generation_best,
            champion_size: Size {
                hidden_nodes: self.champion_hidden_nodes,
                connections: self.champion_connections,
            },
            mean_hidden_nodes: self.mean_hidden_nodes,
            mean_connections: self.mean_connections,
            species: species.collect::<Option<_>>()?,
        })
    }
}

pub(super) fn read(
    path: &Path,
    generations: u64,
    mut visit: impl FnMut(Record),
) -> Result<(), Error> {
    let file = File::open(path)
        .map_err(|cause| neatwork_core::Error::Read { path: path.into(), cause })?;
    let damaged = |cause: String| {
        Error::Format(format!(
            "{cause}; resume the run to mend a row that was cut short, or restore the file"
        ))
        .in_file(path)
    };
    for (row, line) in csv::Reader::from_reader(file)
        .into_deserialize::<Row>()
        .zip(2..=generations.saturating_add(1))
    {
        let row = row.map_err(|error| damaged(error.to_string()))?;
        visit(
            row.into_record()
                .ok_or_else(|| damaged(format!("line {line} has unreadable species_sizes")))?,
        );
    }
    Ok(())
}
