//! The picture of a map of elites.

use neatwork::{
    EliteMap, Outcome,
    core::{Axis, Exhibit, HeatMap, Picture},
    novelty::{Grid, Measure, Metric},
};

use crate::figure::brief;

/// A finer grid is drawn with this many cells a side.
const MAX_SIDE: usize = 128;
/// Centroidal cells in a line or a plane are drawn as they are, up to this many.
const MAX_OUTLINED: usize = 4096;

pub(crate) const TITLE: &str = "The elites";

/// The elites over the map's first two axes, which `names` say the meaning of. `downwards` turns it
/// to match a stage whose y does.
pub(crate) fn elite_map<G, P>(
    outcome: &Outcome<G, P>,
    names: &[String],
    downwards: bool,
) -> Option<Exhibit> {
    let map = outcome.findings.map.as_ref()?;
    let is_minimised = outcome.settings.goal.objective.orient(1.0) < 0.0;
    let [worse, better] = if is_minimised { [f32::max, f32::min] } else { [f32::min, f32::max] };
    let bounds = map.grid.bounds();
    let is_flat = bounds.len() <= 2;
    let mut rows = if is_flat && (1..=MAX_OUTLINED).contains(&map.centroids.len()) {
        outlined(map)
    } else {
        projected(map, better)?
    };
    let values = || rows.iter().flatten().copied().filter(|value| value.is_finite());
    let range = [values().reduce(worse)?, values().reduce(better)?];
    let axis = |index: usize| {
        let label = names.get(index).cloned().unwrap_or_else(|| format!("behaviour {}", index + 1));
        let tick = |[low, high]: [f32; 2], share: f32| {
            (
                if downwards && index == 1 { 1.0 - share } else { share },
                brief(low + share * (high - low)),
            )
        };
        let ticks = bounds
            .get(index)
            .map(|&bounds| [0.0, 0.5, 1.0].map(|share| tick(bounds, share)).into());
        Axis {
            label: if ticks.is_some() { label } else { String::new() },
            ticks: ticks.unwrap_or_default(),
        }
    };
    if downwards {
        rows.reverse();
    }
    Some(Exhibit {
        title: TITLE.into(),
        caption: format!(
            "The best fitness {}. The stronger the colour the better, and blank cells were not reached. {}",
            if is_flat { "in each cell" } else { "over the first two axes" },
            map.summary()
        ),
        picture: Picture::HeatMap(HeatMap {
            rows,
            axes: [axis(0), axis(1)],
            measure: "fitness".into(),
            range,
        }),
    })
}

/// The best fitness in each cell of a grid over the first two axes.
fn projected<G>(map: &EliteMap<G>, better: fn(f32, f32) -> f32) -> Option<Vec<Vec<f32>>> {
    let axes = map.grid.bounds().len().min(2);
    let drawn = |&side: &usize| side.max(map.centroids.len().isqrt()).min(MAX_SIDE);
    let sides = map.grid.sides()[..axes].iter().map(drawn).collect();
    let grid = Grid::with_sides(map.grid.bounds()[..axes].into(), sides).ok()?;
    let mut cells = vec![f32::NAN; grid.cells() as usize];
    for elite in &map.elites {
        let held = &mut cells[grid.cell(elite.behaviour.get(..axes)?).ok()? as usize];
        *held = better(*held, elite.fitness as f32);
    }
    Some(cells.chunks(grid.sides()[0]).map(Vec::from).collect())
}

/// At each point of a fine grid, the fitness in the cell of the nearest centroid.
fn outlined<G>(map: &EliteMap<G>) -> Vec<Vec<f32>> {
    let bounds = map.grid.bounds();
    let shares = |point: &Vec<f32>| {
        let share = |(value, [low, high]): (&f32, &[f32; 2])| (value - low) / (high - low);
        Vec::from_iter(point.iter().zip(bounds).map(|axis| share(axis).clamp(0.0, 1.0)))
    };
    let centroids = Vec::from_iter(map.centroids.iter().map(shares));
    let nearest = |point: &[f32]| {
        let distances =
            centroids.iter().map(|centroid| Metric::Euclidean.distance(centroid, point));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(cell, _)| cell)
    };
    let mut cells = vec![f32::NAN; centroids.len()];
    for elite in &map.elites {
        cells[nearest(&shares(&elite.behaviour))] = elite.fitness as f32;
    }
    let steps = || (0..MAX_SIDE).map(|step| (step as f32 + 0.5) / MAX_SIDE as f32);
    let rows = steps().take(if bounds.len() > 1 { MAX_SIDE } else { 1 });
    rows.map(|y| steps().map(|x| cells[nearest(&[x, y])]).collect()).collect()
}
