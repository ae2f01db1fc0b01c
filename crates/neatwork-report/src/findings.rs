//! Pictures of what a run found besides its champion.

use neatwork::{
    EliteMap, Outcome,
    core::{Axis, Exhibit, HeatMap, Picture, Role, Seed},
    figures::{count, fitness},
    net::{Express, Network},
    tasks::{Arena, Rules},
};

const GALLERY: usize = 9;
/// A finer map is not drawn.
const MAX_SIDE: usize = 1000;

/// The end points and the gallery, for tasks whose replays leave a trail.
pub(crate) fn exhibits<G: Express>(
    arena: &dyn Arena,
    outcome: &Outcome<G>,
    rules: Rules,
) -> Vec<Exhibit> {
    let replay_of = |network: &Network| {
        arena.exhibits(network, Seed(0), rules).into_iter().find_map(|exhibit| {
            match exhibit.picture {
                Picture::Replay(replay) => Some(replay),
                _ => None,
            }
        })
    };
    let end_points = || {
        let points = Some(&outcome.findings.end_points).filter(|points| !points.is_empty())?;
        let mut replay = replay_of(&outcome.champion)?;
        let stage = replay.stage.as_mut()?;
        let radius = (stage.view[1][0] - stage.view[0][0]).abs() / 330.0;
        points.iter().for_each(|&point| stage.scenery.disc(Role::Shade, point, radius));
        Some(Exhibit {
            title: "Where every network ended".into(),
            caption: format!(
                "The end points of all {} evaluations, and the champion's path.",
                count(outcome.evaluations)
            ),
            picture: Picture::Drawings(vec![replay.overview()?]),
        })
    };
    let entries = &outcome.findings.archive[..outcome.findings.archive.len().min(GALLERY)];
    let trails = entries.iter().map(|entry| replay_of(&entry.network())?.overview());
    let gallery =
        trails.collect::<Option<Vec<_>>>().filter(|trails| !trails.is_empty()).map(|trails| {
            Exhibit {
                title: "The newest behaviours in the archive".into(),
                caption: format!(
                    "Their fitness, row by row: {}.",
                    entries
                        .iter()
                        .map(|entry| fitness(entry.fitness))
                        .collect::<Vec<_>>()
                        .join(", ")
                ),
                picture: Picture::Drawings(trails),
            }
        });
    end_points().into_iter().chain(gallery).collect()
}

/// The elites over the grid's first two axes. `downwards` turns it to match a stage whose y does.
pub(crate) fn elite_map<G>(map: &EliteMap<G>, downwards: bool) -> Option<Exhibit> {
    let (side, bounds) = (map.grid.side(), map.grid.bounds());
    let mut rows = (side <= MAX_SIDE)
        .then(|| vec![vec![f32::NAN; side]; if bounds.len() > 1 { side } else { 1 }])?;
    for elite in &map.elites {
        let cell = map.grid.cell(&elite.behaviour).ok()?;
        let held =
            &mut rows[(cell / side as u64 % side as u64) as usize][(cell % side as u64) as usize];
        *held = held.max(elite.fitness as f32);
    }
    let values = || rows.iter().flatten().copied().filter(|value| value.is_finite());
    let range = [values().reduce(f32::min)?, values().reduce(f32::max)?];
    let axis = |index: usize, label: &str| {
        let tick = |[low, high]: [f32; 2], share: f32| {
            (
                if downwards && index == 1 { 1.0 - share } else { share },
                fitness((low + share * (high - low)).into()),
            )
        };
        let ticks = bounds
            .get(index)
            .map(|&bounds| [0.0, 0.5, 1.0].map(|share| tick(bounds, share)).into());
        Axis {
            label: if ticks.is_some() { label.into() } else { String::new() },
            ticks: ticks.unwrap_or_default(),
        }
    };
    if downwards {
        rows.reverse();
    }
    Some(Exhibit {
        title: "The elites".into(),
        caption: format!(
            "The best fitness in each cell. Coverage is {:.1}%, and the QD-score {}.",
            100.0 * map.coverage,
            fitness(map.qd_score)
        ),
        picture: Picture::HeatMap(HeatMap {
            rows,
            axes: [axis(0, "behaviour x"), axis(1, "behaviour y")],
            measure: "fitness".into(),
            range,
        }),
    })
}
