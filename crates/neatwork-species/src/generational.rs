//! NEAT's reproduction: species share their fitness, and all members are replaced at once.

use neatwork_core::{
    Checked, Distance, Error, Evaluation, Kept, Needs, Next, Noise, Rankable, Seed, SpeciesId,
    SpeciesSize, Strategy, Workers, check_population, random_generation,
};
use serde::{Deserialize, Serialize};

use crate::{
    BreedingSettings, SpeciesSet, breeding::RankKey, quotas, shared_fitness, species::Progress,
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

/// A species that breeds.
struct Family {
    species: u32,
    /// Best first, and never empty.
    parents: Vec<RankKey>,
    /// Whether its first child is a copy of its best member.
    keeps_best: bool,
}

/// Where a child comes from.
#[derive(Clone, Copy)]
struct Origin {
    family: u32,
    is_elite: bool,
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

    /// The species that breed, best first. NaN is never a parent.
    fn families(&mut self, scores: &[f64], workers: &Workers) -> Vec<Family> {
        let sizes = self.species.sizes();
        let mut members: Vec<_> =
            sizes.iter().map(|size| Vec::with_capacity(size.members)).collect();
        for (index, (&score, &species)) in scores.iter().zip(&self.species.species_of).enumerate() {
            if !score.is_nan() {
                members[species as usize].push(RankKey::new(score, index));
            }
        }
        workers.for_each(members.iter_mut(), |members| self.settings.select(members));
        let mut families = Vec::new();
        for (index, parents) in
            members.into_iter().enumerate().filter(|(_, members)| !members.is_empty())
        {
            self.species.species[index].progress.note(scores[parents[0].index as usize]);
            let keeps_best = sizes[index].members >= self.settings.elite_species_size;
            families.push(Family { species: index as u32, parents, keeps_best });
        }
        families.sort_unstable_by_key(|family| family.parents[0]);

        let Some(best) = families.first_mut() else { return families };
        best.keeps_best = true;
        let best = (best.species, best.parents[0].index);
        self.progress.note(scores[best.1 as usize]);
        let species = &mut self.species.species;
        if self.progress.stalled >= self.settings.population_stagnation {
            families.truncate(2);
            self.progress.stalled = 0;
            families
                .iter()
                .for_each(|family| species[family.species as usize].progress.stalled = 0);
        }
        let is_lively =
            |index: u32| species[index as usize].progress.stalled < self.settings.stagnation;
        families.retain(|family| family.species == best.0 || is_lively(family.species));
        families
    }

    /// One entry for each child. The best species always has one, for the best genome.
    fn origins(&self, families: &[Family], scores: &[f64], count: usize) -> Vec<Origin> {
        let shared = shared_fitness(scores, &self.species.species_of, self.species.species.len());
        let shares: Vec<f64> =
            families.iter().map(|family| shared[family.species as usize]).collect();
        let mut children = quotas(&shares, count);
        if children[0] == 0 {
            children = quotas(&shares, count - 1);
            children[0] += 1;
        }
        let mut origins = Vec::with_capacity(count);
        for ((family, children), index) in families.iter().zip(children).zip(0..) {
            origins.extend(
                (0..children).map(|child| Origin {
                    family: index,
                    is_elite: child == 0 && family.keeps_best,
                }),
            );
        }
        origins
    }

    fn breed(
        &mut self,
        families: &[Family],
        origins: &[Origin],
        seed: Seed,
        workers: &Workers,
    ) -> Vec<G> {
        let mut children = std::mem::take(&mut self.spare);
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
                let parents = &families[origin.family as usize].parents;
                if origin.is_elite {
                    child.clone_from(&genomes[parents[0].index as usize]);
                } else {
                    let stranger = |rng: &mut neatwork_core::Rng| {
                        families[rng.index(families.len())].parents[0]
                    };
                    let rng = &mut seed.derive(index).rng();
                    settings.conceive(
                        child,
                        parents,
                        stranger,
                        |index| &genomes[index],
                        context,
                        rng,
                    );
                }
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
        if scores.iter().all(|score| score.is_nan()) {
            // A world in which all failed tells none from another.
            scores.fill(f64::NEG_INFINITY);
        }
        if next.noise == Noise::Present {
            // A record is then mostly luck, and every species would seem to stagnate behind its own.
            self.forget_scores();
        }
        let families = self.families(&scores, workers);
        let origins = self.origins(&families, &scores, self.population - next.reserved);
        let mut children = self.breed(&families, &origins, seed.derive(0), workers);
        self.innovate(&mut children, &origins, seed.derive(1), workers);

        for family in &families {
            let representative = &self.genomes[family.parents[0].index as usize];
            self.species.species[family.species as usize].representative.clone_from(representative);
        }
        children.splice(..0, late);
        self.species.species_of.clear();
        self.species.species_of.extend(late_homes);
        self.species
            .species_of
            .extend(origins.iter().map(|origin| families[origin.family as usize].species));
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
