//! The rankers, from settings, and the breeders that select on their scores.

use neatwork_core::{Evaluation, Ranker};
use neatwork_evolve::{Next, ParetoRanker, RandomRanker, Rankable, Ranked};
use neatwork_genome::{GenePool, Genome};
use neatwork_novelty::{Archive, Mix, NoveltyRanker};

use super::{Breeding, BuiltIn};
use crate::{Error, Reward, Settings};

/// A ranker that is made from settings. Its methods are as for [`BuiltIn`].
trait BuiltInRanker: Ranker<Genome> + Sized {
    fn of(settings: &Settings) -> Result<Self, Error>;
    fn reconfigure(&mut self, settings: &Settings) -> Result<(), Error>;
    fn reads(settings: &Settings, section: &str, key: &str) -> bool;
}

impl<R: BuiltInRanker> BuiltIn for Ranked<Breeding, R> {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
        Ok(Self { strategy: Breeding::of(pool, settings)?, ranker: R::of(settings)? })
    }

    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        self.ranker.reconfigure(settings)?;
        self.strategy.reconfigure(pool, settings)
    }

    fn pool(&self) -> &GenePool {
        self.strategy.pool()
    }

    fn reads(settings: &Settings, section: &str, key: &str) -> bool {
        R::reads(settings, section, key) || Breeding::reads(settings, section, key)
    }
}

impl Rankable for Breeding {
    fn advance_by(&mut self, ranker: &mut dyn Ranker<Genome>, told: &[Evaluation], next: Next<'_>) {
        match self {
            Self::Adaptive(strategy) => strategy.advance_by(ranker, told, next),
            Self::Generational(strategy) => strategy.advance_by(ranker, told, next),
            Self::Plus(strategy) => strategy.advance_by(ranker, told, next),
            Self::Steady(strategy) => strategy.advance_by(ranker, told, next),
        }
    }
}

/// How fitness counts beside novelty.
pub(crate) fn mix(settings: &Settings) -> Mix {
    match settings.run.search {
        Reward::Blend => Mix::Blend(settings.diversity.blend),
        Reward::Local => Mix::LocalCompetition,
        _ => Mix::NoveltyOnly,
    }
}

impl BuiltInRanker for NoveltyRanker<Genome> {
    fn of(settings: &Settings) -> Result<Self, Error> {
        let archive = Archive::new(settings.novelty.clone(), settings.diversity.metric)?;
        Ok(Self { archive, mix: mix(settings) })
    }

    fn reconfigure(&mut self, settings: &Settings) -> Result<(), Error> {
        self.archive.configure(settings.novelty.clone())?;
        self.mix = mix(settings);
        Ok(())
    }

    fn reads(settings: &Settings, section: &str, key: &str) -> bool {
        match (section, key) {
            ("novelty", _) | ("diversity", "metric") => true,
            ("diversity", "blend") => settings.run.search == Reward::Blend,
            _ => false,
        }
    }
}

impl BuiltInRanker for ParetoRanker<Genome> {
    fn of(settings: &Settings) -> Result<Self, Error> {
        Ok(Self::new(settings.pareto.clone())?)
    }

    fn reconfigure(&mut self, settings: &Settings) -> Result<(), Error> {
        Ok(self.configure(settings.pareto.clone())?)
    }

    fn reads(_: &Settings, section: &str, key: &str) -> bool {
        (section, key) == ("pareto", "front_size")
    }
}

impl BuiltInRanker for RandomRanker {
    fn of(_: &Settings) -> Result<Self, Error> {
        Ok(Self)
    }

    fn reconfigure(&mut self, _: &Settings) -> Result<(), Error> {
        Ok(())
    }

    fn reads(_: &Settings, _: &str, _: &str) -> bool {
        false
    }
}
