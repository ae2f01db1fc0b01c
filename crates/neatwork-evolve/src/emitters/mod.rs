//! Quality diversity from several emitters that fill one archive.

mod explorer;
mod gaussian_emitter;
mod settings;

use std::collections::VecDeque;

use explorer::{Explorer, mutant};
use gaussian_emitter::GaussianEmitter;
use neatwork_core::{
    Archived, Checked, EliteArchive, Evaluation, Grow, Rng, Tessellation, check_population,
    consistent,
};
use serde::{Deserialize, Serialize};
pub use settings::EmitterSettings;
use settings::MIN_BATCH;

use crate::{
    Error, Kept, Needs, Next, Strategy,
    map_elites::{check_tournament, doubted, newest},
};

/// This share of the Gaussian emitters that start at an elite take a smaller step, down to the second
/// figure's share of it. In a map that is good already, the full step improves nothing.
const FINE_STARTS: f64 = 0.5;
const FINEST: f64 = 1.0 / 30.0;
/// Without a set population, this many children may be out at once.
const MOST_LATE: usize = 256;

/// Fills an [`EliteArchive`] from two kinds of emitter.
///
/// - Mutants of the least tried elites find new cells. When they stop finding any, they start
///   afresh from random genomes, and the archive keeps what they found.
/// - Gaussian emitters adapt a distribution of weights to whatever improves the archive most, as in
///   CMA-MAE (Fontaine and Nikolaidis, 2023). One that stops improving it restarts at an elite,
///   whose structure it may grow.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize, A: Serialize"))]
#[serde(bound(
    deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>, A: Deserialize<'de>"
))]
pub struct Emitters<G: Grow, A> {
    context: G::Context,
    population: Option<usize>,
    tournament: usize,
    settings: Checked<EmitterSettings>,
    elites: A,
    /// It is made once the archive knows its cells.
    explorer: Option<Explorer<A>>,
    /// The Gaussian emitters that it has called for.
    wanted: usize,
    gaussians: Vec<GaussianEmitter<G>>,
    /// Any that are late, the explorer's children, other mutants, and then each Gaussian emitter's samples.
    children: Vec<G>,
    /// How many of the first children the explorer is told of.
    exploring: usize,
    /// Genomes to score as they are, before any more are bred.
    waiting: VecDeque<G>,
}

impl<G: Grow, A: EliteArchive<G>> Emitters<G, A> {
    /// A strategy whose generations have exactly `population` members, if that is given. Each
    /// parent is the most promising of `tournament` elites; with 1 it is any.
    pub fn new(
        context: G::Context,
        population: Option<usize>,
        tournament: usize,
        settings: EmitterSettings,
        elites: A,
    ) -> Result<Self, Error> {
        let settings = Checked::new(settings)?;
        check_sizes(population, tournament, &settings)?;
        Ok(Self {
            context,
            population,
            tournament,
            settings,
            elites,
            explorer: None,
            wanted: 0,
            gaussians: Vec::new(),
            children: Vec::new(),
            exploring: 0,
            waiting: VecDeque::new(),
        })
    }

    /// Scores these genomes first.
    #[must_use]
    pub fn start_from(self, genomes: Vec<G>) -> Self {
        Self { waiting: genomes.into(), ..self }
    }

    /// Changes the generations to come. On an error nothing changes.
    pub fn configure(
        &mut self,
        population: Option<usize>,
        tournament: usize,
        settings: EmitterSettings,
    ) -> Result<(), Error> {
        let settings = Checked::new(settings)?;
        check_sizes(population, tournament, &settings)?;
        (self.population, self.tournament, self.settings) = (population, tournament, settings);
        Ok(())
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    /// What the genomes share, to change how they mutate and grow.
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

    /// The mutants, the Gaussian emitters, and all their samples, in a generation of `size`.
    fn plan(&self, size: Option<usize>) -> (usize, usize, usize) {
        let EmitterSettings { mutants, gaussians, batch_size, .. } = *self.settings;
        let started = if mutants == 0 { gaussians } else { gaussians.min(self.wanted) };
        let samples = started * batch_size;
        let Some(size) = size else { return (mutants, started, samples) };
        let share = portion(size, samples, mutants + samples);
        match started.min(share.div_ceil(batch_size)).min(share / MIN_BATCH) {
            0 => (size, 0, 0),
            started => (size - share, started, share),
        }
    }

    /// The greater the Gaussian emitters' share of a generation, the more of the mutants refine the
    /// shared archive's elites and not the explorer's.
    fn add_mutants(&mut self, count: usize, samples: usize, rng: &mut Rng) {
        let refining = portion(count, samples, count + samples);
        for index in 0..count {
            let archive = match &mut self.explorer {
                Some(explorer) if index < count - refining => {
                    (!rng.chance(self.settings.newcomers)).then_some(&mut explorer.archive)
                }
                _ => Some(&mut self.elites),
            };
            let child = match archive.and_then(|archive| archive.parent(self.tournament, rng)) {
                Some(parent) => mutant(parent, &mut self.context, rng),
                None => G::random(&mut self.context, rng),
            };
            self.children.push(child);
        }
        self.exploring = self.children.len() - refining;
    }

    fn new_gaussian(&mut self, rng: &mut Rng) -> GaussianEmitter<G> {
        let mut step = self.settings.initial_step;
        let mut genome = match self.elites.parent(self.tournament, rng) {
            Some(elite) => {
                if rng.chance(FINE_STARTS) {
                    step *= libm::pow(FINEST, rng.unit());
                }
                elite.clone()
            }
            None => G::random(&mut self.context, rng),
        };
        if rng.chance(self.settings.growth) {
            genome.grow(&mut self.context, rng);
        }
        GaussianEmitter::around(genome, step)
    }

    /// The index of the first Gaussian emitter's first sample.
    fn first_sample(&self) -> Option<usize> {
        let mut samples = self.gaussians.iter().map(GaussianEmitter::samples);
        samples.try_fold(self.children.len(), usize::checked_sub)
    }

    fn check(&self) -> Result<(), Error> {
        check_sizes(self.population, self.tournament, &self.settings)?;
        consistent(
            self.first_sample().is_some_and(|first| self.exploring <= first)
                && self.gaussians.iter().all(|emitter| emitter.is_sound(self.children.len())),
            "an emitter does not fit its samples",
        )?;
        let mut kept = self.elites.members();
        kept.extend(self.explorer.iter().flat_map(|explorer| explorer.archive.members()));
        let mut genomes = (self.children.iter().chain(&self.waiting))
            .chain(self.gaussians.iter().map(GaussianEmitter::genome))
            .chain(kept.iter().map(|elite| &elite.genome));
        consistent(
            genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )?;
        Ok(())
    }
}

/// `count × part / whole`, rounded down.
fn portion(count: usize, part: usize, whole: usize) -> usize {
    (count as u64 * part as u64).checked_div(whole as u64).unwrap_or(0) as usize
}

fn check_sizes(
    population: Option<usize>,
    tournament: usize,
    settings: &EmitterSettings,
) -> Result<(), Error> {
    population.map(check_population).transpose()?;
    check_tournament(tournament)?;
    settings.check_members()
}

impl<G: Grow, A: EliteArchive<G>> Strategy for Emitters<G, A> {
    type Genome = G;

    fn start(&mut self, next: Next<'_>) {
        let mut rng = next.seed.rng();
        let size = self.population.map(|population| population - next.reserved);
        let waiting = size.unwrap_or(self.settings.largest_generation()).min(self.waiting.len());
        self.children = self.waiting.drain(..waiting).collect();
        let (mutants, started, samples) = self.plan(size.map(|size| size - waiting));
        self.add_mutants(mutants, samples, &mut rng);

        // One that validation leaves no room for waits, and keeps what it has learnt.
        self.gaussians.truncate(self.settings.gaussians);
        for index in 0..started {
            if index == self.gaussians.len() {
                let emitter = self.new_gaussian(&mut rng);
                self.gaussians.push(emitter);
            }
            let count = samples / started + usize::from(index < samples % started);
            self.gaussians[index].sample(count, &mut self.children, &mut rng);
        }
        G::end_generation(&mut self.context);
    }

    fn candidates(&self) -> &[G] {
        &self.children
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let improvements = self.elites.add(&self.children, evaluations);
        if self.settings.mutants > 0 {
            let explorer = self.explorer.get_or_insert_with(|| Explorer::new(&self.elites));
            let own = ..self.exploring;
            let late = next.late.partition_point(|&index| index < self.exploring);
            if explorer.tell(&self.children[own], &evaluations[own], late) {
                self.wanted = self.wanted.saturating_add(1);
            }
        }
        let mut first = self.first_sample().expect("it was checked");
        self.gaussians.retain_mut(|emitter| {
            let own = first;
            first += emitter.samples();
            emitter.learn(&improvements, own, next.late, self.settings.initial_step)
        });
        let late = next.take_late(&mut self.children);
        self.waiting.extend(doubted(&mut self.elites, self.children.len(), next));
        self.start(next);
        self.exploring += late.len();
        self.children.splice(..0, late);
    }

    /// Elites of an easier task would hold their cells for ever, so they must win them again.
    fn forget_scores(&mut self) {
        self.waiting.extend(self.elites.members().into_iter().map(|elite| elite.genome));
        self.elites.clear();
        self.explorer = None;
    }

    fn needs(&self) -> Needs {
        let free = Needs { most_late: MOST_LATE, ..Needs::default() };
        let own = self.population.map_or(free, Needs::of_population);
        Needs { behaviour_axes: Some(self.elites.axes()), ..own }
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Grow, A: EliteArchive<G>> Kept<G> for Emitters<G, A> {
    fn archive(
        &self,
        told: &[Evaluation],
        most: usize,
    ) -> (Vec<Archived<G>>, Option<Tessellation>) {
        newest(&self.elites(told), most)
    }
}

neatwork_core::serde_checked!(Emitters<G: Grow, A: EliteArchive<G>> where G, G::Context, A);
