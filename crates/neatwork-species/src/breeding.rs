//! The settings of speciation and reproduction, and the making of one child.

use neatwork_core::{Genome, Rng, rank_key, settings};

settings! {
    /// How species form and breed. The defaults are the NEAT paper's.
    pub struct BreedingSettings in "breeding" {
        /// Genomes nearer than this to a species' representative belong to it.
        threshold: f64 = 3.0, from 0, to 1e9;
        /// If set, the threshold is steered to give about this many species.
        target_species: Option<usize> = None, from 1, to 10_000;
        /// No new species is founded beyond this many, or beyond half the population.
        max_species: usize = 64, from 1, to 10_000;
        /// The share of a species, from its best down, that breeds.
        survival: f64 = 0.2, from 0, to 1;
        /// A species of at least this size keeps its best member unchanged. The best of all is
        /// always kept.
        elite_species_size: usize = 6, from 1, to 1e9;
        /// A species that has not improved for this many generations stops breeding.
        stagnation: u64 = 15, from 1, to 1e18;
        /// After this many generations without progress anywhere, only the best two species breed.
        population_stagnation: u64 = 20, from 1, to 1e18;
        /// The share of children that come from mutation alone.
        mutation_only: f64 = 0.25, from 0, to 1;
        /// The share of matings that cross species.
        interspecies: f64 = 0.001, from 0, to 1;
        /// In a steady state, the children that are scored together. Fewer than 16 leave vector
        /// lanes idle.
        births: usize = 16, from 1, to 1e9;
    }
}

/// A member, in a form that sorts the best first, and equals by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RankKey {
    key: u64,
    pub index: u32,
}

impl RankKey {
    #[inline]
    pub fn new(score: f64, index: usize) -> Self {
        Self { key: rank_key(score), index: index as u32 }
    }
}

impl BreedingSettings {
    /// Cuts a species' members down to those that breed, best first.
    pub(crate) fn select(&self, members: &mut Vec<RankKey>) {
        let kept = (members.len() as f64 * self.survival) as usize + 1;
        if kept < members.len() {
            members.select_nth_unstable(kept);
            members.truncate(kept);
        }
        members.sort_unstable();
    }

    /// Writes a child of `parents` over `child`. `stranger` picks a mate from any species.
    #[inline]
    pub(crate) fn conceive<'a, G: Genome + 'a>(
        &self,
        child: &mut G,
        parents: &[RankKey],
        stranger: impl FnOnce(&mut Rng) -> RankKey,
        genome_at: impl Fn(usize) -> &'a G,
        context: &G::Context,
        rng: &mut Rng,
    ) {
        let mother = parents[rng.index(parents.len())];
        let father = if rng.chance(self.mutation_only) {
            mother
        } else if rng.chance(self.interspecies) {
            stranger(rng)
        } else {
            parents[rng.index(parents.len())]
        };
        child.clone_from(genome_at(mother.min(father).index as usize));
        if father != mother {
            child.cross(genome_at(mother.max(father).index as usize), context, rng);
        }
        child.mutate(context, rng);
    }
}
