//! A history that another program, such as a spreadsheet, has saved again.

use std::{collections::BTreeMap, io, path::Path};

use neatwork_core::files;
use neatwork_evolve::Record;

use super::{row, unreadable};
use crate::Error;

/// Room for more rows than a spreadsheet holds.
const MAX_BYTES: u64 = 1 << 30;

/// Its records by generation. Of two rows for one generation, the later counts.
pub fn read(path: &Path) -> Result<BTreeMap<u64, Record>, Error> {
    let text = files::read_text(path, MAX_BYTES)?;
    let is_header = |line: &&str| line.to_ascii_lowercase().contains("generation_best");
    let header = text.split(['\r', '\n']).find(is_header).unwrap_or_default();
    let separator = [b';', b'\t', b'|'].into_iter().find(|byte| header.as_bytes().contains(byte));
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All);
    let reader = builder.delimiter(separator.unwrap_or(b',')).from_reader(text.as_bytes());

    let (mut records, mut columns) = (BTreeMap::new(), None);
    for fields in reader.into_records() {
        let fields = fields.map_err(|error| unreadable(path, error))?;
        let line = fields.position().map_or(0, csv::Position::line);
        let at_line = |cause| unreadable(path, format_args!("line {line}: {cause}"));
        // A spreadsheet that expects semicolons keeps each whole row in its first cell, and a run
        // may have added rows of its own to such a file.
        let filled = Vec::from_iter(fields.iter().filter(|field| !field.is_empty()));
        let cells = match (&filled[..], &columns) {
            ([], _) => continue,
            ([whole], Some(_)) => Vec::from_iter(whole.split(',')),
            ([whole], None) => {
                columns = columns_in(&Vec::from_iter(whole.split(','))).map_err(at_line)?;
                continue;
            }
            (_, Some(columns)) => columns.iter().map(|&at| fields.get(at).unwrap_or("")).collect(),
            (_, None) => {
                columns = columns_in(&Vec::from_iter(&fields)).map_err(at_line)?;
                continue;
            }
        };
        let record = check_marks(&cells).and_then(|()| row::parse(&cells)).map_err(at_line)?;
        records.insert(record.generation, record);
    }
    match columns {
        None if !text.trim().is_empty() => Err(unreadable(path, "no line has the columns' names")),
        _ => Ok(records),
    }
}

/// Where each of our columns is, if this line is the header and not a title above it.
fn columns_in(fields: &[&str]) -> Result<Option<Vec<usize>>, String> {
    let place = |name: &str| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
    if place("generation_best").is_none() {
        return Ok(None);
    }
    let needed = |name| place(name).ok_or_else(|| format!("the column {name} is missing"));
    row::names().map(needed).collect::<Result<_, _>>().map(Some)
}

/// Where a row has both commas and points, one of them marks thousands.
fn check_marks(cells: &[&str]) -> Result<(), String> {
    let with = |mark: char| cells.iter().find(|cell| cell.contains(mark));
    match with(',').zip(with('.')) {
        Some((comma, point)) => Err(format!(
            "{comma:?} has a comma and {point:?} a point, but numbers must have one decimal mark and none for thousands"
        )),
        None => Ok(()),
    }
}

/// The history as a run writes it. The edited file, which may have columns of the user's own, is
/// first copied to a name that is free.
pub fn rewritten(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::from(row::HEADER);
    for record in read(path).map_err(io::Error::other)?.values() {
        row::write(record, &mut text)?;
    }
    let copies = (1..).map(|copy: u64| path.with_file_name(format!("history-edited-{copy}.csv")));
    let copy = copies.into_iter().find(|copy| !copy.exists()).unwrap_or_default();
    let original = files::read(path, MAX_BYTES);
    original.and_then(|bytes| files::write(&copy, &bytes)).map_err(io::Error::other)?;
    Ok(text)
}
