//! What each run came to, and the file that keeps it.

use std::{fs, path::Path};

use neatwork::experiment::statistics::mean;
use neatwork_benches::{Group, Problem};

use crate::Error;

const HEADER: &str = "task,search,shape,seed,score,solved_at,regret,connections";

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub task: String,
    pub search: String,
    /// Empty unless the search tries networks of several shapes.
    pub shape: String,
    pub seed: u64,
    /// The champion's, on fresh episodes.
    pub score: f64,
    pub solved_at: Option<u64>,
    /// NaN if the run cannot be judged.
    pub regret: f64,
    pub connections: usize,
}

impl Run {
    fn line(&self) -> String {
        let Self { task, search, shape, seed, score, solved_at, regret, connections } = self;
        let solved_at = solved_at.map_or(String::new(), |spent| spent.to_string());
        format!("{task},{search},{shape},{seed},{score:.4},{solved_at},{regret:.4},{connections}\n")
    }

    fn parse(line: &str) -> Option<Self> {
        let [task, search, shape, seed, score, solved_at, regret, connections] =
            Vec::from_iter(line.split(',')).try_into().ok()?;
        Some(Self {
            task: task.into(),
            search: search.into(),
            shape: shape.into(),
            seed: seed.parse().ok()?,
            score: score.parse().ok()?,
            solved_at: if solved_at.is_empty() { None } else { Some(solved_at.parse().ok()?) },
            regret: regret.parse().ok()?,
            connections: connections.parse().ok()?,
        })
    }
}

/// NaN if there are no runs, or one cannot be judged.
pub fn mean_regret<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    mean(&Vec::from_iter(runs.into_iter().map(|run| run.regret))).unwrap_or(f64::NAN)
}

/// Keeps, for each task and search, the runs of the shape with the least regret.
pub fn of_better_shapes(runs: Vec<Run>) -> Vec<Run> {
    let cells = runs.chunk_by(|a, b| (&a.task, &a.search) == (&b.task, &b.search));
    let best = cells.filter_map(|cell| {
        let shapes = cell.chunk_by(|a, b| a.shape == b.shape);
        shapes.min_by(|a, b| mean_regret(*a).total_cmp(&mean_regret(*b)))
    });
    best.flatten().cloned().collect()
}

pub fn save(runs: &[Run], path: &Path) -> Result<(), Error> {
    let text = format!("{HEADER}\n{}", String::from_iter(runs.iter().map(Run::line)));
    Ok(fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Regrets are worked out again from the scores, since a best known score may have risen.
pub fn load(path: &Path, problems: &[Problem]) -> Result<Vec<Run>, Error> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let run =
        |line| Run::parse(line).ok_or_else(|| format!("{}: not a run: {line}", path.display()));
    // Files may have been joined, so a header can come anywhere.
    let lines = text.lines().filter(|&line| line != HEADER);
    let mut runs = lines.map(run).collect::<Result<Vec<_>, _>>()?;
    for problem in problems.iter().filter(|problem| problem.group != Group::Exact) {
        for run in runs.iter_mut().filter(|run| run.task == problem.name) {
            run.regret = problem.regret_of(run.score, None);
        }
    }
    Ok(runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_better_shape_is_kept_and_its_lines_read_back() {
        let lines = [
            "xor,pycma,linear,1,9.0000,,1.0000,3\n",
            "xor,pycma,hidden,1,15.5000,600,0.2000,33\n",
            "dock,default,,1,0.0000,,1.0000,8\n",
        ];
        let runs = lines.map(|line| Run::parse(line.trim_end()).unwrap());
        assert_eq!(Vec::from_iter(of_better_shapes(runs.into()).iter().map(Run::line)), lines[1..]);
    }
}
