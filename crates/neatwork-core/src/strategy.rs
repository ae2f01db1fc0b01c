//! The part of a search that proposes candidates.

use alloc::{collections::BTreeMap, format, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    Archived, Error, Evaluation, Genome, Judge, NonDominated, Outlook, Ranker, Rng, Seed,
    Tessellation, Workers,
};

/// The largest population.
pub const MAX_POPULATION: usize = 10_000_000;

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

    /// Drops whatever it knows of earlier scores, because the task has changed. The current
    /// generation is about to be scored again.
    fn forget_scores(&mut self) {}

    /// What it needs of its generations and their evaluations.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// How its first candidates are to be scored. The rest have the default.
    fn scoring(&self) -> Vec<Scoring> {
        Vec::new()
    }

    /// What it has besides candidates.
    fn kept(&self) -> Option<&dyn Kept<Self::Genome>> {
        None
    }
}

/// What a strategy needs to know to make its next generation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Next<'a> {
    /// The source of all its randomness.
    pub seed: Seed,
    /// The threads that it may use.
    pub workers: &'a Workers,
    /// How many places of a [set population](Needs::population) validation takes. At least one
    /// is left.
    pub reserved: usize,
    /// [`Noise::Present`] once fitness is known to be noisy. Scores from different generations
    /// cannot then be compared.
    pub noise: Noise,
    /// The indices of the candidates whose results are still out, in order, up to
    /// [`Needs::most_late`]. Their evaluations are NaN for now. The next generation must begin with
    /// them, and then have its usual number of new candidates.
    pub late: &'a [usize],
    /// What is spent and what is left, for a strategy that is its own [`Judge`].
    pub outlook: Outlook,
}

impl<'a> Next<'a> {
    /// A generation with no places reserved, nothing late, and nothing known about noise.
    pub fn new(seed: Seed, workers: &'a Workers) -> Self {
        Self {
            seed,
            workers,
            reserved: 0,
            noise: Noise::Detect,
            late: &[],
            outlook: Outlook::default(),
        }
    }

    /// Whether the candidate at `index` is [late](Next::late).
    pub fn is_late(&self, index: usize) -> bool {
        self.late.binary_search(&index).is_ok()
    }

    /// Of one item for each candidate, takes out those of the [late](Next::late) ones.
    pub fn take_late<T>(&self, items: &mut Vec<T>) -> Vec<T> {
        if self.late.is_empty() {
            return Vec::new();
        }
        let mut indices = 0..;
        items.extract_if(.., |_| indices.next().is_some_and(|at| self.is_late(at))).collect()
    }

    /// A ranker's stream, apart from those that a strategy derives from small numbers.
    pub fn ranking_rng(&self) -> Rng {
        self.seed.derive(u64::MAX - 1).rng()
    }
}

/// Whether one candidate can get different fitness values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    /// Find out, by scoring a few genomes again.
    Detect,
    /// It can, so champions are confirmed on fresh evaluations.
    Present,
    /// It cannot, so nothing is evaluated to find out.
    Absent,
}

/// What a strategy needs of its generations and their evaluations. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The size that every generation must have, if it has one. The strategy then makes
    /// [`Next::reserved`] candidates fewer. Otherwise validation adds to its generations.
    pub population: Option<usize>,
    /// How many candidates may be [late](Next::late) when it advances.
    pub most_late: usize,
    /// If it needs behaviours, the number that their length must be a multiple of.
    pub behaviour_axes: Option<usize>,
    /// Whether it trades [objectives](Evaluation::objectives) off. Otherwise they are refused.
    pub objectives: bool,
}

impl Needs {
    /// Generations of exactly `population` members, of which half may be late.
    pub fn of_population(population: usize) -> Self {
        Self { population: Some(population), most_late: population / 2, ..Self::default() }
    }
}

/// How a candidate is to be scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scoring {
    /// Candidates with the same number meet the same luck, and others do not.
    pub episode: u32,
    /// Whether it should come back with [`Evaluation::inputs`].
    pub is_watched: bool,
}

/// What a strategy has besides candidates. `told` has the evaluations of its first candidates, which
/// it has not been given yet.
pub trait Kept<G> {
    /// Its own best guess under noise, such as the mean of a distribution. Validation races it
    /// against the champion.
    fn favourite(&self) -> Option<G> {
        None
    }

    /// The newest `most` genomes of its archive, oldest first, and the cells if that is a map.
    fn archive(
        &self,
        _told: &[Evaluation],
        _most: usize,
    ) -> (Vec<Archived<G>>, Option<Tessellation>) {
        (Vec::new(), None)
    }

    /// The best trade-offs so far.
    fn front(&self, _told: &[Evaluation]) -> Vec<NonDominated<G>> {
        Vec::new()
    }

    /// Its species and their sizes, oldest first.
    fn species(&self) -> Vec<SpeciesSize> {
        Vec::new()
    }

    /// The species of the candidate at `index`.
    fn species_of(&self, _index: usize) -> SpeciesId {
        SpeciesId::NONE
    }

    /// Itself, if it names its own champion.
    fn judge(&self) -> Option<&dyn Judge<G>> {
        None
    }
}

/// A strategy that can select on a [`Ranker`]'s scores in place of fitness.
pub trait Rankable: Strategy {
    /// [`Strategy::advance`] on those scores. Only a strategy whose members outlive their generation
    /// needs its own, to have them ranked with the newcomers.
    fn advance_by(
        &mut self,
        ranker: &mut dyn Ranker<Self::Genome>,
        evaluations: &[Evaluation],
        next: Next<'_>,
    ) {
        let scores = ranker.rank(self.candidates(), evaluations, &mut next.ranking_rng());
        let mut ranked = evaluations.to_vec();
        for (evaluation, score) in ranked.iter_mut().zip(scores) {
            evaluation.fitness = score;
        }
        self.advance(&ranked, next);
    }
}

/// Names a species. Later species have higher ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SpeciesId(pub u64);

impl SpeciesId {
    /// Members that are in no species, such as those that validation adds.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for SpeciesId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A species, and how much of a generation it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesSize {
    /// The species.
    pub id: SpeciesId,
    /// Its members.
    pub members: usize,
}

impl SpeciesSize {
    /// Counts the members of each species, oldest first. There are none if no member is in one.
    pub fn count(members: impl IntoIterator<Item = SpeciesId>) -> Vec<Self> {
        let mut sizes = BTreeMap::new();
        members.into_iter().for_each(|id| *sizes.entry(id).or_default() += 1);
        if sizes.keys().eq([&SpeciesId::NONE]) {
            return Vec::new();
        }
        sizes.into_iter().map(|(id, members)| Self { id, members }).collect()
    }
}

/// Refuses a population that is too small to breed, or above [`MAX_POPULATION`].
pub fn check_population(population: usize) -> Result<usize, Error> {
    if (2..=MAX_POPULATION).contains(&population) {
        return Ok(population);
    }
    Err(Error::setting("population", population, format!("from 2 to {MAX_POPULATION}")))
}

/// A generation of random genomes.
pub fn random_generation<G: Genome>(context: &mut G::Context, count: usize, seed: Seed) -> Vec<G> {
    let mut rng = seed.rng();
    let genomes = (0..count).map(|_| G::random(context, &mut rng)).collect();
    G::end_generation(context);
    genomes
}

/// A score as an integer that sorts the best first and NaN last.
#[inline]
pub fn rank_key(score: f64) -> u64 {
    match score.to_bits() {
        _ if score.is_nan() => u64::MAX,
        bits if bits >> 63 == 1 => bits,
        bits => !bits & (u64::MAX >> 1),
    }
}
