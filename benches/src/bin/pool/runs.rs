//! What each run came to, and the file that keeps it.

use std::path::Path;

use neatwork::experiment::statistics::mean;
use neatwork_benches::{Group, Problem};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    let named = |error: csv::Error| format!("{}: {error}", path.display());
    let mut file = csv::Writer::from_path(path).map_err(named)?;
    runs.iter().try_for_each(|run| file.serialize(run)).map_err(named)?;
    Ok(file.flush()?)
}

/// Regrets are worked out again from the scores, since a best known score may have risen.
pub fn load(path: &Path, problems: &[Problem]) -> Result<Vec<Run>, Error> {
    let runs = csv::Reader::from_path(path).and_then(|file| file.into_deserialize().collect());
    let mut runs: Vec<Run> = runs.map_err(|error| format!("{}: {error}", path.display()))?;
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
    fn the_better_shape_is_kept() {
        let text = "task,search,shape,seed,score,solved_at,regret,connections\n\
            xor,pycma,linear,1,9.0,,1.0,3\n\
            xor,pycma,hidden,1,15.5,600,0.2,33\n\
            dock,default,,1,0.0,,1.0,8\n";
        let runs = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        let runs: Vec<Run> = runs.map(Result::unwrap).collect();
        assert_eq!(of_better_shapes(runs.clone()), runs[1..]);
    }
}
