//! NEAT's reproduction: species share their fitness, and all members are replaced at once.

use neatwork_core::{
    Checked, Distance, Error, Evaluation, Kept, Needs, Next, Noise, Rankable, Seed, SpeciesId,
    SpeciesSize, Strategy, Workers, check_population, random_generation,
};
use serde::{Deserialize, Serialize};

use crate::{
    BreedingSettings, SpeciesSet,
    selection::{Origin, Selection},
    species::Progress,
};

const CHUNK: usize = Workers::CHUNK;

/// A speciated population that is bred a generation at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Generational<G: Distance> {
    context: G::Context,
    population: usize,
    settings: Checked<BreedingSettings>,
    #[serde(deserialize_with = "G::deserialize_all")]
    genomes: Vec<G>,
    species: SpeciesSet<G>,
    progress: Progress,
    /// The generation before, whose buffers the next one reuses.
    #[serde(skip)]
    spare: Vec<G>,
}

impl<G: Distance> Generational<G> {
    /// A strategy for `population` genomes.
    pub fn new(
        context: G::Context,
        population: usize,
        settings: BreedingSettings,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: check_population(population)?,
            settings: Checked::new(settings)?,
            genomes: Vec::new(),
            species: SpeciesSet::default(),
            progress: Progress::default(),
            spare: Vec::new(),
        })
    }

    /// Changes the size and settings of the generations to come. On an error nothing changes.
    pub fn configure(
        &mut self,
        population: usize,
        settings: BreedingSettings,
    ) -> Result<(), Error> {
        (self.population, self.settings) = (check_population(population)?, Checked::new(settings)?);
        Ok(())
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    /// What the genomes share, to change how they mutate.
    pub fn context_mut(&mut self) -> &mut G::Context {
        &mut self.context
    }

    /// The current generation's species.
    pub fn species_set(&self) -> &SpeciesSet<G> {
        &self.species
    }

    fn breed(&mut self, selection: &Selection, seed: Seed, workers: &Workers) -> Vec<G> {
        let (mut children, origins) = (std::mem::take(&mut self.spare), &selection.origins);
        children.resize_with(origins.len(), || self.genomes[0].clone());
        let (genomes, context, settings) = (&self.genomes, &self.context, &*self.settings);
        let mut chunks =
            Vec::from_iter(children.chunks_mut(CHUNK).zip(origins.chunks(CHUNK)).enumerate());
        // Neighbours share parents, whose reference counts the threads would fight over.
        let stride = chunks.len().div_ceil(workers.count());
        chunks.sort_by_key(|(chunk, _)| chunk % stride);
        workers.for_each(chunks.into_iter(), |(chunk, (children, origins))| {
            children.iter().for_each(G::prefetch);
            for ((child, origin), index) in
                children.iter_mut().zip(origins).zip((chunk * CHUNK) as u64..)
            {
                let rng = &mut seed.derive(index).rng();
                let birth = selection.birth(*origin, settings, rng);
                birth.make(child, |index| &genomes[index], context, rng);
            }
        });
        children
    }

    /// Threads take turns to number a chunk's innovations, in order, and then build them at once.
    fn innovate(&mut self, children: &mut [G], origins: &[Origin], seed: Seed, workers: &Workers) {
        let (context, mut rng) = (&mut self.context, seed.rng());
        let chunks = children.chunks_mut(2 * CHUNK).zip(origins.chunks(2 * CHUNK));
        let numbered = chunks.map(|(children, origins)| {
            let mutants = children.iter_mut().zip(origins).filter(|(_, origin)| !origin.is_elite);
            Vec::from_iter(
                mutants.filter_map(|(child, _)| Some((child.innovate(context, &mut rng)?, child))),
            )
        });
        workers.for_each(numbered, |remainders| {
            remainders.into_iter().for_each(|(remainder, child)| remainder.apply(child));
        });
        G::end_generation(&mut self.context);
    }

    fn check(&self) -> Result<(), Error> {
        check_population(self.population)?;
        self.species.check(&self.genomes, &self.context)
    }
}

impl<G: Distance> Strategy for Generational<G> {
    type Genome = G;

    fn start(&mut self, Next { seed, workers, .. }: Next<'_>) {
        self.genomes = random_generation(&mut self.context, self.population, seed);
        self.species.sort(&self.genomes, &self.context, &self.settings, workers);
    }

    fn candidates(&self) -> &[G] {
        &self.genomes
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let (seed, workers) = (next.seed, &next.workers.for_population(self.population));
        let mut scores = Vec::from_iter(evaluations.iter().map(|one| one.fitness));
        let (late, late_homes) =
            (next.take_late(&mut self.genomes), next.take_late(&mut self.species.species_of));
        next.take_late(&mut scores);
        if next.noise == Noise::Present {
            // A record is then mostly luck, and every species would seem to stagnate behind its own.
            self.forget_scores();
        }
        let count = self.population - next.reserved;
        let selection =
            self.species.select(scores, count, &mut self.progress, &self.settings, workers);
        let mut children = self.breed(&selection, seed.derive(0), workers);
        self.innovate(&mut children, &selection.origins, seed.derive(1), workers);
        self.species.pass_on(&self.genomes, &selection, late_homes);
        children.splice(..0, late);
        self.spare = std::mem::replace(&mut self.genomes, children);
        self.species.sort(&self.genomes, &self.context, &self.settings, workers);
    }

    fn forget_scores(&mut self) {
        self.progress = Progress::default();
        self.species.species.iter_mut().for_each(|species| species.progress = Progress::default());
    }

    fn needs(&self) -> Needs {
        let most_late = self.population.min(self.genomes.len()) / 2;
        Needs { most_late, ..Needs::of_population(self.population) }
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Distance> Kept<G> for Generational<G> {
    fn species(&self) -> Vec<SpeciesSize> {
        self.species.sizes()
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        self.species.species[self.species.species_of[index] as usize].id
    }
}

impl<G: Distance> Rankable for Generational<G> {}

neatwork_core::serde_checked!(Generational<G: Distance> where G, G::Context);
