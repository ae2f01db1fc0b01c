//! NEAT's steady-state reproduction: a few children at a time replace the weakest members.

use neatwork_core::{
    COUNTER_LIMIT, Checked, Distance, Error, Evaluation, Kept, Needs, Next, Noise, Rankable,
    Ranker, Rng, SpeciesId, SpeciesSize, Strategy, check_population, consistent, random_generation,
};
use serde::{Deserialize, Serialize};

use crate::{
    BreedingSettings, SpeciesSet,
    breeding::RankKey,
    shared_fitness,
    sharing::{draw_share, weakest},
};

/// How often the population is sorted into species again, for each turnover.
const SORTS_PER_TURNOVER: u64 = 4;

/// A speciated population that lives on, as in Lehman and Stanley's (2011) novelty search.
///
/// The first generation is the whole population, and each later one is [`BreedingSettings::births`]
/// children. Once they are scored, as many members of least shared fitness go. No member is scored
/// twice, so under noise the oldest go instead, as in Real and others' regularised evolution (2019).
/// Otherwise a lucky member would breed for ever.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct SteadyState<G: Distance> {
    context: G::Context,
    population: usize,
    settings: Checked<BreedingSettings>,
    /// Oldest first. Those that have no evaluation yet are the candidates.
    #[serde(deserialize_with = "G::deserialize_all")]
    genomes: Vec<G>,
    evaluations: Vec<Evaluation>,
    /// What selection goes by: each evaluation's fitness, or a ranker's score for it.
    scores: Vec<f64>,
    species: SpeciesSet<G>,
    births: u64,
}

impl<G: Distance> SteadyState<G> {
    /// A strategy for `population` genomes. Stagnation and elitism in `settings` do not apply.
    pub fn new(
        context: G::Context,
        population: usize,
        settings: BreedingSettings,
    ) -> Result<Self, Error> {
        Ok(Self {
            context,
            population: check_population(population)?,
            settings: Checked::new(settings)?,
            genomes: Vec::new(),
            evaluations: Vec::new(),
            scores: Vec::new(),
            species: SpeciesSet::default(),
            births: 0,
        })
    }

    /// Changes the size and settings for the births to come. On an error nothing changes.
    pub fn configure(
        &mut self,
        population: usize,
        settings: BreedingSettings,
    ) -> Result<(), Error> {
        (self.population, self.settings) = (check_population(population)?, Checked::new(settings)?);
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

    /// Every member, oldest first. The candidates are the last.
    pub fn members(&self) -> &[G] {
        &self.genomes
    }

    /// Takes the evaluations of the candidates that have one, and puts the late ones after those.
    fn take_in(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        fn late_last<T>(items: &mut Vec<T>, first: usize, next: Next<'_>) {
            let mut candidates = items.split_off(first);
            let late = next.take_late(&mut candidates);
            items.extend(candidates.into_iter().chain(late));
        }
        late_last(&mut self.genomes, self.scores.len(), next);
        late_last(&mut self.species.species_of, self.scores.len(), next);
        let told = evaluations.iter().enumerate().filter(|&(index, _)| !next.is_late(index));
        self.evaluations.extend(told.map(|(_, evaluation)| evaluation.clone()));
    }

    /// The member of least shared score, but never the best.
    fn weakest(&self) -> Option<usize> {
        let (sizes, scores) = (self.species.sizes(), self.scores.iter().enumerate());
        let best = scores.clone().map(|(index, &score)| RankKey::new(score, index)).min()?;
        let members = scores.map(|(index, &score)| {
            (index, score, sizes[self.species.species_of[index] as usize].members)
        });
        weakest(members, best.index as usize)
    }

    /// Removes members until the population has its size.
    fn cull(&mut self, noise: Noise) {
        while self.scores.len() > self.population {
            let index = match noise {
                Noise::Present => 0,
                Noise::Detect | Noise::Absent => self.weakest().unwrap_or(0),
            };
            self.genomes.remove(index);
            self.evaluations.remove(index);
            self.scores.remove(index);
            self.species.species_of.remove(index);
        }
        self.species.drop_empty();
    }

    /// Each species' parents, best first. NaN is a parent only if all are.
    fn parents(&self) -> Vec<Vec<RankKey>> {
        let have_all_failed = self.scores.iter().all(|score| score.is_nan());
        let mut parents = vec![Vec::new(); self.species.species.len()];
        for (index, (&score, &home)) in self.scores.iter().zip(&self.species.species_of).enumerate()
        {
            if have_all_failed || !score.is_nan() {
                parents[home as usize].push(RankKey::new(score, index));
            }
        }
        parents.iter_mut().for_each(|members| self.settings.select(members));
        parents
    }

    /// Adds children, each of a species that is drawn in proportion to its mean score.
    fn breed(&mut self, next: Next<'_>) {
        let parents = self.parents();
        let shares = shared_fitness(&self.scores, &self.species.species_of, parents.len());
        let leaders = Vec::from_iter(parents.iter().filter_map(|parents| parents.first().copied()));
        for leader in &leaders {
            let home = self.species.species_of[leader.index as usize] as usize;
            let representative = &mut self.species.species[home].representative;
            representative.clone_from(&self.genomes[leader.index as usize]);
        }
        let stranger = |rng: &mut Rng| leaders[rng.index(leaders.len())];
        for birth in 0..self.settings.births.min(self.population) {
            let rng = &mut next.seed.derive(birth as u64).rng();
            let home = draw_share(&shares, rng)
                .unwrap_or_else(|| self.species.species_of[stranger(rng).index as usize] as usize);
            let (parents, genome_at) = (&parents[home], |index| &self.genomes[index]);
            let mut child = self.genomes[parents[0].index as usize].clone();
            self.settings.mate(parents, stranger, rng).make(
                &mut child,
                genome_at,
                &self.context,
                rng,
            );
            child.innovate_now(&mut self.context, rng);
            self.species.push(&child, home as u32, &self.context, &self.settings);
            self.genomes.push(child);
        }
    }

    /// Makes the next children, once the members have their scores.
    fn turn_over(&mut self, next: Next<'_>) {
        self.cull(next.noise);
        self.breed(next);
        let (before, population) = (self.births, self.population as u64);
        self.births += (self.candidates().len() - next.late.len()) as u64;
        let has_passed = |period: u64| self.births / period > before / period;
        if has_passed(population) {
            G::end_generation(&mut self.context);
        }
        if has_passed(population.div_ceil(SORTS_PER_TURNOVER)) {
            self.species.sort(&self.genomes, &self.context, &self.settings, next.workers);
        }
    }

    fn check(&self) -> Result<(), Error> {
        check_population(self.population)?;
        let scored = self.scores.len();
        let is_sound = scored == self.evaluations.len() && scored <= self.genomes.len();
        consistent(is_sound, "a score has no member")?;
        consistent(self.births < COUNTER_LIMIT, "the count of births is out of range")?;
        self.species.check(&self.genomes, &self.context)
    }
}

impl<G: Distance> Strategy for SteadyState<G> {
    type Genome = G;

    fn start(&mut self, Next { seed, workers, .. }: Next<'_>) {
        self.genomes = random_generation(&mut self.context, self.population, seed);
        self.species.sort(&self.genomes, &self.context, &self.settings, workers);
    }

    fn candidates(&self) -> &[G] {
        &self.genomes[self.scores.len()..]
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        self.take_in(evaluations, next);
        self.scores.extend(self.evaluations[self.scores.len()..].iter().map(|one| one.fitness));
        self.turn_over(next);
    }

    fn forget_scores(&mut self) {
        self.evaluations.clear();
        self.scores.clear();
    }

    /// A whole population may be out, as in a game, once two members have scores.
    fn needs(&self) -> Needs {
        let most_late = self.population.min(self.genomes.len().saturating_sub(2));
        Needs { most_late, ..Needs::default() }
    }

    fn kept(&self) -> Option<&dyn Kept<G>> {
        Some(self)
    }
}

impl<G: Distance> Kept<G> for SteadyState<G> {
    fn species(&self) -> Vec<SpeciesSize> {
        self.species.sizes()
    }

    fn species_of(&self, index: usize) -> SpeciesId {
        self.species.species[self.species.species_of[self.scores.len() + index] as usize].id
    }
}

impl<G: Distance> Rankable for SteadyState<G> {
    fn advance_by(
        &mut self,
        ranker: &mut dyn Ranker<G>,
        evaluations: &[Evaluation],
        next: Next<'_>,
    ) {
        self.take_in(evaluations, next);
        let (scored, rng) = (&self.genomes[..self.evaluations.len()], &mut next.ranking_rng());
        self.scores = ranker.rank_newcomers(scored, &self.evaluations, &self.scores, rng);
        self.turn_over(next);
    }
}

neatwork_core::serde_checked!(SteadyState<G: Distance> where G, G::Context);
