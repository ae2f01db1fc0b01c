//! Steady-state NEAT, after Stanley, Bryant and Miikkulainen's rtNEAT (2005).

use neatwork_core::{Checked, Distance, Rng, Seed};
use serde::{Deserialize, Serialize};

use crate::{
    BreedingSettings, Error, MemberId, Objective, SpeciesSet, SpeciesSize, Workers,
    breeding::RankKey,
    error::{COUNTER_LIMIT, consistent},
    shared_fitness,
    sharing::{draw_share, weakest},
    species::SORTS_PER_TURNOVER,
    strategy::check_population,
};

/// A living member.
#[derive(Debug)]
#[non_exhaustive]
pub struct Member<'a, G> {
    /// Its name.
    pub id: MemberId,
    /// Its genome.
    pub genome: &'a G,
    /// Its latest fitness, once it has been scored.
    pub fitness: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Life {
    birth: u64,
    score: Option<f64>,
}

/// A population that lives on while its members are replaced one at a time.
///
/// Score a member once it has lived long enough to be judged, and again whenever its fitness
/// changes. Until then it neither breeds nor is replaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct RealTime<G: Distance> {
    context: G::Context,
    settings: Checked<BreedingSettings>,
    objective: Objective,
    seed: Seed,
    births: u64,
    genomes: Vec<G>,
    lives: Vec<Life>,
    species: SpeciesSet<G>,
}

impl<G: Distance> RealTime<G> {
    /// A population of random genomes. Stagnation and elitism in `settings` do not apply.
    pub fn new(
        mut context: G::Context,
        population: usize,
        settings: BreedingSettings,
        objective: Objective,
        seed: Seed,
    ) -> Result<Self, Error> {
        let (births, settings) = (check_population(population)? as u64, Checked::new(settings)?);
        let genomes: Vec<G> = (0..births)
            .map(|birth| G::random(&mut context, &mut seed.derive(birth).rng()))
            .collect();
        let lives = (0..births).map(|birth| Life { birth, score: None }).collect();
        let mut species = SpeciesSet::default();
        species.sort(&genomes, &context, &settings, &Workers::one());
        Ok(Self { context, settings, objective, seed, births, genomes, lives, species })
    }

    /// Everyone alive, by slot.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Member<'_, G>> {
        (0..self.lives.len()).map(|slot| self.member(slot))
    }

    /// The member with the best latest fitness. It is never replaced while it has that.
    pub fn champion(&self) -> Option<Member<'_, G>> {
        let numbers = self.scored().filter(|(_, score)| !score.is_nan());
        Some(
            self.member(
                numbers.map(|(slot, score)| RankKey::new(score, slot)).min()?.index as usize,
            ),
        )
    }

    /// Its species, oldest first.
    pub fn species(&self) -> Vec<SpeciesSize> {
        self.species.sizes()
    }

    /// Sets a member's fitness.
    pub fn score(&mut self, id: MemberId, fitness: impl Into<f64>) -> Result<(), Error> {
        let life = self
            .lives
            .get_mut(id.slot)
            .filter(|life| life.birth == id.birth)
            .ok_or(Error::StaleMember(id))?;
        life.score = Some(self.objective.orient(fitness.into()));
        Ok(())
    }

    /// Replaces the scored member of least shared fitness with a child of good ones, and returns
    /// the child. Does nothing until two are scored, one of them with a number. The time is linear
    /// in the population.
    pub fn replace(&mut self) -> Option<Member<'_, G>> {
        let best = self.champion()?.id.slot;
        let slot = self.weakest(best)?;
        let mut rng = self.seed.derive(self.births).rng();
        let home = self.parent_species(best, &mut rng);
        let is_parent = |&(slot, score): &(usize, f64)| {
            self.species.species_of[slot] == home && !score.is_nan()
        };
        let mut parents: Vec<_> = self
            .scored()
            .filter(is_parent)
            .map(|(slot, score)| RankKey::new(score, slot))
            .collect();
        self.settings.select(&mut parents);

        let mut child = self.genomes[parents[0].index as usize].clone();
        self.species.species[home as usize].representative.clone_from(&child);
        let stranger = |_: &mut Rng| RankKey::new(self.lives[best].score.unwrap_or(f64::NAN), best);
        self.settings.conceive(
            &mut child,
            &parents,
            stranger,
            |slot| &self.genomes[slot],
            &self.context,
            &mut rng,
        );
        child.innovate_now(&mut self.context, &mut rng);
        self.species.place(slot, &child, home, &self.context, &self.settings);
        self.genomes[slot] = child;
        self.lives[slot] = Life { birth: self.births, score: None };
        self.births += 1;

        let population = self.lives.len() as u64;
        if self.births.is_multiple_of(population) {
            G::end_generation(&mut self.context);
        }
        if self.births.is_multiple_of(population.div_ceil(SORTS_PER_TURNOVER)) {
            self.species.sort(&self.genomes, &self.context, &self.settings, &Workers::one());
        }
        Some(self.member(slot))
    }

    fn member(&self, slot: usize) -> Member<'_, G> {
        let Life { birth, score } = self.lives[slot];
        let fitness = score.map(|score| self.objective.orient(score));
        Member { id: MemberId { slot, birth }, genome: &self.genomes[slot], fitness }
    }

    fn scored(&self) -> impl Iterator<Item = (usize, f64)> {
        self.lives.iter().enumerate().filter_map(|(slot, life)| Some((slot, life.score?)))
    }

    fn weakest(&self, spared: usize) -> Option<usize> {
        let sizes = self.species.sizes();
        let size_at = |slot: usize| sizes[self.species.species_of[slot] as usize].members;
        let mut members =
            Vec::from_iter(self.scored().map(|(slot, score)| (slot, score, size_at(slot))));
        members.sort_unstable_by_key(|&(slot, ..)| self.lives[slot].birth);
        weakest(members.iter().copied(), spared)
    }

    /// A species, drawn in proportion to its scored members' mean.
    fn parent_species(&self, best: usize, rng: &mut Rng) -> u32 {
        let species_of = &self.species.species_of;
        let (scores, homes): (Vec<f64>, Vec<u32>) =
            self.scored().map(|(slot, score)| (score, species_of[slot])).unzip();
        let shares = shared_fitness(&scores, &homes, self.species.species.len());
        draw_share(&shares, rng).map_or(species_of[best], |index| index as u32)
    }

    fn check(&self) -> Result<(), Error> {
        consistent(
            check_population(self.genomes.len())? == self.lives.len(),
            "a member has no genome",
        )?;
        let born = self.lives.iter().all(|life| life.birth < self.births);
        consistent(born && self.births < COUNTER_LIMIT, "a member's id is out of range")?;
        self.species.check(&self.genomes, &self.context)
    }
}

neatwork_core::serde_checked!(RealTime<G: Distance> where G, G::Context);
