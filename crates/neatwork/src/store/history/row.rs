//! One generation as a line of text.

use std::io::{self, Write};

use neatwork_core::Size;
use neatwork_evolve::{Record, SpeciesId, SpeciesSize};

pub const HEADER: &str = "generation,evaluations,best,generation_best,mean,nans,champion_hidden_nodes,\
                          champion_connections,mean_hidden_nodes,mean_connections,species,stage,species_sizes\n";
pub const COLUMNS: usize = 13;

/// The columns' names, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    HEADER.trim_end().split(',')
}

pub fn write(record: &Record, row: &mut Vec<u8>) -> io::Result<()> {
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
        row,
        "{generation},{evaluations},{best:?},{generation_best:?},{mean:?},{nans},{hidden_nodes},{connections},"
    )?;
    write!(
        row,
        "{:.3},{:.3},{},{},",
        record.mean_hidden_nodes,
        record.mean_connections,
        species.len(),
        record.stage
    )?;
    // Written so that no spreadsheet takes the field for a time or a formula.
    species.iter().try_for_each(|SpeciesSize { id, members }| write!(row, "s{id}={members} "))?;
    writeln!(row)
}

/// The record in a row's cells, which are in the header's order, or what is wrong with them.
pub fn parse(cells: &[&str]) -> Result<Record, String> {
    if cells.len() != COLUMNS {
        return Err(format!("it has {} of the {COLUMNS} columns", cells.len()));
    }
    let fault = |column: usize, wanted: &str| {
        let name = names().nth(column).unwrap_or_default();
        format!("{name} is {:?}, which is not {wanted}", cells[column])
    };
    let count =
        |at: usize| count(cells[at]).ok_or_else(|| fault(at, "a whole number in plain digits"));
    let number = |at: usize| number(cells[at]).ok_or_else(|| fault(at, "a plain number"));
    let species = cells[12].split_whitespace().map(|entry| {
        let (id, members) = entry.strip_prefix(['s', 'S'])?.split_once('=')?;
        Some(SpeciesSize { id: SpeciesId(id.parse().ok()?), members: members.parse().ok()? })
    });
    Ok(Record {
        generation: count(0)?,
        evaluations: count(1)?,
        best: number(2)?,
        generation_best: number(3)?,
        mean: number(4)?,
        nans: count(5)? as usize,
        champion_size: Size { hidden_nodes: count(6)? as usize, connections: count(7)? as usize },
        mean_hidden_nodes: number(8)?,
        mean_connections: number(9)?,
        stage: count(11)? as usize,
        species: species
            .collect::<Option<_>>()
            .ok_or_else(|| fault(12, "a list such as s1=20 s2=5"))?,
    })
}

/// A comma is a decimal mark.
fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").parse()).ok()
}

/// A spreadsheet may write `1E+05` or `12,00`. In `1,000` the mark could be for either purpose.
fn count(cell: &str) -> Option<u64> {
    let is_doubtful = || cell.rsplit_once(['.', ',']).is_some_and(|(_, end)| end == "000");
    let whole = || number(cell).filter(|x| x.fract() == 0.0 && (0.0..1e18).contains(x));
    cell.parse().ok().or_else(|| whole().filter(|_| !is_doubtful()).map(|x| x as u64))
}
