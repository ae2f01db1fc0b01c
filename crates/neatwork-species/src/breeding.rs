//! The settings of speciation and reproduction, and the making of one child.

use neatwork_core::{Genome, Rng, rank_key, settings};

settings! {
    /// How species form and breed. The defaults are the NEAT paper's, but for `target_species`.
    pub struct BreedingSettings in "breeding" {
        /// Genomes nearer than this to a species' representative belong to it.
        threshold: f64 = 3.0, from 0, to 1e9;
        /// If set, the threshold is only where steering starts, towards about this many species.
        target_species: Option<usize> = Some(10), from 1, to 10_000;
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

    /// Draws the parents of a child that is no elite. `stranger` picks a mate from any species.
    #[inline]
    pub(crate) fn mate(
        &self,
        parents: &[RankKey],
        stranger: impl FnOnce(&mut Rng) -> RankKey,
        rng: &mut Rng,
    ) -> Birth {
        let mother = parents[rng.index(parents.len())];
        let father = if rng.chance(self.mutation_only) {
            mother
        } else if rng.chance(self.interspecies) {
            stranger(rng)
        } else {
            parents[rng.index(parents.len())]
        };
        let [fitter, other] =
            [mother.min(father), mother.max(father)].map(|parent| parent.index as usize);
        if fitter == other { Birth::Mutant(fitter) } else { Birth::Cross(fitter, other) }
    }
}

/// How to make one child, from the members at these indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Birth {
    /// Copy it unchanged.
    Elite(usize),
    /// Mutate a copy.
    Mutant(usize),
    /// Cross the first, which is the fitter, with the second, and mutate their child.
    Cross(usize, usize),
}

impl Birth {
    /// Writes it over `child`, but for the mutations that need new innovation numbers.
    #[inline]
    pub(crate) fn make<'a, G: Genome + 'a>(
        self,
        child: &mut G,
        genome_at: impl Fn(usize) -> &'a G,
        context: &G::Context,
        rng: &mut Rng,
    ) {
        let (Self::Elite(first) | Self::Mutant(first) | Self::Cross(first, _)) = self;
        child.clone_from(genome_at(first));
        match self {
            Self::Elite(_) => return,
            Self::Mutant(_) => {}
            Self::Cross(_, other) => child.cross(genome_at(other), context, rng),
        }
        child.mutate(context, rng);
    }
}
