//! Saving a search, and checking one that is read back.

use neatwork_core::{COUNTER_LIMIT, Genome, consistent};
use serde::{Deserialize, Serialize};

use super::{Progress, Search};
use crate::{Strategy, validation::Members};

impl<G: Genome> Progress<G> {
    fn genomes(&self) -> impl Iterator<Item = &G> {
        self.validation.genomes().chain(self.checks.iter().map(|check| &check.genome))
    }

    fn is_sound(&self, candidates: usize, told: usize) -> bool {
        let (candidates, told) = match self.members {
            Members::WithCandidates => (candidates, told),
            Members::ChecksAlone => (0, 0),
        };
        let are_in_order = self.check_scores.len() == self.checks.len()
            || self.check_scores.len() < self.checks.len() && told == 0;
        (self.check_scores.len() + told..=self.checks.len() + candidates).contains(&self.admitted)
            && are_in_order
            && (1..COUNTER_LIMIT).contains(&self.generation)
            && self.counts.are_in_range()
            && self.validation.is_sound()
    }
}

impl<S: Strategy> Search<S> {
    pub(super) fn check(&self) -> Result<(), neatwork_core::Error> {
        let (candidates, told) = (self.strategy.candidates().len(), self.told.len());
        consistent(candidates > 0 && told <= candidates, "it has more scores than members")?;
        let has_members = self.carried <= told
            && self.carried < candidates
            && self.ledger.is_sound(told, self.progress.counts.untold)
            && (self.before_closing.is_none() || self.ledger.out.is_empty());
        consistent(has_members, "a ticket has no member")?;
        let states = || std::iter::once(&self.progress).chain(self.before_closing.as_deref());
        consistent(
            states().all(|state| state.is_sound(candidates - self.carried, told - self.carried)),
            "a count is out of range",
        )?;
        let (archive, front) = (self.archive(usize::MAX), self.kept().front(&self.told));
        let mut genomes = states()
            .flat_map(Progress::genomes)
            .chain(self.ledger.checks.iter().map(|asked| &asked.check.genome))
            .chain(self.records().map(|record| &record.genome))
            .chain(archive.iter().map(|entry| &entry.genome))
            .chain(front.iter().map(|member| &member.genome));
        let first = &self.strategy.candidates()[0];
        consistent(genomes.all(|one| one.has_shape_of(first)), "what it kept does not fit the run")
    }
}

impl<S: Strategy<Genome: Serialize> + Serialize> Serialize for Search<S> {
    fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        Self::serialize(self, to)
    }
}

impl<'de, S: Strategy<Genome: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de> for Search<S> {
    fn deserialize<From: serde::Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
        let mut search = Self::deserialize(from)?;
        search.check().map_err(serde::de::Error::custom)?;
        search.lay_out();
        search.local.unasked = search.ledger.out.keys().copied().collect();
        Ok(search)
    }
}
