//! Rows of numbers as people type them and spreadsheets save them.

use std::io::{BufRead, Read};

use crate::{commands::remark, failure::Failure};

/// Room for a million inputs.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Reads a line at a time, so that another program can wait for each answer.
pub struct Rows<R> {
    reader: R,
    names: Vec<String>,
    line: u64,
    part: Part,
}

enum Part {
    Start,
    /// Only titles and headers so far, from this line on.
    Headings(u64),
    Numbers,
}

impl<R: BufRead> Rows<R> {
    /// `names` are the inputs' own, which a header must not put in another order.
    pub fn new(reader: R, names: Vec<String>) -> Self {
        Self { reader, names, line: 0, part: Part::Start }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("standard input, line {}: {cause}", self.line))
    }

    pub fn next_row(&mut self) -> Result<Option<Vec<f32>>, Failure> {
        while let Some(fields) = self.next_fields()? {
            let numbers: Vec<_> = fields.iter().map(|field| field.parse::<f32>().ok()).collect();
            match self.part {
                _ if fields.is_empty() => {}
                Part::Start | Part::Headings(_) if numbers.iter().all(Option::is_none) => {
                    self.skip_heading(&fields)?
                }
                _ => {
                    if let Part::Headings(_) = std::mem::replace(&mut self.part, Part::Numbers) {
                        remark(format_args!(
                            "The numbers start on line {}; the text above them is skipped.",
                            self.line
                        ));
                    }
                    let finite = |(number, field): (Option<f32>, &String)| {
                        number.filter(|x| x.is_finite()).ok_or_else(|| {
                            self.fault(format_args!("{field:?} is not a finite number"))
                        })
                    };
                    return numbers
                        .into_iter()
                        .zip(&fields)
                        .map(finite)
                        .collect::<Result<_, _>>()
                        .map(Some);
                }
            }
        }
        if let Part::Headings(first) = self.part {
            self.line = first;
            return Err(self.fault("this is not a row of numbers, and none follows"));
        }
        Ok(None)
    }

    fn skip_heading(&mut self, fields: &[String]) -> Result<(), Failure> {
        let place =
            |field: &String| self.names.iter().position(|name| name.eq_ignore_ascii_case(field));
        if fields
            .iter()
            .map(place)
            .collect::<Option<Vec<_>>>()
            .is_some_and(|places| !places.is_sorted())
        {
            return Err(self.fault(format_args!(
                "put the columns in the network's order: {}",
                self.names.join(",")
            )));
        }
        if let Part::Start = self.part {
            self.part = Part::Headings(self.line);
        }
        Ok(())
    }

    /// The next line's fields, without empty ones at its end.
    fn next_fields(&mut self) -> Result<Option<Vec<String>>, Failure> {
        let mut line = String::new();
        self.line += 1;
        match self
            .reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_line(&mut line)
            .map_err(|error| self.fault(error))? as u64
        {
            0 => return Ok(None),
            MAX_LINE_BYTES => {
                return Err(self.fault(format_args!(
                    "it is longer than the limit of {} MiB",
                    MAX_LINE_BYTES >> 20
                )));
            }
            _ => {}
        }
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let separator =
            [b';', b'\t', b'|', b','].into_iter().find(|byte| line.as_bytes().contains(byte));
        let mut fields: Vec<String> = match separator {
            None => line.split_whitespace().map(|field| field.trim_matches('"').into()).collect(),
            Some(separator) => {
                let reader = csv::ReaderBuilder::new()
                    .has_headers(false)
                    .delimiter(separator)
                    .from_reader(line.as_bytes());
                let record =
                    reader.into_records().next().transpose().map_err(|error| self.fault(error))?;
                // Where commas do not separate fields, they mark decimals.
                let decimal = |field: &str| {
                    if separator == b';' {
                        field.trim().replace(',', ".")
                    } else {
                        field.trim().into()
                    }
                };
                record.iter().flatten().map(decimal).collect()
            }
        };
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(Some(fields))
    }
}
