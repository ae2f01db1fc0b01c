//! The simplest strategies, which anything cleverer should have to beat.

use neatwork_core::{Evaluation, Genome, consistent, random_generation, rank_key};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_POPULATION, Needs, Next, Rankable, Strategy};

fn check_count(key: &str, count: usize) -> Result<usize, Error> {
    let refusal =
        || neatwork_core::Error::setting(key, count, format!("from 1 to {MAX_POPULATION}")).into();
    (1..=MAX_POPULATION).contains(&count).then_some(count).ok_or_else(refusal)
}

/// The (μ + λ) evolution strategy: μ parents have λ mutated children, and the best μ of them all
/// are the next parents. A child wins a tie, so the search drifts across plateaus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct MuPlusLambda<G: Genome> {
    context: G::Context,
    mu: usize,
    lambda: usize,
    /// Best first.
    parents: Vec<(G, f64)>,
    children: Vec<G>,
    rescoring: bool,
}

impl<G: Genome> MuPlusLambda<G> {
    /// A strategy with `mu` parents, and `lambda` children in each generation.
    pub fn new(context: G::Context, mu: usize, lambda: usize) -> Result<Self, Error> {
        let (mu, lambda) = (check_count("mu", mu)?, check_count("lambda", lambda)?);
        Ok(Self {
            context,
            mu,
            lambda,
            parents: Vec::new(),
            children: Vec::new(),
            rescoring: false,
        })
    }

    /// Hill climbing, which is (1 + 1): mutate, and keep the child unless it is worse.
    pub fn hill_climbing(context: G::Context) -> Self {
        Self {
            context,
            mu: 1,
            lambda: 1,
            parents: Vec::new(),
            children: Vec::new(),
            rescoring: false,
        }
    }

    /// Scores the parents again in each generation, beside their children, so that on a noisy task
    /// none lives on its luck.
    #[must_use]
    pub fn rescoring(self) -> Self {
        Self { rescoring: true, ..self }
    }

    /// Changes the numbers of parents and children. On an error nothing changes.
    pub fn configure(&mut self, mu: usize, lambda: usize) -> Result<(), Error> {
        (self.mu, self.lambda) = (check_count("mu", mu)?, check_count("lambda", lambda)?);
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

    fn check(&self) -> Result<(), Error> {
        check_count("mu", self.mu).and(check_count("lambda", self.lambda))?;
        let mut genomes = self.children.iter().chain(self.parents.iter().map(|(parent, _)| parent));
        consistent(
            genomes.all(|genome| genome.belongs(&self.context)),
            "a genome does not fit its population",
        )?;
        Ok(())
    }
}

impl<G: Genome> Strategy for MuPlusLambda<G> {
    type Genome = G;

    fn start(&mut self, Next { seed, .. }: Next<'_>) {
        self.children = random_generation(
            &mut self.context,
            if self.rescoring { self.mu + self.lambda } else { self.mu.max(self.lambda) },
            seed,
        );
    }

    fn candidates(&self) -> &[G] {
        &self.children
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let (Next { seed, reserved, .. }, late) = (next, next.take_late(&mut self.children));
        let mut scores = Vec::from_iter(evaluations.iter().map(|evaluation| evaluation.fitness));
        next.take_late(&mut scores);
        self.parents.splice(..0, self.children.drain(..).zip(scores));
        self.parents.sort_by_key(|(_, score)| rank_key(*score));
        let numbers = self.parents.partition_point(|(_, score)| !score.is_nan());
        self.parents.truncate(self.mu.min(numbers).max(1));
        self.children.extend(late);
        let lambda = self.lambda.saturating_sub(reserved);
        for (index, (parent, _)) in (0..lambda as u64).zip(self.parents.iter().cycle()) {
            let (mut child, mut rng) = (parent.clone(), seed.derive(index).rng());
            child.mutate(&self.context, &mut rng);
            child.innovate_now(&mut self.context, &mut rng);
            self.children.push(child);
        }
        G::end_generation(&mut self.context);
        if self.rescoring {
            self.children.extend(
                std::mem::take(&mut self.parents)
                    .into_iter()
                    .map(|(parent, _)| parent)
                    .cycle()
                    .take(self.mu + self.lambda - reserved - lambda),
            );
        }
    }

    fn forget_scores(&mut self) {
        self.children.extend(self.parents.drain(..).map(|(parent, _)| parent));
    }

    fn needs(&self) -> Needs {
        let most_late = self.children.len().min(self.mu + self.lambda) / 2;
        let population = self.rescoring.then_some(self.mu + self.lambda);
        Needs { population, most_late, ..Needs::default() }
    }
}

impl<G: Genome> Rankable for MuPlusLambda<G> {}

neatwork_core::serde_checked!(MuPlusLambda<G: Genome> where G, G::Context);

/// Draws every candidate afresh and learns nothing: the honest baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "G: Serialize, G::Context: Serialize"))]
#[serde(bound(deserialize = "G: Deserialize<'de>, G::Context: Deserialize<'de>"))]
pub struct RandomGuessing<G: Genome> {
    context: G::Context,
    guesses: Vec<G>,
}

impl<G: Genome> RandomGuessing<G> {
    const BATCH: usize = 100;

    /// A strategy that guesses 100 genomes in each generation.
    pub fn new(context: G::Context) -> Self {
        Self { context, guesses: Vec::new() }
    }
}

impl<G: Genome> Strategy for RandomGuessing<G> {
    type Genome = G;

    fn start(&mut self, Next { seed, .. }: Next<'_>) {
        self.guesses = random_generation(&mut self.context, Self::BATCH, seed);
    }

    fn candidates(&self) -> &[G] {
        &self.guesses
    }

    fn advance(&mut self, _: &[Evaluation], next: Next<'_>) {
        let late = next.take_late(&mut self.guesses);
        self.start(next);
        self.guesses.splice(..0, late);
    }

    fn needs(&self) -> Needs {
        Needs { most_late: Self::BATCH / 2, ..Needs::default() }
    }
}
