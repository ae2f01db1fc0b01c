//! Pictures of what a run found besides its champion.

use neatwork::{
    Outcome,
    core::{Exhibit, Picture, Role, Seed, Symbol},
    figures::{count, fitness},
    net::{Express, Network},
    tasks::{Arena, Rules},
};

const GALLERY: usize = 9;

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
        points.iter().for_each(|&point| stage.scenery.disc(Role::Agent, point, radius));
        stage.key.retain(|(role, ..)| *role != Role::Agent);
        stage.key.push((Role::Agent, Symbol::Disc, "end points".into()));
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
                title: match outcome.findings.map {
                    Some(_) => "The elites of the newest cells".into(),
                    None => "The newest behaviours in the archive".into(),
                },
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
