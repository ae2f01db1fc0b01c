//! Sorting genomes into species.

use neatwork_core::{COUNTER_LIMIT, Distance, Error, SpeciesId, SpeciesSize, Workers, consistent};
use serde::{Deserialize, Serialize};

use crate::BreedingSettings;

const CHUNK: usize = Workers::CHUNK;
/// The factor by which a steered threshold moves.
const STEERING: f64 = 1.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Species<G> {
    pub id: SpeciesId,
    pub representative: G,
    pub progress: Progress,
}

/// A best score, and how long it has stood.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    best: Option<f64>,
    pub stalled: u64,
}

impl Progress {
    pub fn note(&mut self, score: f64) {
        if self.best.is_none_or(|best| score > best) {
            *self = Self { best: Some(score), stalled: 0 };
        } else {
            self.stalled = self.stalled.saturating_add(1);
        }
    }
}

/// A population's species, and which of them each member is in. None is ever empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpeciesSet<G> {
    pub(crate) species: Vec<Species<G>>,
    /// For each member, an index into `species`.
    pub(crate) species_of: Vec<u32>,
    next_id: SpeciesId,
    /// Where steering has taken the threshold.
    steered: Option<f64>,
}

impl<G> Default for SpeciesSet<G> {
    fn default() -> Self {
        Self { species: Vec::new(), species_of: Vec::new(), next_id: SpeciesId(1), steered: None }
    }
}

impl<G: Distance> SpeciesSet<G> {
    /// Sorts `genomes` into species, founding new ones as needed and dropping empty ones. Each
    /// tries first the species that the member at its index was in.
    pub fn sort(
        &mut self,
        genomes: &[G],
        context: &G::Context,
        settings: &BreedingSettings,
        workers: &Workers,
    ) {
        // Species merge only if their members try older ones first.
        let merging = self.steer(settings);
        let (threshold, known) = (self.threshold(settings), self.species.len());
        let mut homes = std::mem::take(&mut self.species_of);
        homes.resize(genomes.len(), 0);
        let mut found = vec![None; genomes.len()];
        let chunks = found.chunks_mut(CHUNK).zip(genomes.chunks(CHUNK)).zip(homes.chunks(CHUNK));
        workers.for_population(genomes.len()).for_each(chunks, |((found, genomes), homes)| {
            genomes.iter().for_each(G::prefetch);
            for ((found, genome), &home) in found.iter_mut().zip(genomes).zip(homes) {
                *found = self.find(genome, if merging { 0 } else { home }, 0, context, threshold);
            }
        });
        for ((home, found), genome) in homes.iter_mut().zip(found).zip(genomes) {
            *home = found
                .or_else(|| self.find(genome, known as u32, known, context, threshold))
                .or_else(|| self.found(genome, settings, genomes.len()))
                .unwrap_or(*home);
        }
        self.species_of = homes;
        self.drop_empty();
    }

    /// Each species and its number of members, oldest first.
    pub fn sizes(&self) -> Vec<SpeciesSize> {
        let mut sizes: Vec<_> =
            self.species.iter().map(|species| SpeciesSize { id: species.id, members: 0 }).collect();
        self.species_of.iter().for_each(|&species| sizes[species as usize].members += 1);
        sizes
    }

    /// The species of each member.
    pub fn memberships(&self) -> impl ExactSizeIterator<Item = SpeciesId> {
        self.species_of.iter().map(|&species| self.species[species as usize].id)
    }

    /// The indices of each species' members, oldest species first.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.species.len()];
        self.species_of
            .iter()
            .zip(0..)
            .for_each(|(&species, index)| members[species as usize].push(index));
        members
    }

    /// Each species' [shared fitness](crate::shared_fitness) in that order, given a score for each member.
    pub fn shared_fitness(&self, scores: &[f64]) -> Vec<f64> {
        crate::shared_fitness(scores, &self.species_of, self.species.len())
    }

    /// Adds a member, whose parent was in the species `home`.
    pub(crate) fn push(
        &mut self,
        genome: &G,
        home: u32,
        context: &G::Context,
        settings: &BreedingSettings,
    ) {
        let species = self
            .find(genome, home, 0, context, self.threshold(settings))
            .or_else(|| self.found(genome, settings, self.species_of.len()));
        self.species_of.push(species.unwrap_or(home));
    }

    fn threshold(&self, settings: &BreedingSettings) -> f64 {
        self.steered.unwrap_or(settings.threshold)
    }

    /// Moves the threshold towards the target, and says whether there are too many species.
    fn steer(&mut self, settings: &BreedingSettings) -> bool {
        let (count, threshold) = (self.species.len(), self.threshold(settings));
        self.steered = settings.target_species.filter(|_| count > 0).map(|target| {
            let factor = match count.cmp(&target) {
                std::cmp::Ordering::Less => 1.0 / STEERING,
                std::cmp::Ordering::Equal => 1.0,
                std::cmp::Ordering::Greater => STEERING,
            };
            (threshold * factor).clamp(1e-6, 1e9)
        });
        settings.target_species.is_some_and(|target| count > target)
    }

    /// `first` if the genome is near it, or else the oldest species from `oldest` on that it is near.
    #[inline]
    fn find(
        &self,
        genome: &G,
        first: u32,
        oldest: usize,
        context: &G::Context,
        threshold: f64,
    ) -> Option<u32> {
        let is_near =
            |species: &Species<G>| genome.is_near(&species.representative, context, threshold);
        if is_near(self.species.get(first as usize)?) {
            return Some(first);
        }
        let mut others = self.species.iter().zip(0..).skip(oldest);
        others.find(|&(species, index)| index != first && is_near(species)).map(|(_, index)| index)
    }

    fn found(&mut self, genome: &G, settings: &BreedingSettings, population: usize) -> Option<u32> {
        let index = self.species.len();
        (index < settings.max_species.min(population.div_ceil(2))).then(|| {
            let progress = Progress::default();
            self.species.push(Species {
                id: self.next_id,
                representative: genome.clone(),
                progress,
            });
            self.next_id.0 += 1;
            index as u32
        })
    }

    pub(crate) fn drop_empty(&mut self) {
        let sizes = self.sizes();
        if sizes.iter().any(|size| size.members == 0) {
            let mut kept = 0;
            let shift = |size: &SpeciesSize| {
                kept += u32::from(size.members > 0);
                kept.saturating_sub(1)
            };
            let moved: Vec<u32> = sizes.iter().map(shift).collect();
            self.species_of.iter_mut().for_each(|species| *species = moved[*species as usize]);
            let mut sizes = sizes.iter();
            self.species.retain(|_| sizes.next().is_some_and(|size| size.members > 0));
        }
    }

    pub(crate) fn check(&self, genomes: &[G], context: &G::Context) -> Result<(), Error> {
        let placed = self.species_of.iter().all(|&species| (species as usize) < self.species.len());
        consistent(placed && self.species_of.len() == genomes.len(), "a member has no species")?;
        let named = self.species.iter().all(|species| species.id < self.next_id);
        consistent(named && self.next_id.0 < COUNTER_LIMIT, "a species' id is out of range")?;
        let mut genomes =
            genomes.iter().chain(self.species.iter().map(|species| &species.representative));
        consistent(
            genomes.all(|genome| genome.belongs(context)),
            "a genome does not fit its population",
        )
    }
}
