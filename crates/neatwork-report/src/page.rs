//! The HTML around the figures. Every string that is not this crate's own is escaped.

use std::{collections::BTreeMap, path::Path};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use neatwork::{Error, Settings, core::files, experiment::Summary};

use crate::{Report, figure::SVG_STYLE};

/// Whatever the page holds, it cannot reach the network.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The [`Summary::COLUMNS`] that are about evaluations to a solution, or test the solved counts.
const ABOUT_SOLVING: [usize; 4] = [2, 3, 8, 9];

impl Report {
    /// The page.
    #[must_use]
    pub fn to_html(&self) -> String {
        render(self).into_string()
    }

    /// Writes the page, replacing any old one in a single step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(files::write(path.as_ref(), self.to_html().as_bytes())?)
    }
}

fn render(report: &Report) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (report.title) " · neatwork" }
                style { (PreEscaped(SVG_STYLE)) (PreEscaped(include_str!("assets/page.css"))) }
            }
            body {
                header {
                    h1 { (report.title) }
                    p { (report.sentence) }
                    @if !report.meaning.is_empty() { p.meaning { (report.meaning) } }
                    @if let Some(command) = &report.command { pre { (command) } }
                }
                main {
                    @if !report.summaries.is_empty() { (results(&report.summaries)) }
                    @for player in &report.players { (player.render()) }
                    @for figure in &report.figures { (figure.render()) }
                    @match &report.settings[..] {
                        [] => {}
                        [(name, settings)] if name.is_empty() => section { details {
                            summary { "The settings that repeat this run" }
                            pre { (settings.to_toml()) }
                        } }
                        arms => (settings_table(arms)),
                    }
                }
                script { (PreEscaped(include_str!("assets/replay.js"))) (PreEscaped(include_str!("assets/network.js"))) }
            }
        }
    }
}

fn table<'a>(
    head: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Markup {
    html! {
        .scrolls { table.headed {
            thead { tr { @for cell in head { th { (cell) } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

fn results(summaries: &[Summary]) -> Markup {
    // Where nothing was solved, the columns about solving would only push the fitness off a phone.
    let is_solved = summaries.iter().any(|summary| summary.solved > 0);
    let is_shown = |column: &usize| is_solved || !ABOUT_SOLVING.contains(column);
    let columns = || (0..Summary::COLUMNS.len()).filter(is_shown);
    let rows = summaries
        .iter()
        .map(Summary::cells)
        .map(|cells| columns().map(|column| cells[column].clone()).collect());
    html! {
        section.results {
            h2 { "Results" }
            (table(columns().map(|column| Summary::COLUMNS[column]), rows))
            p.note {
                "Fitness, generation, hidden nodes and links are the champions' means. Each p is two-sided, "
                "against the first arm: Mann-Whitney on fitness"
                @if is_solved {
                    ", Mann-Whitney on evaluations, with unsolved runs ranked last, and Fisher's exact test on the "
                    "solved counts. Evaluations are over the solved runs, with 95% intervals"
                }
                "."
            }
        }
    }
}

fn settings_table(arms: &[(String, Settings)]) -> Markup {
    let mut rows: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (column, (_, settings)) in arms.iter().enumerate() {
        for (key, value) in settings.entries() {
            rows.entry(key).or_insert_with(|| vec!["not set".into(); arms.len()])[column] =
                value.replace('"', "").replace(',', ", ");
        }
    }
    let (shared, differing): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|(_, values)| values.iter().all(|value| *value == values[0]));
    let head = ["Setting"].into_iter().chain(arms.iter().map(|(name, _)| name.as_str()));
    html! {
        section {
            h2 { "Settings" }
            @if !differing.is_empty() { (table(head, differing.into_iter().map(|(key, values)| [vec![key], values].concat()))) }
            details {
                summary { "The settings that all arms share" }
                (table(["Setting", "Value"], shared.into_iter().map(|(key, mut values)| vec![key, values.swap_remove(0)])))
            }
        }
    }
}
