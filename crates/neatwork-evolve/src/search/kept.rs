//! A search's archive and front, with the figures that validation has for them.

use neatwork_core::{Archived, NonDominated, Tessellation};

use super::{Progress, Search};
use crate::{
    Measured, Noise, Strategy,
    validation::{Collection, Results},
};

/// An outcome has this many of the newest entries of an archive that is not a map.
pub const NEWEST_ENTRIES: usize = 10;

impl<S: Strategy> Search<S> {
    /// The newest `most` genomes in the strategy's archive, oldest first, with the scores that it has for
    /// them. Under noise, the [outcome](Search::outcome) has fairer ones.
    pub fn archive(&self, most: usize) -> Vec<Archived<S::Genome>> {
        let mut archive = self.kept().archive(&self.told, most).0;
        for entry in &mut archive {
            entry.fitness = self.goal.objective.orient(entry.fitness);
        }
        archive
    }

    /// The cells of that archive, if it is a map of elites.
    pub fn tessellation(&self) -> Option<Tessellation> {
        self.kept().archive(&self.told, 0).1
    }

    /// The best trade-offs between objectives, from the best in the first to the worst.
    pub fn front(&self) -> Vec<NonDominated<S::Genome>> {
        self.results(&self.progress).front.into_iter().map(|one| one.member).collect()
    }

    /// More is better in its scores.
    pub(super) fn collection(&self) -> Collection<S::Genome> {
        if self.strategy.needs().objectives {
            return Collection::Front(self.kept().front(&self.told));
        }
        match self.kept().archive(&self.told, NEWEST_ENTRIES) {
            (_, Some(_)) => Collection::Archive(self.kept().archive(&self.told, usize::MAX).0),
            (newest, None) => Collection::Archive(newest),
        }
    }

    pub(super) fn results(&self, progress: &Progress<S::Genome>) -> Results<S::Genome> {
        let (objective, validation) = (self.goal.objective, &progress.validation);
        // One score solves only where the champion's has been shown to be believable.
        let is_exact = match validation.noise(self.declared_noise()) {
            Noise::Absent => true,
            Noise::Detect => {
                validation.is_solved() || validation.believable_claim(&self.goal).is_some()
            }
            Noise::Present => false,
        };
        let unmeasured = |mut one: NonDominated<_>| {
            let target = self.goal.target_score().zip(one.objectives.first());
            one.is_solver =
                is_exact && target.map_or(one.is_solver, |(target, &own)| own >= target);
            Measured::once(one)
        };
        let mut results =
            validation.survey(&self.goal).unwrap_or_else(|| match self.collection() {
                Collection::Front(all) => Results {
                    front: all.into_iter().map(unmeasured).collect(),
                    archive: Vec::new(),
                },
                Collection::Archive(all) => Results {
                    archive: all.into_iter().map(Measured::once).collect(),
                    front: Vec::new(),
                },
            });
        let first =
            |one: &Measured<NonDominated<_>>| one.member.objectives.first().map_or(0.0, |&x| x);
        results.front.sort_by(|a, b| first(b).total_cmp(&first(a)));
        let objectives = results.front.iter_mut().flat_map(|one| &mut one.member.objectives);
        for value in objectives.chain(results.archive.iter_mut().map(|one| &mut one.member.fitness))
        {
            *value = objective.orient(*value);
        }
        results
    }
}
