//! Rows of numbers as people type them and spreadsheets save them.

use std::io::{self, BufRead};

use neatwork::figures::counted;

use crate::{
    columns::{Header, list},
    commands::remark,
    failure::Failure,
};

/// Room for a million inputs.
const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads a line at a time, so that another program can wait for each answer.
pub struct Rows<R> {
    reader: R,
    names: Vec<String>,
    line: u64,
    part: Part,
    /// The best header so far, and its line.
    header: (Header, u64),
    /// Whether the last line ended in a CR, which an LF may follow.
    is_after_cr: bool,
    /// Whether a number so far has had a comma that can only be a decimal mark.
    has_decimal_commas: bool,
}

enum Part {
    Start,
    /// Only titles and headers so far, from this line on.
    Headings(u64),
    Numbers,
}

/// The fields of a line.
struct Fields {
    /// All but the empty ones at its end.
    filled: Vec<String>,
    /// How many there are with those.
    count: usize,
    separator: Option<u8>,
}

impl<R: BufRead> Rows<R> {
    /// `names` are the inputs' own, by which a header may put the columns in any order.
    pub fn new(reader: R, names: Vec<String>) -> Self {
        Self {
            reader,
            names,
            line: 0,
            part: Part::Start,
            header: (Header::Unrelated, 0),
            is_after_cr: false,
            has_decimal_commas: false,
        }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("standard input, line {}: {cause}", self.line))
    }

    /// The next row's numbers, in the order of the network's inputs.
    pub fn next_row(&mut self) -> Result<Option<Vec<f32>>, Failure> {
        let is_number = |field: &String| field.replace(',', ".").parse::<f32>().is_ok();
        while let Some(fields) = self.next_fields()? {
            match self.part {
                _ if fields.filled.is_empty() => {}
                Part::Start | Part::Headings(_) if !fields.filled.iter().any(is_number) => {
                    self.take_heading(&fields.filled)
                }
                _ => {
                    if let Part::Headings(_) = std::mem::replace(&mut self.part, Part::Numbers) {
                        self.end_headings()?;
                    }
                    return self.numbers(fields).map(Some);
                }
            }
        }
        if let Part::Headings(first) = self.part {
            self.line = first;
            return Err(self.fault("this is not a row of numbers, and none follows"));
        }
        Ok(None)
    }

    fn take_heading(&mut self, fields: &[String]) {
        let header = Header::read(fields, &self.names);
        if header.weight() >= self.header.0.weight() {
            self.header = (header, self.line);
        }
        if let Part::Start = self.part {
            self.part = Part::Headings(self.line);
        }
    }

    /// Says how the columns will be taken, or why they cannot be.
    fn end_headings(&mut self) -> Result<(), Failure> {
        let (start, (header, line)) = (self.line, &self.header);
        remark(match header {
            Header::Ambiguous(cause) => {
                self.line = *line;
                return Err(self.fault(cause));
            }
            Header::Unrelated if self.names.is_empty() => {
                format!("The numbers start on line {start}; the text above them is skipped.")
            }
            Header::Unrelated => format!(
                "The text above line {start} names none of the inputs, so the columns are taken as {}.",
                list(&self.names)
            ),
            Header::InOrder | Header::Named { .. } => {
                format!("The columns are taken by the names on line {line}.")
            }
        });
        Ok(())
    }

    fn numbers(
        &mut self,
        Fields { mut filled, count, separator }: Fields,
    ) -> Result<Vec<f32>, Failure> {
        if let (Header::Named { columns, width }, line) = &self.header {
            if !(filled.len()..=count).contains(width) {
                return Err(self.fault(format_args!(
                    "this row has {} but the header on line {line} has {width}; give each column one name",
                    counted(filled.len() as u64, "column")
                )));
            }
            filled =
                columns.iter().map(|&at| filled.get(at).cloned().unwrap_or_default()).collect();
        }
        self.read_decimal_commas(&mut filled, separator == Some(b';'))?;
        let finite = |field: &String| {
            let number = field.parse().ok().filter(|x: &f32| x.is_finite());
            number.ok_or_else(|| self.fault(format_args!("{field:?} is not a finite number")))
        };
        filled.iter().map(finite).collect()
    }

    /// The next line, which LF, CR or CRLF ends. It never waits for what comes after a CR.
    fn next_line(&mut self) -> io::Result<Option<String>> {
        if self.is_after_cr && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        let mut line = Vec::new();
        loop {
            let bytes = self.reader.fill_buf()?;
            if bytes.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let end = bytes.iter().position(|byte| b"\r\n".contains(byte));
            line.extend(&bytes[..end.unwrap_or(bytes.len())]);
            self.is_after_cr = end.is_some_and(|end| bytes[end] == b'\r');
            let used = end.map_or(bytes.len(), |end| end + 1);
            self.reader.consume(used);
            if line.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "it is longer than the limit of {limit} MiB"
                )));
            }
            if end.is_some() || used == 0 {
                let not_text = |_| io::Error::other("it is not UTF-8 text; save it as UTF-8");
                return String::from_utf8(line).map(Some).map_err(not_text);
            }
        }
    }

    fn next_fields(&mut self) -> Result<Option<Fields>, Failure> {
        self.line += 1;
        let Some(line) = self.next_line().map_err(|error| self.fault(error))? else {
            return Ok(None);
        };
        let line = line.trim_start_matches('\u{feff}');
        let separator = [b';', b'\t', b'|', b',']
            .into_iter()
            .find(|byte| line.trim_end().as_bytes().contains(byte));
        let mut fields: Vec<String> = match separator {
            None => line.split_whitespace().map(|field| field.trim_matches('"').into()).collect(),
            Some(separator) => {
                let reader = csv::ReaderBuilder::new()
                    .has_headers(false)
                    .delimiter(separator)
                    .from_reader(line.as_bytes());
                let record =
                    reader.into_records().next().transpose().map_err(|error| self.fault(error))?;
                record.iter().flatten().map(|field| field.trim().into()).collect()
            }
        };
        let count = fields.len();
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(Some(Fields { filled: fields, count, separator }))
    }

    /// Turns the comma in a number into a point. Where semicolons separate fields it is a decimal
    /// mark by custom. Elsewhere, 1,250 is refused until another number has shown which it is.
    fn read_decimal_commas(
        &mut self,
        fields: &mut [String],
        is_custom: bool,
    ) -> Result<(), Failure> {
        let mut doubtful = None;
        for field in fields.iter_mut().filter(|field| field.contains(',')) {
            let pointed = field.replace(',', ".");
            if pointed.parse::<f32>().is_ok() {
                let original = std::mem::replace(field, pointed);
                if !is_custom && may_be_thousands(&original) {
                    doubtful = Some(original);
                } else if !original.ends_with(',') {
                    self.has_decimal_commas = true;
                }
            }
        }
        match doubtful {
            Some(field) if !self.has_decimal_commas => Err(self.fault(format_args!(
                "the comma in {field:?} could mark decimals or thousands; \
                 write a decimal point, and no mark for thousands"
            ))),
            _ => Ok(()),
        }
    }
}

fn may_be_thousands(number: &str) -> bool {
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(high, low)| {
        let is_group = low.len() == 3 && low.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&high.len()) && !high.starts_with('0')
    })
}
