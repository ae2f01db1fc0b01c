//! The strategy that settings ask for.

mod adaptive;
mod ascent;
mod elites;
mod nsga2;
mod plus;
mod pool;
mod ranked;
mod registry;
mod species;
mod standardised;
mod units;

use neatwork_es::Ascent;
use neatwork_evolve::{
    Adaptive, Emitters, Generational, MapElites, MuPlusLambda, Nsga2, ParetoRanker, RandomRanker,
    Ranked, SteadyState,
};
use neatwork_genome::{GenePool, Genome};
use neatwork_novelty::{Elites, NoveltyRanker};
pub(crate) use pool::{check_budget, gene_pool, room_for_links};
pub(crate) use ranked::mix;
pub(crate) use registry::BuiltIn;
use registry::{forward_strategy, strategies};
use serde::{Deserialize, Serialize};
use standardised::Standardised;

use crate::{Breeder, Error, Preset, Reward, RunSettings, Settings, self_play::League};

strategies! {
    /// A run's algorithm, which holds its own settings.
    enum Selection {
        Ascent(Ascent<Genome>) for (Preset::Default, Reward::SelfPlay, Breeder::Auto),
        Fitness(Breeding) for (_, Reward::Objective | Reward::SelfPlay, _),
        Random(Ranked<Breeding, RandomRanker>) for (_, Reward::Random, _),
        Novelty(Ranked<Breeding, NoveltyRanker<Genome>>)
            for (_, Reward::Novelty | Reward::Blend | Reward::Local, _),
        Elites(MapElites<Genome, Elites<Genome>>) for (Preset::Classic, Reward::Elites, _),
        Emitters(Emitters<Genome, Elites<Genome>>) for (_, Reward::Elites, _),
        Nsga2(Nsga2<Genome>) for (Preset::Default, Reward::Pareto, Breeder::Auto),
        Pareto(Ranked<Breeding, ParetoRanker<Genome>>) for (_, Reward::Pareto, _),
        Standardised(Box<Standardised>),
        League(Box<League>),
    }
}

strategies! {
    /// Those that breed from any scores. Novelty changes every generation, so that a covariance could
    /// not converge: only fitness gets the default search.
    enum Breeding {
        Adaptive(Adaptive<Genome>) for (Preset::Default, Reward::Objective, Breeder::Auto),
        Generational(Generational<Genome>) for (_, _, Breeder::Auto | Breeder::Species),
        Plus(MuPlusLambda<Genome>) for (_, _, Breeder::Plus),
        Steady(SteadyState<Genome>) for (_, _, Breeder::Steady),
    }
}

/// Whichever built-in strategy a run's [`Settings`] ask for.
#[derive(Debug, Serialize, Deserialize)]
pub struct Engine(pub(crate) Selection);

forward_strategy!(Engine, |Self(strategy)| strategy);

impl Engine {
    pub(crate) fn new(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let engine = Self::of_one_side(pool, settings)?;
        if settings.run.search == Reward::SelfPlay {
            return Ok(Self(Selection::League(League::new(engine, settings)?.into())));
        }
        Ok(engine)
    }

    /// In self-play, the search of one side. Otherwise the whole.
    pub(crate) fn of_one_side(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        let engine = Self::in_raw_units(pool, settings)?;
        // The default search sees to its own units.
        if settings.learns_units() && engine.mutates() {
            return Ok(Self(Selection::Standardised(Standardised::new(engine, settings).into())));
        }
        Ok(engine)
    }

    pub(crate) fn in_raw_units(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        // A mutation of the user's is for every child, and a Gaussian emitter's samples would escape it.
        if pool.has_mutation() && settings.run.search == Reward::Elites {
            return Ok(Self(Selection::Elites(BuiltIn::of(pool, settings)?)));
        }
        Selection::of(pool, settings).map(Self)
    }

    /// What its genomes share.
    pub fn pool(&self) -> &GenePool {
        self.0.pool()
    }

    /// Takes up `settings` for the generations to come. On an error nothing changes.
    pub(crate) fn configure(&mut self, settings: &Settings) -> Result<(), Error> {
        let mut pool = self.pool().clone();
        pool.configure(settings.evolved_genome()?, settings.compatibility.clone())?;
        pool::check_room(&pool, settings)?;
        self.0.reconfigure(pool, settings)
    }

    /// Whether its children come from mutation, as those of the default search do not.
    pub(crate) fn mutates(&self) -> bool {
        let own = self.league().map_or(self, League::first);
        !matches!(own.0, Selection::Fitness(Breeding::Adaptive(_)) | Selection::Ascent(_))
    }

    pub(crate) fn league(&self) -> Option<&League> {
        if let Selection::League(league) = &self.0 { Some(league) } else { None }
    }

    pub(crate) fn league_mut(&mut self) -> Option<&mut League> {
        if let Selection::League(league) = &mut self.0 { Some(league) } else { None }
    }
}
