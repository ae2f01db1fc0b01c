//! Choosing the parents of a whole generation.

use neatwork_core::{Distance, Draws, Error, Rng, Section, Workers, rand};

use crate::{Birth, BreedingSettings, SpeciesSet, breeding::RankKey, quotas, species::Progress};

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
pub(crate) struct Origin {
    family: u32,
    pub is_elite: bool,
}

/// The parents of a generation.
pub(crate) struct Selection {
    families: Vec<Family>,
    /// One for each child.
    pub origins: Vec<Origin>,
}

impl Selection {
    /// The parents of one child.
    #[inline]
    pub fn birth(&self, origin: Origin, settings: &BreedingSettings, rng: &mut Rng) -> Birth {
        let parents = &self.families[origin.family as usize].parents;
        if origin.is_elite {
            return Birth::Elite(parents[0].index as usize);
        }
        let stranger = |rng: &mut Rng| self.families[rng.index(self.families.len())].parents[0];
        settings.mate(parents, stranger, rng)
    }
}

impl<G: Distance> SpeciesSet<G> {
    /// One generation of NEAT, in a loop of your own. It [sorts](SpeciesSet::sort) `genomes`, shares out as
    /// many children among the species that have not stagnated, and names the parents of each. Make the next
    /// generation in that order. More is better among `scores`, and NaN is worst. It does not read `population_stagnation`.
    pub fn breed(
        &mut self,
        genomes: &[G],
        scores: &[f64],
        context: &G::Context,
        settings: &BreedingSettings,
        rng: &mut impl rand::Rng,
    ) -> Result<Vec<Birth>, Error> {
        settings.check()?;
        let count = neatwork_core::check_population(genomes.len())?;
        if scores.len() != count {
            return Err(Error::setting(
                "scores",
                scores.len(),
                format!("{count}, one for each genome"),
            ));
        }
        let (workers, mut rng) = (Workers::one(), rng.seed().rng());
        self.sort(genomes, context, settings, &workers);
        let selection =
            self.select(scores.into(), count, &mut Progress::default(), settings, &workers);
        self.pass_on(genomes, &selection, Vec::new());
        self.drop_empty();
        Ok(selection
            .origins
            .iter()
            .map(|&origin| selection.birth(origin, settings, &mut rng))
            .collect())
    }

    /// The parents of `count` children. `progress` is that of the whole population.
    pub(crate) fn select(
        &mut self,
        mut scores: Vec<f64>,
        count: usize,
        progress: &mut Progress,
        settings: &BreedingSettings,
        workers: &Workers,
    ) -> Selection {
        if scores.iter().all(|score| score.is_nan()) {
            // A world in which all failed tells none from another.
            scores.fill(f64::NEG_INFINITY);
        }
        let families = self.families(&scores, progress, settings, workers);
        Selection { origins: self.origins(&families, &scores, count), families }
    }

    /// Has each species stand for its best parent, and puts its children in it, after members in `homes`.
    pub(crate) fn pass_on(
        &mut self,
        genomes: &[G],
        Selection { families, origins }: &Selection,
        homes: Vec<u32>,
    ) {
        for family in families {
            let best = &genomes[family.parents[0].index as usize];
            self.species[family.species as usize].representative.clone_from(best);
        }
        self.species_of.clear();
        self.species_of.extend(homes);
        self.species_of
            .extend(origins.iter().map(|origin| families[origin.family as usize].species));
    }

    /// The species that breed, best first. NaN is never a parent.
    fn families(
        &mut self,
        scores: &[f64],
        progress: &mut Progress,
        settings: &BreedingSettings,
        workers: &Workers,
    ) -> Vec<Family> {
        let sizes = self.sizes();
        let mut members: Vec<_> =
            sizes.iter().map(|size| Vec::with_capacity(size.members)).collect();
        for (index, (&score, &species)) in scores.iter().zip(&self.species_of).enumerate() {
            if !score.is_nan() {
                members[species as usize].push(RankKey::new(score, index));
            }
        }
        workers.for_each(members.iter_mut(), |members| settings.select(members));
        let mut families = Vec::new();
        for (index, parents) in
            members.into_iter().enumerate().filter(|(_, members)| !members.is_empty())
        {
            self.species[index].progress.note(scores[parents[0].index as usize]);
            let keeps_best = sizes[index].members >= settings.elite_species_size;
            families.push(Family { species: index as u32, parents, keeps_best });
        }
        families.sort_unstable_by_key(|family| family.parents[0]);

        let Some(best) = families.first_mut() else { return families };
        best.keeps_best = true;
        let best = (best.species, best.parents[0].index);
        progress.note(scores[best.1 as usize]);
        let species = &mut self.species;
        if progress.stalled >= settings.population_stagnation {
            families.truncate(2);
            progress.stalled = 0;
            families
                .iter()
                .for_each(|family| species[family.species as usize].progress.stalled = 0);
        }
        let is_lively = |index: u32| species[index as usize].progress.stalled < settings.stagnation;
        families.retain(|family| family.species == best.0 || is_lively(family.species));
        families
    }

    /// One entry for each child. The best species always has one, for the best genome.
    fn origins(&self, families: &[Family], scores: &[f64], count: usize) -> Vec<Origin> {
        let shared = self.shared_fitness(scores);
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
}
