//! The part of a run that a checkpoint holds.

use std::any::Any;

use neatwork_core::{NonDominated, Size};
use neatwork_evolve::{Measured, Search, StopReason, Strategy};
use neatwork_net::{Names, Network};
use neatwork_substrate::{Pattern, Substrate};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Engine, Error, Findings, FrontMember, Outcome, Phenotype, Settings,
    findings::EndPoints,
    hyperneat::network_on,
    self_play::{League, Standings},
};

/// A strategy that serde can save, with its genomes. Every such strategy is one.
pub trait SerdeStrategy:
    Strategy<Genome: Serialize + DeserializeOwned> + Serialize + DeserializeOwned + 'static
{
}

impl<S> SerdeStrategy for S where
    S: Strategy<Genome: Serialize + DeserializeOwned> + Serialize + DeserializeOwned + 'static
{
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct State<S: SerdeStrategy> {
    pub settings: Settings,
    pub task_checksum: u32,
    pub names: Names,
    pub search: Search<S>,
    pub end_points: EndPoints,
    /// The settings' own, once it is known to fit the genomes.
    #[serde(skip)]
    pub substrate: Option<Substrate>,
}

impl<S: SerdeStrategy> State<S> {
    /// Its strategy, if that is a built-in one.
    pub fn engine(&self) -> Option<&Engine> {
        (self.search.strategy() as &dyn Any).downcast_ref()
    }

    pub fn league(&self) -> Option<&League> {
        self.engine()?.league()
    }

    fn standings(&self) -> Option<Standings> {
        let finished = |genome: &_| {
            network_on(Network::finished(genome, &self.names).0, self.substrate.as_ref())
        };
        Some(self.league()?.standings(self.search.told(), self.search.goal(), finished))
    }

    /// Takes up the settings' substrate, if they have one and the genomes encode networks.
    pub fn set_substrate<P: Phenotype<S::Genome>>(&mut self) -> Result<(), Error> {
        let Some(substrate) = self.settings.hyperneat_substrate()? else { return Ok(()) };
        let (first, _) = P::member(&self.search.strategy().candidates()[0], false);
        if let Some(pattern) = first.as_network() {
            substrate.check_pattern(pattern)?;
            self.substrate = Some(substrate);
        }
        Ok(())
    }

    /// Takes up the settings' ranges of inputs, if the genomes encode networks.
    pub fn assume_inputs<P: Phenotype<S::Genome>>(&mut self) -> Result<(), Error> {
        let (first, _) = P::member(&self.search.strategy().candidates()[0], false);
        if let Some(network) = first.as_network() {
            let count = network.inputs();
            self.search.expect_inputs(count, self.settings.assumed_inputs(count)?);
        }
        Ok(())
    }

    /// A result to keep, and its size.
    pub fn finished<P: Phenotype<S::Genome>>(&self, genome: &S::Genome) -> (P, Size) {
        let (own, size) = P::finished(genome, &self.names);
        let Some(substrate) = &self.substrate else { return (own, size) };
        let made = own.on(Some(substrate));
        let size = made.as_network().map_or(size, |network| substrate.size(network.wiring()));
        (made, size)
    }

    pub fn pattern<P: Phenotype<S::Genome>>(&self, genome: &S::Genome) -> Option<Pattern> {
        let substrate = self.substrate.clone()?;
        let (pattern, _) = P::finished(genome, &substrate.pattern_names());
        Pattern::new(substrate, pattern.as_network()?.clone()).ok()
    }

    pub fn outcome<P: Phenotype<S::Genome>>(
        &self,
        stop: StopReason,
    ) -> Result<Outcome<S::Genome, P>, Error> {
        Ok(self.complete(self.search.outcome(stop)?))
    }

    /// Adds what the search does not know.
    #[inline(never)]
    pub fn complete<P: Phenotype<S::Genome>>(
        &self,
        outcome: neatwork_evolve::Outcome<S::Genome>,
    ) -> Outcome<S::Genome, P> {
        let best = outcome.champion;
        let (champion, size) = self.finished::<P>(&best.genome);
        let front = Vec::from_iter(outcome.front.into_iter().map(|one| self.front_member(one)));
        let is_watchable = self.substrate.is_none() && champion.as_network().is_some();
        Outcome {
            saw_no_inputs: is_watchable && self.search.saw_no_inputs(),
            champion,
            pattern: self.pattern::<P>(&best.genome),
            fitness: best.evaluation.fitness,
            standard_error: best.standard_error,
            samples: best.samples,
            failed_samples: best.failures,
            noise: outcome.noise,
            shortfall: outcome.shortfall,
            solved: best.evaluation.is_solved(),
            solved_at: outcome.solved_at,
            genome: best.genome,
            size,
            found_in: best.generation,
            stop: outcome.stop,
            seed: self.search.seed(),
            evaluations: outcome.evaluations,
            confirmations: outcome.confirmations,
            failures: outcome.failures,
            generations: outcome.generations,
            steps: outcome.steps,
            tests: outcome.tests,
            test_episodes: outcome.test_episodes,
            stage_starts: self.search.stage_starts().into(),
            findings: Findings::of(&self.search, outcome.archive, &self.settings, &self.end_points)
                .on(self.substrate.as_ref()),
            front_counts_connections: !front.is_empty() && self.search.objective_count() == 0,
            front,
            self_play: self.standings(),
            settings: self.settings.clone(),
            last: self.search.record(),
        }
    }

    fn front_member<P: Phenotype<S::Genome>>(
        &self,
        measured: Measured<NonDominated<S::Genome>>,
    ) -> FrontMember<S::Genome, P> {
        let Measured { member, samples, standard_errors, failures: failed_samples, .. } = measured;
        let NonDominated { genome, objectives, is_solver: solved } = member;
        let (network, size) = self.finished(&genome);
        FrontMember {
            network,
            objectives,
            standard_errors,
            samples,
            failed_samples,
            solved,
            genome,
            size,
        }
    }
}
