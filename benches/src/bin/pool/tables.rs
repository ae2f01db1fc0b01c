//! The tables that are printed, in Markdown.

use neatwork::{
    experiment::statistics::{mean, median},
    figures::count,
};
use neatwork_benches::{Group, Problem, with_margin};

use crate::runs::{Run, mean_regret};

/// The runs of one search.
struct Column<'a> {
    title: String,
    runs: Vec<&'a Run>,
}

impl<'a> Column<'a> {
    /// One for each search, in the order that they come.
    fn all(runs: &'a [Run], prefix: &str) -> Vec<Self> {
        let mut columns = Vec::<Self>::new();
        for run in runs {
            let title = format!("{prefix}{}", run.search);
            match columns.iter_mut().find(|column| column.title == title) {
                Some(column) => column.runs.push(run),
                None => columns.push(Self { title, runs: vec![run] }),
            }
        }
        columns
    }

    fn on(&self, problem: &Problem) -> Vec<&'a Run> {
        self.runs.iter().copied().filter(|run| run.task == problem.name).collect()
    }

    /// For each seed, its mean regret on these problems.
    fn regrets(&self, problems: &[&Problem]) -> Vec<f64> {
        let is_wanted = |run: &&Run| problems.iter().any(|problem| problem.name == run.task);
        let mut runs = Vec::from_iter(self.runs.iter().copied().filter(is_wanted));
        runs.sort_by_key(|run| run.seed);
        let seeds = runs.chunk_by(|a, b| a.seed == b.seed);
        seeds.map(|runs| mean_regret(runs.iter().copied())).collect()
    }

    fn stuck_share(&self, problem: &Problem) -> f64 {
        let is_stuck = |run: &Run| f64::from(problem.is_stuck(run.regret));
        mean(&Vec::from_iter(self.on(problem).into_iter().map(is_stuck))).unwrap_or(f64::NAN)
    }

    fn median(&self, problem: &Problem, value: impl Fn(&Run) -> f64) -> f64 {
        median(&Vec::from_iter(self.on(problem).into_iter().map(value))).unwrap_or(f64::NAN)
    }
}

fn figure(value: f64, decimals: usize) -> String {
    if value.is_nan() { "-".into() } else { format!("{value:.decimals$}").replace('-', "−") }
}

fn score(value: f64) -> String {
    figure(value, [100.0, 10.0].iter().filter(|&&bound| value.abs() < bound).count())
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn markdown(mut rows: Vec<Vec<String>>) -> String {
    rows.insert(1, vec!["---".into(); rows[0].len()]);
    rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// Each search's mean regret, and the default's median score, stuck runs and median connections.
pub fn regrets(problems: &[Problem], runs: &[Run], saved: &[Run]) -> String {
    let mut columns = Column::all(runs, "");
    columns.extend(Column::all(saved, "saved "));
    let default = columns.iter().find(|column| column.title == "default");
    let mut header = vec!["Task".to_owned(), "Budget".into()];
    header.extend(columns.iter().map(|column| format!("Regret: {}", column.title)));
    header.extend(default.iter().flat_map(|_| ["Score", "Stuck", "Connections"].map(Into::into)));
    let mut rows = vec![header];
    for problem in problems {
        let mut row = vec![problem.name.to_owned(), count(problem.budget)];
        row.extend(columns.iter().map(|column| {
            let regret = with_margin(&column.regrets(&[problem]), 2);
            match column.on(problem).first() {
                Some(run) if !run.shape.is_empty() => format!("{regret} ({})", run.shape),
                _ => regret,
            }
        }));
        if let Some(default) = default {
            row.push(score(default.median(problem, |run| run.score)));
            row.push(percent(default.stuck_share(problem)));
            row.push(figure(default.median(problem, |run| run.connections as f64), 0));
        }
        rows.push(row);
    }
    let groups = [Group::Exact, Group::Small, Group::Creature].map(|group| {
        (group.name(), Vec::from_iter(problems.iter().filter(|one| one.group == group)))
    });
    let parts = groups.into_iter().filter(|(_, part)| (1..problems.len()).contains(&part.len()));
    for (name, part) in parts.chain([("all", problems.iter().collect())]) {
        rows.push(means(name, part, &columns, default));
    }
    markdown(rows)
}

/// Only tasks that every column has are counted, so that the means can be compared.
fn means(
    name: &str,
    mut problems: Vec<&Problem>,
    columns: &[Column],
    default: Option<&Column>,
) -> Vec<String> {
    problems.retain(|problem| columns.iter().all(|one| !mean_regret(one.on(problem)).is_nan()));
    let over_tasks = |value: &dyn Fn(&Problem) -> f64| {
        mean(&Vec::from_iter(problems.iter().map(|problem| value(problem)))).unwrap_or(f64::NAN)
    };
    let mut row = vec![format!("Mean of {}: {name}", problems.len()), String::new()];
    row.extend(columns.iter().map(|column| with_margin(&column.regrets(&problems), 3)));
    if let Some(default) = default {
        let connections = over_tasks(&|one| default.median(one, |run| run.connections as f64));
        let stuck = over_tasks(&|one| default.stuck_share(one));
        row.extend([String::new(), percent(stuck), figure(connections, 0)]);
    }
    row
}

/// How many of each search's runs solved, and their mean evaluations.
pub fn solved(problems: &[Problem], runs: &[Run]) -> String {
    let columns = Column::all(runs, "");
    let titles = |column: &Column| [format!("Solved: {}", column.title), "mean evaluations".into()];
    let header = ["Task".into()].into_iter().chain(columns.iter().flat_map(titles)).collect();
    let row = |problem: &Problem| {
        let cells = |column: &Column| {
            let spent = column.on(problem).into_iter().filter_map(|run| run.solved_at);
            let spent = Vec::from_iter(spent.map(|evaluations| evaluations as f64));
            [spent.len().to_string(), mean(&spent).map_or("-".into(), |x| count(x.round() as u64))]
        };
        [problem.name.into()].into_iter().chain(columns.iter().flat_map(cells)).collect()
    };
    markdown([header].into_iter().chain(problems.iter().map(row)).collect())
}
