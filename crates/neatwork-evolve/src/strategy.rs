//! The part of a search that proposes candidates.

use std::collections::BTreeMap;

use neatwork_core::{Archived, Evaluation, Genome, NonDominated, Ranker, Seed, Tessellation};

use crate::{Error, MAX_POPULATION, Noise, SpeciesId, SpeciesSize, Workers, ranked::ranking_rng};

/// What a strategy needs to know to make its next generation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Next<'a> {
    /// The source of all its randomness.
    pub seed: Seed,
    /// The threads that it may use.
    pub workers: &'a Workers,
    /// How many places of a [set population](Strategy::population) validation takes. At least one
    /// is left.
    pub reserved: usize,
    /// [`Noise::Present`] once fitness is known to be noisy. Scores from different generations
    /// cannot then be compared.
    pub noise: Noise,
}

impl<'a> Next<'a> {
    /// A generation with no places reserved, and nothing known about noise.
    pub fn new(seed: Seed, workers: &'a Workers) -> Self {
        Self { seed, workers, reserved: 0, noise: Noise::Detect }
    }
}

/// Turns one generation's evaluations into the next generation. Only the first three methods are
/// needed.
///
/// In every [`Evaluation`] that it is given, more fitness is better and NaN is worst, whatever the
/// run's objective.
pub trait Strategy {
    /// What it evolves.
    type Genome: Genome;

    /// Makes the first generation.
    fn start(&mut self, next: Next<'_>);

    /// The current generation, which is never empty once started.
    fn candidates(&self) -> &[Self::Genome];

    /// Makes the next generation, given an evaluation of each candidate.
    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>);

    /// The same, selecting on a ranker's scores in place of fitness. Only a strategy whose members
    /// outlive their generation needs its own, to have them ranked with the newcomers.
    fn advance_by(
        &mut self,
        ranker: &mut dyn Ranker<Self::Genome>,
        evaluations: &[Evaluation],
        next: Next<'_>,
    ) {
        let scores = ranker.rank(self.candidates(), evaluations, &mut ranking_rng(next));
        let mut ranked = evaluations.to_vec();
        for (evaluation, score) in ranked.iter_mut().zip(scores) {
            evaluation.fitness = score;
        }
        self.advance(&ranked, next);
    }

    /// Drops whatever it knows of earlier scores, because the task has changed. The current
    /// generation is about to be scored again.
    fn forget_scores(&mut self) {}

    /// The size that every generation must have, if it has one. The strategy then makes
    /// [`Next::reserved`] candidates fewer. Otherwise validation adds to its generations.
    fn population(&self) -> Option<usize> {
        None
    }

    /// Its own best guess under noise, such as the mean of a distribution. Validation races it
    /// against the champion.
    fn favourite(&self) -> Option<Self::Genome> {
        None
    }

    /// How many of the first candidates should come back with [`Evaluation::inputs`].
    fn watched(&self) -> usize {
        0
    }

    /// Which of the generation's episodes the candidate at `index` plays: see
    /// [`Trial::episode_seed`](crate::Trial::episode_seed).
    fn episode(&self, _index: usize) -> u32 {
        0
    }

    /// If it needs behaviours, the number that their length must be a multiple of.
    fn behaviour_axes(&self) -> Option<usize> {
        None
    }

    /// The newest `most` genomes that it has kept besides its candidates, oldest first. `told` has
    /// the evaluations of the first candidates, which it has not been given yet.
    fn archive(&self, _told: &[Evaluation], _most: usize) -> Vec<Archived<Self::Genome>> {
        Vec::new()
    }

    /// The cells of its [archive](Strategy::archive), if that is a map of elites.
    fn tessellation(&self, _told: &[Evaluation]) -> Option<Tessellation> {
        None
    }

    /// Whether it trades [objectives](Evaluation::objectives) off. Otherwise they are refused.
    fn needs_objectives(&self) -> bool {
        false
    }

    /// The best trade-offs so far, if it keeps them. `told` is as for [`Strategy::archive`].
    fn front(&self, _told: &[Evaluation]) -> Vec<NonDominated<Self::Genome>> {
        Vec::new()
    }

    /// Whether a genome from a saved search can be scored beside its candidates.
    fn fits(&self, _genome: &Self::Genome) -> bool {
        true
    }

    /// The species of the candidate at `index`.
    fn species_of(&self, _index: usize) -> SpeciesId {
        SpeciesId::NONE
    }

    /// How the current generation divides into species, oldest first.
    fn species(&self) -> Vec<SpeciesSize> {
        let mut sizes = BTreeMap::new();
        for index in 0..self.candidates().len() {
            *sizes.entry(self.species_of(index)).or_default() += 1;
        }
        if sizes.keys().eq([&SpeciesId::NONE]) {
            return Vec::new();
        }
        sizes.into_iter().map(|(id, members)| SpeciesSize { id, members }).collect()
    }
}

/// Refuses a population that is too small to breed, or above [`MAX_POPULATION`].
pub(crate) fn check_population(population: usize) -> Result<usize, Error> {
    if (2..=MAX_POPULATION).contains(&population) {
        Ok(population)
    } else {
        let allowed = format!("from 2 to {MAX_POPULATION}");
        Err(neatwork_core::Error::setting("population", population, allowed).into())
    }
}

/// The fitness of each evaluation.
pub(crate) fn scores_of(evaluations: &[Evaluation]) -> Vec<f64> {
    evaluations.iter().map(|evaluation| evaluation.fitness).collect()
}

/// A score as an integer that sorts the best first and NaN last.
#[inline]
pub(crate) fn rank_key(score: f64) -> u64 {
    match score.to_bits() {
        _ if score.is_nan() => u64::MAX,
        bits if bits >> 63 == 1 => bits,
        bits => !bits & (u64::MAX >> 1),
    }
}
