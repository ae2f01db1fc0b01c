//! The strategy that needs the fewest evaluations: each species is one structure, with a
//! distribution over its weights that learns from every sample.

mod gaussian;
mod nursery;
mod trend;
mod tuner;

use neatwork_core::{Checked, Evaluation, Grow, Seed, settings};
use nursery::Nursery;
use serde::{Deserialize, Serialize};
use tuner::Tuner;

use crate::{
    Error, Next, SpeciesId, SpeciesSize, Strategy,
    error::consistent,
    strategy::{check_population, scores_of},
};

/// Members that come from no species: starting genomes, and the best when it is scored again.
const GUESTS: SpeciesId = SpeciesId(0);

settings! {
    /// How the default search tunes weights and moves on.
    pub struct AdaptationSettings in "adaptation" {
        /// The standard deviation of a new species' weights. Large networks get less.
        step: f64 = 1.0, from 1e-6, to 1e6;
        /// A species is replaced once its recent gain is below this share of all its gain.
        stall: f64 = 0.03, from 0, to 1;
        /// Up to this many weights, a species learns how they vary together, at a cost that grows
        /// with their square. Above it, it learns a scale for each.
        full_covariance: usize = 128, from 0, to 2000;
        /// Weights stay within plus or minus this.
        max_weight: f64 = 1000.0, from 0.001, to 1e9;
    }
}

/// Tunes the weights of a few structures at a time. A species that stalls is replaced by a good
/// earlier one with more structure, or by a restart; the two share the evaluations evenly.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Adaptive<G: Grow> {
    context: G::Context,
    population: Option<usize>,
    settings: Checked<AdaptationSettings>,
    /// The guests, and then each species' members.
    #[serde(deserialize_with = "G::deserialize_all")]
    candidates: Vec<G>,
    tuners: Vec<Tuner<G>>,
    nursery: Nursery<G>,
    /// Starting genomes that have not been candidates yet.
    waiting: Vec<G>,
    /// How many of the guests are starting genomes.
    arriving: usize,
    best: Option<(G, f64)>,
    renewing: bool,
    generation: u64,
}

impl<G: Grow> Adaptive<G> {
    /// A strategy whose generations have exactly `population` members, or else as few as it needs.
    pub fn new(
        context: G::Context,
        population: Option<usize>,
        settings: AdaptationSettings,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: population.map(check_population).transpose()?,
            settings: Checked::new(settings)?,
            candidates: Vec::new(),
            tuners: Vec::new(),
            nursery: Nursery::NEW,
            waiting: Vec::new(),
            arriving: 0,
            best: None,
            renewing: false,
            generation: 0,
        })
    }

    /// Scores these genomes first, and grows from the best of them.
    #[must_use]
    pub fn start_from(self, genomes: Vec<G>) -> Self {
        Self { waiting: genomes, ..self }
    }

    /// Changes the size and settings of the generations to come. On an error nothing changes.
    pub fn configure(
        &mut self,
        population: Option<usize>,
        settings: AdaptationSettings,
    ) -> Result<(), Error> {
        (self.population, self.settings) =
            (population.map(check_population).transpose()?, Checked::new(settings)?);
        Ok(())
    }

    /// Retires every species after this generation, so that a changed context takes effect.
    pub fn renew(&mut self) {
        self.renewing = true;
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    /// What the genomes share, to change how they grow.
    pub fn context_mut(&mut self) -> &mut G::Context {
        &mut self.context
    }

    fn guests(&self) -> usize {
        self.candidates.len() - self.tuners.iter().map(|tuner| tuner.members).sum::<usize>()
    }

    fn propose(&mut self, Next { seed, workers, reserved, .. }: Next<'_>) {
        let population = self.population.map(|population| population - reserved);
        self.generation += 1;
        let mut guests = self.arrivals(population, seed.derive(u64::MAX));
        self.arriving = guests.len();
        // Scoring the best again, ever more rarely, shows whether the fitness is noisy.
        if let Some((best, _)) =
            self.best.as_ref().filter(|_| self.generation.is_power_of_two() && guests.is_empty())
        {
            guests.push(best.clone());
        }
        let room = population.map(|population| population - guests.len());
        let counts = self.recruit(room, seed.derive(0));

        let Some(filler) = guests.first().or(self.tuners.first().map(|tuner| &tuner.genome)) else {
            return;
        };
        self.candidates.resize_with(guests.len() + counts.iter().sum::<usize>(), || filler.clone());
        let mut rest = &mut self.candidates[..];
        rest.split_off_mut(..guests.len()).unwrap_or_default().swap_with_slice(&mut guests);
        let shares = counts.iter().map(|&count| rest.split_off_mut(..count).unwrap_or_default());
        let jobs: Vec<_> = self.tuners.iter_mut().zip(shares).collect();
        let settings = &*self.settings;
        let sample = |(tuner, members): (&mut Tuner<G>, &mut [G])| {
            tuner.sample(members, settings, &mut seed.derive(tuner.id.0).rng())
        };
        workers.for_population(room.unwrap_or(0)).for_each(jobs.into_iter(), sample);
    }

    /// The next starting genomes, with mutated copies to fill a generation of a set size.
    fn arrivals(&mut self, population: Option<usize>, seed: Seed) -> Vec<G> {
        let count = self.waiting.len().min(population.unwrap_or(usize::MAX));
        let mut arrivals: Vec<G> = self.waiting.drain(..count).collect();
        let mut rng = seed.rng();
        for original in (0..count).cycle().take(population.unwrap_or(count) - count) {
            arrivals.push_mut(arrivals[original].clone()).mutate(&self.context, &mut rng);
        }
        arrivals
    }

    /// Replaces the species that have retired, and says how many members each one gets.
    fn recruit(&mut self, room: Option<usize>, seed: Seed) -> Vec<usize> {
        // A large generation is spent on both more species and larger lessons.
        let wanted = match self.population {
            _ if self.arriving > 0 => 0,
            Some(population) => (population / 4).isqrt().max(1),
            // The first two race, as they may start from different structures.
            None if self.generation == 1 => 2,
            None => 1,
        };
        let mut rng = seed.rng();
        while self.tuners.len() < wanted {
            self.tuners.push(self.nursery.spawn(&mut self.context, &self.settings, &mut rng));
        }
        match room {
            Some(room) => crate::quotas(&vec![1.0; self.tuners.len()], room),
            None => self.tuners.iter().map(|tuner| tuner.lesson).collect(),
        }
    }

    fn check(&self) -> Result<(), Error> {
        self.population.map(check_population).transpose()?;
        let sound = self.tuners.iter().all(|tuner| tuner.is_sound(&self.context))
            && self.nursery.is_sound(&self.context);
        consistent(
            sound && self.generation < crate::error::COUNTER_LIMIT,
            "a species is malformed",
        )?;
        let members =
            self.tuners.iter().fold(self.arriving, |sum, tuner| sum.saturating_add(tuner.members));
        consistent(members <= self.candidates.len(), "a species has members that are not there")?;
        let mut rest = &self.candidates[self.guests()..];
        let alike = self.tuners.iter().all(|tuner| {
            let members = rest.split_off(..tuner.members).unwrap_or_default();
            members.iter().all(|member| member.weights().len() == tuner.genome.weights().len())
        });
        let mut genomes = self
            .candidates
            .iter()
            .chain(&self.waiting)
            .chain(self.best.iter().map(|(best, _)| best));
        consistent(
            alike && genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )
    }
}

impl<G: Grow> Strategy for Adaptive<G> {
    type Genome = G;

    fn start(&mut self, next: Next<'_>) {
        self.propose(next);
    }

    fn candidates(&self) -> &[G] {
        &self.candidates
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let scores = &scores_of(evaluations);
        for (index, (genome, &score)) in
            self.candidates.iter().zip(scores).enumerate().filter(|(_, (_, score))| !score.is_nan())
        {
            if index < self.arriving {
                self.nursery.adopt(genome, score, &self.settings);
            }
            if self.best.as_ref().is_none_or(|(_, best)| score > *best) {
                self.best = Some((genome.clone(), score));
            }
        }
        let mut start = self.guests();
        let stalled = self.tuners.extract_if(.., |tuner| {
            let members = start..start + tuner.members;
            start = members.end;
            !tuner.tell(&self.candidates[members.clone()], &scores[members], &self.settings)
                || self.renewing
        });
        stalled.for_each(|tuner| self.nursery.retire(tuner));
        self.renewing = false;
        self.propose(next);
    }

    fn forget_scores(&mut self) {
        self.best = None;
        self.nursery.forget_scores();
        self.tuners.iter_mut().for_each(Tuner::forget_scores);
    }

    fn species(&self) -> Vec<SpeciesSize> {
        let species =
            self.tuners.iter().map(|tuner| SpeciesSize { id: tuner.id, members: tuner.members });
        [SpeciesSize { id: GUESTS, members: self.guests() }]
            .into_iter()
            .chain(species)
            .filter(|size| size.members > 0)
            .collect()
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        let mut end = 0;
        let holds_index = |size: &SpeciesSize| {
            end += size.members;
            index < end
        };
        self.species().into_iter().find(holds_index).map_or(GUESTS, |size| size.id)
    }

    fn population(&self) -> Option<usize> {
        self.population
    }
}

neatwork_core::serde_checked!(Adaptive<G: Grow> where G, G::Context);
