//! MAP-Elites (Mouret and Clune, 2015): every child is a mutated elite.

use std::collections::VecDeque;

use neatwork_core::{
    Archived, EliteArchive, Evaluation, Genome, Tessellation, check_population, consistent,
};
use serde::{Deserialize, Serialize};

use crate::{Error, Kept, Needs, Next, Noise, Strategy};

const MAX_TOURNAMENT: usize = 1000;
/// Under noise, this share of the candidates are elites that are scored again.
const RESCORED: f64 = 0.1;

/// Breeds from an [`EliteArchive`], such as `neatwork-novelty`'s grid. Until that has a member,
/// children are drawn at random.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize, A: Serialize"))]
#[serde(bound(
    deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>, A: Deserialize<'de>"
))]
pub struct MapElites<G: Genome, A> {
    context: G::Context,
    population: usize,
    tournament: usize,
    elites: A,
    children: Vec<G>,
    /// Genomes to score as they are, before any more are bred.
    waiting: VecDeque<G>,
}

impl<G: Genome, A: EliteArchive<G>> MapElites<G, A> {
    /// A strategy with `population` children in each generation. Each parent is the most
    /// promising of `tournament` elites; with 1 it is any.
    pub fn new(
        context: G::Context,
        population: usize,
        tournament: usize,
        elites: A,
    ) -> Result<Self, Error> {
        let (children, waiting) = (Vec::new(), VecDeque::new());
        let strategy = Self { context, population, tournament, elites, children, waiting };
        strategy.check().map(|()| strategy)
    }

    /// Scores these genomes first.
    #[must_use]
    pub fn start_from(self, genomes: Vec<G>) -> Self {
        Self { waiting: genomes.into(), ..self }
    }

    /// Changes the generations to come. On an error nothing changes.
    pub fn configure(&mut self, population: usize, tournament: usize) -> Result<(), Error> {
        (self.population, self.tournament) =
            (check_population(population)?, check_tournament(tournament)?);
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

    /// The archive, with the current generation added as far as it has been
    /// [told](crate::Search::told).
    pub fn elites(&self, told: &[Evaluation]) -> A {
        let mut elites = self.elites.clone();
        elites.add(&self.children, told);
        elites
    }

    fn check(&self) -> Result<(), Error> {
        check_population(self.population)?;
        check_tournament(self.tournament)?;
        let elites = self.elites.members();
        let mut genomes =
            self.children.iter().chain(&self.waiting).chain(elites.iter().map(|one| &one.genome));
        consistent(
            genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )?;
        Ok(())
    }
}

impl<G: Genome, A: EliteArchive<G>> Strategy for MapElites<G, A> {
    type Genome = G;

    fn start(&mut self, next: Next<'_>) {
        let (count, mut rng) = (self.population - next.reserved, next.seed.rng());
        self.children = self.waiting.drain(..count.min(self.waiting.len())).collect();
        while self.children.len() < count {
            let child = match self.elites.parent(self.tournament, &mut rng).cloned() {
                Some(mut child) => {
                    child.mutate(&self.context, &mut rng);
                    child.innovate_now(&mut self.context, &mut rng);
                    child
                }
                None => G::random(&mut self.context, &mut rng),
            };
            self.children.push(child);
        }
        G::end_generation(&mut self.context);
    }

    fn candidates(&self) -> &[G] {
        &self.children
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        self.elites.add(&self.children, evaluations);
        let late = next.take_late(&mut self.children);
        self.waiting.extend(doubted(&mut self.elites, self.population - next.reserved, next));
        self.start(next);
        self.children.splice(..0, late);
    }

    /// Elites of an easier task would hold their cells for ever, so they must win them again.
    fn forget_scores(&mut self) {
        self.waiting.extend(self.elites.members().into_iter().map(|elite| elite.genome));
        self.elites.clear();
    }

    fn needs(&self) -> Needs {
        Needs { behaviour_axes: Some(self.elites.axes()), ..Needs::of_population(self.population) }
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Genome, A: EliteArchive<G>> Kept<G> for MapElites<G, A> {
    fn archive(
        &self,
        told: &[Evaluation],
        most: usize,
    ) -> (Vec<Archived<G>>, Option<Tessellation>) {
        newest(&self.elites(told), most)
    }
}

pub(crate) fn check_tournament(size: usize) -> Result<usize, Error> {
    if (1..=MAX_TOURNAMENT).contains(&size) {
        return Ok(size);
    }
    let allowed = format!("from 1 to {MAX_TOURNAMENT}");
    Err(neatwork_core::Error::setting("tournament", size, allowed).into())
}

/// The elites to score again in a generation of `size`, so that luck does not hold a cell for ever.
pub(crate) fn doubted<G>(elites: &mut impl EliteArchive<G>, size: usize, next: Next<'_>) -> Vec<G> {
    if next.noise != Noise::Present {
        return Vec::new();
    }
    let mut rng = next.seed.derive(u64::MAX).rng();
    let count = (RESCORED * size as f64 + rng.unit()) as usize;
    elites.doubted(count, &mut rng)
}

/// The holders of the `most` cells that were filled last, and the cells.
pub(crate) fn newest<G>(
    elites: &impl EliteArchive<G>,
    most: usize,
) -> (Vec<Archived<G>>, Option<Tessellation>) {
    let mut members = elites.members();
    (members.split_off(members.len().saturating_sub(most)), elites.tessellation())
}

neatwork_core::serde_checked!(MapElites<G: Genome, A: EliteArchive<G>> where G, G::Context, A);
