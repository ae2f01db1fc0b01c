//! The strategy that needs the fewest evaluations.

mod comparison;
mod earlier;
mod settings;

use comparison::Comparison;
use neatwork_core::{
    COUNTER_LIMIT, Checked, Evaluation, Grow, Seed, check_population, consistent, rank_key,
};
use neatwork_es::{Parameters, Portfolio, Request, SampleId, Standardiser};
use serde::{Deserialize, Serialize};
pub use settings::AdaptationSettings;

use crate::{Error, Kept, Needs, Next, Noise, Rankable, Scoring, SpeciesId, SpeciesSize, Strategy};

/// A set population of this size keeps its best member, as game loops expect, unless there is noise.
const ELITE_POPULATION: usize = 16;
/// Without one, this many candidates may be out at first, and more as the run goes on, up to the last
/// number. A sample that is drawn before others are told knows less, which matters most early on.
const FIRST_LATE: u64 = 64;
const EVALUATIONS_PER_LATE: u64 = 8;
const MOST_LATE: u64 = 1024;

/// A [`Portfolio`] in generations. Each of its starts is a species.
///
/// It searches in units of its own, which it learns from [`Evaluation::inputs`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct Adaptive<G: Grow> {
    context: G::Context,
    population: Option<usize>,
    settings: Checked<AdaptationSettings>,
    #[serde(default = "Box::default")]
    portfolio: Box<Portfolio<G>>,
    /// Starting genomes, or else any that are late, any elite and then the portfolio's new ones.
    #[serde(deserialize_with = "G::deserialize_all")]
    candidates: Vec<G>,
    /// The id and episode of each of those that are late, unless it is an elite.
    #[serde(default)]
    late: Vec<Option<(SampleId, u32)>>,
    /// The id and episode of each of the portfolio's new ones.
    #[serde(default)]
    samples: Vec<(SampleId, u32)>,
    /// How many of the first candidates that are not late are watched.
    #[serde(default)]
    watched: usize,
    /// Starting genomes that have not been candidates yet.
    waiting: Vec<G>,
    best: Option<(G, f64)>,
    /// An earlier checkpoint's, which become starting genomes. Its species' numbers are not used again.
    #[serde(alias = "tuners")]
    species: Vec<earlier::Species<G>>,
    #[serde(alias = "nursery")]
    restarts: earlier::Restarts<G>,
    #[serde(default = "Option::default")]
    comparison: Option<Comparison<G>>,
}

impl<G: Grow> Adaptive<G> {
    /// A strategy whose generations have exactly `population` members, or else as few as it needs.
    pub fn new(
        context: G::Context,
        population: Option<usize>,
        settings: AdaptationSettings,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: population.map(check_population).transpose()?,
            portfolio: Portfolio::new(settings.clone().laid_over(Parameters::default())?).into(),
            settings: Checked::new(settings)?,
            candidates: Vec::new(),
            late: Vec::new(),
            samples: Vec::new(),
            watched: 0,
            waiting: Vec::new(),
            best: None,
            species: Vec::new(),
            restarts: earlier::Restarts { parents: Vec::new(), born: 0 },
            comparison: None,
        })
    }

    /// Scores these genomes first, and grows from the best of them.
    #[must_use]
    pub fn start_from(self, genomes: Vec<G>) -> Self {
        Self { waiting: genomes, ..self }
    }

    /// Takes other parameters, but for those that its settings give.
    pub fn with_parameters(mut self, parameters: Parameters) -> Result<Self, Error> {
        *self.portfolio.parameters_mut() = (*self.settings).clone().laid_over(parameters)?;
        Ok(self)
    }

    /// Changes the size and settings of the generations to come. On an error nothing changes.
    pub fn configure(
        &mut self,
        population: Option<usize>,
        settings: AdaptationSettings,
    ) -> Result<(), Error> {
        let population = population.map(check_population).transpose()?;
        let parameters = self.portfolio.parameters_mut();
        *parameters = settings.clone().laid_over((**parameters).clone())?;
        (self.population, self.settings) = (population, Checked::new(settings)?);
        Ok(())
    }

    /// Retires every species after this generation, so that a changed context takes effect.
    pub fn renew(&mut self) {
        self.portfolio.renew();
    }

    /// What the genomes share.
    pub fn context(&self) -> &G::Context {
        &self.context
    }

    /// What the genomes share, to change how they grow.
    pub fn context_mut(&mut self) -> &mut G::Context {
        &mut self.context
    }

    /// The id and episode of a candidate that is the portfolio's.
    fn sample(&self, index: usize) -> Option<(SampleId, u32)> {
        let outsiders = self.candidates.len() - self.samples.len();
        let new = || self.samples.get(index.checked_sub(outsiders)?).copied();
        self.late.get(index).copied().unwrap_or_else(new)
    }

    /// The next starting genomes, with mutated copies to fill a generation of a set size.
    fn arrivals(&mut self, population: Option<usize>, seed: Seed) -> Vec<G> {
        if let Some(comparison) = &self.comparison {
            return comparison.ask(population);
        }
        let count = self.waiting.len().min(population.unwrap_or(usize::MAX));
        let mut arrivals: Vec<G> = self.waiting.drain(..count).collect();
        let mut rng = seed.rng();
        for original in (0..count).cycle().take(population.unwrap_or(count) - count) {
            let mut mutant = arrivals[original].clone();
            mutant.mutate(&self.context, &mut rng);
            arrivals.push(mutant);
        }
        arrivals
    }

    fn keep_best(&mut self, evaluations: &[Evaluation], noise: Noise) {
        if self.population < Some(ELITE_POPULATION) || noise == Noise::Present {
            self.best = None;
            return;
        }
        if let Some((score, genome)) = best_of(&self.candidates, evaluations)
            && score > self.best.as_ref().map_or(f64::MIN, |(_, best)| *best)
        {
            self.best = Some((genome.clone(), score.min(f64::MAX)));
        }
    }

    /// Takes in a generation that was not the portfolio's. Where there may be noise, its best is scored
    /// again. So is an earlier checkpoint's, which was not watched, beside its species and parents.
    fn adopt(&mut self, evaluations: &[Evaluation], noise: Noise) {
        let parameters = self.portfolio.parameters_mut();
        if let Ok(own) = (*self.settings).clone().laid_over((**parameters).clone()) {
            *parameters = own;
        }
        if let Some(comparison) = &mut self.comparison {
            self.portfolio.adopt(&[], evaluations, &mut self.context);
            if let Some(means) = comparison.tell(evaluations) {
                self.portfolio.adopt(&comparison.genomes, &means, &mut self.context);
                self.comparison = None;
            }
            return;
        }
        let earlier = self.species.drain(..).chain(self.restarts.parents.drain(..));
        let mut best = Vec::from_iter(earlier.filter_map(|one| one.into_genome(&self.context)));
        if noise == Noise::Absent && best.is_empty() {
            return self.portfolio.adopt(&self.candidates, evaluations, &mut self.context);
        }
        best.extend(best_of(&self.candidates, evaluations).map(|(_, best)| best.clone()));
        match noise {
            Noise::Absent => self.waiting.extend(best),
            Noise::Detect | Noise::Present => self.comparison = Some(Comparison::new(best)),
        }
    }

    fn check(&self) -> Result<(), Error> {
        self.population.map(check_population).transpose()?;
        let is_sound = self.portfolio.is_sound(&self.context) && self.restarts.born < COUNTER_LIMIT;
        consistent(is_sound, "a species is malformed")?;
        let has_members = self.late.len() + self.samples.len() <= self.candidates.len();
        consistent(has_members, "a species has members that are not there")?;
        let is_open = self.comparison.iter().all(|comparison| comparison.lacking() > 0);
        consistent(is_open, "a comparison of starting genomes has nothing left to score")?;
        let best = self.best.iter().map(|(best, _)| best);
        let compared = self.comparison.iter().flat_map(|comparison| &comparison.genomes);
        let mut genomes = self.candidates.iter().chain(&self.waiting).chain(best).chain(compared);
        consistent(
            genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )?;
        Ok(())
    }
}

fn best_of<'a, G>(genomes: &'a [G], evaluations: &[Evaluation]) -> Option<(f64, &'a G)> {
    let scores = evaluations.iter().map(|evaluation| evaluation.fitness);
    scores.zip(genomes).min_by_key(|&(score, _)| rank_key(score))
}

impl<G: Grow> Strategy for Adaptive<G> {
    type Genome = G;

    fn start(&mut self, Next { seed, reserved, noise, .. }: Next<'_>) {
        let population = self.population.map(|population| population - reserved);
        self.late.clear();
        self.samples.clear();
        self.candidates = self.arrivals(population, seed.derive(u64::MAX));
        self.watched = Standardiser::KEPT;
        if !self.candidates.is_empty() {
            return;
        }
        let elite = self.best.iter().filter(|_| population > Some(1));
        self.candidates.extend(elite.map(|(best, _)| best.clone()));
        let count = population.map(|population| population - self.candidates.len());
        let request = Request { seed, count, scores_vary: noise == Noise::Present };
        self.watched = 0;
        for candidate in self.portfolio.ask(&mut self.context, request) {
            self.samples.push((candidate.id, candidate.episode));
            self.candidates.push(candidate.genome);
            if candidate.is_watched {
                self.watched = self.candidates.len();
            }
        }
    }

    fn candidates(&self) -> &[G] {
        &self.candidates
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        self.keep_best(evaluations, next.noise);
        if self.samples.is_empty() {
            self.adopt(evaluations, next.noise);
        }
        let mut samples = Vec::from_iter((0..self.candidates.len()).map(|at| self.sample(at)));
        for (index, (sample, evaluation)) in samples.iter().zip(evaluations).enumerate() {
            if let Some((id, _)) = sample.filter(|_| !next.is_late(index)) {
                self.portfolio.tell(id, evaluation);
            }
        }
        let late = next.take_late(&mut self.candidates);
        self.start(next);
        self.candidates.splice(..0, late);
        self.late = next.take_late(&mut samples);
    }

    fn forget_scores(&mut self) {
        self.best = None;
        self.comparison.iter_mut().for_each(Comparison::forget_scores);
        self.portfolio.forget_scores();
    }

    fn needs(&self) -> Needs {
        let most_late = FIRST_LATE + self.portfolio.evaluations() / EVALUATIONS_PER_LATE;
        let free = Needs { most_late: most_late.min(MOST_LATE) as usize, ..Needs::default() };
        let needs = self.population.map_or(free, Needs::of_population);
        // Starting genomes are compared as a whole.
        if self.samples.is_empty() { Needs { most_late: 0, ..needs } } else { needs }
    }

    fn scoring(&self) -> Vec<Scoring> {
        let episode = |index: usize| match &self.comparison {
            Some(comparison) => index.checked_div(comparison.genomes.len()).unwrap_or(0) as u32,
            None => self.sample(index).map_or(0, |(_, episode)| episode),
        };
        let watched = self.late.len()..self.late.len().saturating_add(self.watched);
        let scoring = |at| Scoring { episode: episode(at), is_watched: watched.contains(&at) };
        (0..self.candidates.len()).map(scoring).collect()
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Grow> Rankable for Adaptive<G> {}

impl<G: Grow> Kept<G> for Adaptive<G> {
    fn favourite(&self) -> Option<G> {
        self.portfolio.favourite()
    }

    fn species(&self) -> Vec<SpeciesSize> {
        SpeciesSize::count((0..self.candidates.len()).map(|index| self.species_of(index)))
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        let id = |(id, _): (SampleId, _)| SpeciesId(self.restarts.born.saturating_add(id.start.0));
        let saved =
            || earlier::species_of(&self.species, self.candidates.len().checked_sub(index + 1)?);
        self.sample(index).map(id).or_else(saved).unwrap_or(SpeciesId::NONE)
    }
}

neatwork_core::serde_checked!(Adaptive<G: Grow> where G, G::Context);
