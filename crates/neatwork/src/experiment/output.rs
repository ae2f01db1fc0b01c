//! A comparison as a table, as CSV and as JSON.

use std::fmt;

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Arm, Comparison, Summary};
use crate::{Error, figures};

const VERSION: u64 = 1;
/// Room for 40 arms of [`MAX_RUNS`](super::MAX_RUNS) runs.
#[cfg(feature = "files")]
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "neatwork-comparison")]
    Comparison,
}

#[derive(Serialize, Deserialize)]
struct ComparisonFile<S, A> {
    format: Format,
    version: u64,
    command: Option<String>,
    /// For readers of the file. It is worked out anew from the runs.
    summaries: S,
    arms: A,
}

impl Summary {
    /// The headings of [`Summary::cells`].
    pub const COLUMNS: [&str; 11] = [
        "Arm",
        "Solved",
        "Mean evaluations (95%)",
        "Median (95%)",
        "Fitness",
        "Generation",
        "Hidden",
        "Links",
        "p evaluations",
        "p solved",
        "p fitness",
    ];

    /// Its figures, rounded for a table.
    pub fn cells(&self) -> [String; 11] {
        let cell = |value: Option<f64>, show: fn(f64) -> String| value.map_or("-".into(), show);
        let whole = |value: f64| figures::count(value.round() as u64);
        let estimate = |value, interval: Option<[f64; 2]>| {
            cell(value, whole)
                + &interval
                    .map(|[low, high]| format!(" ({} to {})", whole(low), whole(high)))
                    .unwrap_or_default()
        };
        let tests = self.mean_test_episodes.filter(|&episodes| episodes > 0.0);
        let tests = tests.map(|episodes| format!(" and {} test episodes", whole(episodes)));
        let tenths = |value: f64| format!("{value:.1}");
        let p = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
        [
            self.arm.clone(),
            format!("{} of {}", self.solved, self.runs),
            estimate(self.mean_evaluations, self.mean_interval) + &tests.unwrap_or_default(),
            estimate(self.median_evaluations, self.median_interval),
            cell(self.mean_fitness, figures::fitness),
            cell(self.mean_generation, tenths),
            cell(self.mean_hidden_nodes, tenths),
            cell(self.mean_connections, tenths),
            cell(self.p, p),
            cell(self.p_solved, p),
            cell(self.p_fitness, p),
        ]
    }
}

/// The summaries as a Markdown table.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![Summary::COLUMNS.map(String::from)];
        rows.extend(
            self.summaries()
                .iter()
                .map(|summary| summary.cells().map(|cell| cell.replace('|', "\\|"))),
        );
        let widths: [usize; 11] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        rows.insert(1, widths.map(|width| "-".repeat(width)));
        rows.iter().try_for_each(|row| {
            row.iter()
                .zip(widths)
                .try_for_each(|(cell, width)| write!(f, "| {cell:0$} ", width.min(200)))?;
            writeln!(f, "|")
        })
    }
}

impl Comparison {
    /// The summaries, and every arm's settings and runs.
    pub fn to_json(&self) -> String {
        let file = ComparisonFile {
            format: Format::Comparison,
            version: VERSION,
            command: self.command.clone(),
            summaries: self.summaries(),
            arms: &self.arms,
        };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }

    /// Reads what [`Comparison::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |error| Error::Format(format!("not a neatwork comparison: {error}"));
        let header: ComparisonFile<IgnoredAny, IgnoredAny> =
            serde_json::from_str(text).map_err(malformed)?;
        neatwork_core::Error::unless_version(header.version, VERSION)?;
        let file: ComparisonFile<IgnoredAny, Vec<Arm>> =
            serde_json::from_str(text).map_err(malformed)?;
        Ok(Self { arms: file.arms, command: file.command })
    }

    /// Writes [`Comparison::to_json`] to a file, unless it is too large to load.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        use std::io::Write;

        Ok(neatwork_core::files::write_bounded(path.as_ref(), MAX_FILE_BYTES, |file| {
            file.write_all(self.to_json().as_bytes())
        })?)
    }

    /// Reads a file of [`Comparison::to_json`].
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let text = neatwork_core::files::read_text(path.as_ref(), MAX_FILE_BYTES)?;
        Self::from_json(&text).map_err(|error| error.in_file(path.as_ref()))
    }

    /// A row for each run.
    pub fn to_csv(&self) -> String {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        let header = [
            "arm",
            "seed",
            "solved",
            "evaluations",
            "fitness",
            "generation",
            "hidden_nodes",
            "connections",
            "solved_at",
            "test_episodes",
        ];
        let written = csv.write_record(header).and_then(|()| {
            self.arms.iter().try_for_each(|arm| {
                // A leading apostrophe keeps a spreadsheet from running the name as a formula.
                let guard =
                    if arm.name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
                arm.runs
                    .iter()
                    .try_for_each(|run| csv.serialize((format!("{guard}{}", arm.name), run)))
            })
        });
        let bytes =
            written.ok().and_then(|()| csv.into_inner().ok()).expect("writing to memory succeeds");
        String::from_utf8_lossy(&bytes).into()
    }
}
