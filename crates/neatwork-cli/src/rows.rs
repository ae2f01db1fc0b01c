//! Rows of numbers as people type them and spreadsheets save them.

use std::io::{self, BufRead};

use crate::{commands::remark, failure::Failure};

/// Room for a million inputs.
const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads a line at a time, so that another program can wait for each answer.
pub struct Rows<R> {
    reader: R,
    names: Vec<String>,
    line: u64,
    part: Part,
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

impl<R: BufRead> Rows<R> {
    /// `names` are the inputs' own, which a header must not put in another order.
    pub fn new(reader: R, names: Vec<String>) -> Self {
        Self {
            reader,
            names,
            line: 0,
            part: Part::Start,
            is_after_cr: false,
            has_decimal_commas: false,
        }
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

    /// The next line's fields, without empty ones at its end.
    fn next_fields(&mut self) -> Result<Option<Vec<String>>, Failure> {
        self.line += 1;
        let Some(line) = self.next_line().map_err(|error| self.fault(error))? else {
            return Ok(None);
        };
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
                record.iter().flatten().map(|field| field.trim().into()).collect()
            }
        };
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        self.read_decimal_commas(&mut fields, separator == Some(b';'))?;
        Ok(Some(fields))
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
