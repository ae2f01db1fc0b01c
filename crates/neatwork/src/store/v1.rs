//! A run as version 1 of the checkpoint held it.

use std::collections::BTreeSet;

use neatwork_core::Evaluation;
use neatwork_evolve::{
    Adaptive, Generational, MapElites, MuPlusLambda, Next, RandomRanker, Ranked, Strategy, Workers,
};
use neatwork_genome::{GenePool, Genome};
use neatwork_net::Names;
use neatwork_novelty::{Archive, Elites, Grid, NoveltyRanker};
use serde::Deserialize;

use crate::{
    Error, Reward, Settings,
    engine::{self, Breeding, Selection},
    findings::EndPoints,
    run::State,
};

#[derive(Deserialize)]
pub(super) struct Evolution {
    settings: Settings,
    task_checksum: u32,
    names: Names,
    search: neatwork_evolve::v1::Search<Engine, Genome>,
}

#[derive(Deserialize)]
struct Engine {
    breeder: Breeder,
    explorer: Explorer,
}

#[derive(Deserialize)]
enum Breeder {
    Adaptive(Adaptive<Genome>),
    Generational(Generational<Genome>),
    Plus(MuPlusLambda<Genome>),
    Illumination { pool: GenePool, children: Vec<Genome> },
}

#[derive(Deserialize)]
struct Explorer {
    store: Store,
    /// Those of the generation's members that had been told, if there was an archive.
    behaviours: Vec<Vec<f32>>,
    end_points: Option<(Grid, BTreeSet<u32>)>,
}

#[derive(Deserialize)]
enum Store {
    None,
    Archive(Archive<(Option<Genome>, f64)>),
    Elites(Elites<Genome>),
}

impl Evolution {
    pub fn upgrade(self) -> Result<State<engine::Engine>, Error> {
        let Self { settings, task_checksum, names, search } = self;
        let mut end_points = EndPoints::default();
        let search = search.upgrade(|mut old, told| {
            end_points.0 =
                old.explorer.end_points.take().map(|(_, cells)| cells).unwrap_or_default();
            old.upgrade(&settings, told).map(engine::Engine)
        })?;
        Ok(State { settings, task_checksum, names, search, end_points, substrate: None })
    }
}

impl Engine {
    fn upgrade(self, settings: &Settings, told: &mut [Evaluation]) -> Result<Selection, Error> {
        let Explorer { store, behaviours, .. } = self.explorer;
        let mismatch = || Error::Format("the checkpoint's archive does not fit its search".into());
        let strategy = match self.breeder {
            Breeder::Adaptive(strategy) => Breeding::Adaptive(strategy),
            Breeder::Generational(strategy) => Breeding::Generational(strategy),
            Breeder::Plus(strategy) => Breeding::Plus(strategy),
            // The members that had been told are in the map already, so they need no behaviours.
            Breeder::Illumination { pool, children } => {
                let Store::Elites(elites) = store else { return Err(mismatch()) };
                let frontier = settings.diversity.frontier;
                let mut strategy =
                    MapElites::new(pool, children.len(), frontier, elites)?.start_from(children);
                strategy.start(Next::new(neatwork_core::Seed(0), &Workers::one()));
                strategy.configure(settings.population(), frontier)?;
                return Ok(Selection::Elites(strategy));
            }
        };
        Ok(match (store, settings.run.search) {
            (Store::None, Reward::Random) => {
                Selection::Random(Ranked { strategy, ranker: RandomRanker })
            }
            (Store::None, _) => Selection::Fitness(strategy),
            (Store::Archive(archive), _) => {
                for (evaluation, behaviour) in told.iter_mut().zip(behaviours) {
                    evaluation.behaviour = Some(behaviour).filter(|numbers| !numbers.is_empty());
                }
                let ranker = NoveltyRanker { archive, mix: engine::mix(settings) };
                Selection::Novelty(Ranked { strategy, ranker })
            }
            (Store::Elites(_), _) => return Err(mismatch()),
        })
    }
}
