//! The breeding of MAP-Elites: every child is a mutated elite.

use neatwork_core::{Genome as _, Rng, Seed};
use neatwork_evolve::{Strategy, Workers};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Illumination {
    pub pool: GenePool,
    pub population: usize,
    children: Vec<Genome>,
}

impl Illumination {
    pub fn new(pool: GenePool, population: usize) -> Self {
        Self { pool, population, children: Vec::new() }
    }

    /// Makes a generation from the parents that `parent` picks, or at random while there are none.
    pub fn breed(&mut self, mut parent: impl FnMut(&mut Rng) -> Option<Genome>, seed: Seed) {
        let mut rng = seed.rng();
        let child = |_| match parent(&mut rng) {
            Some(mut child) => {
                child.mutate(&self.pool, &mut rng);
                child.innovate_now(&mut self.pool, &mut rng);
                child
            }
            None => Genome::random(&mut self.pool, &mut rng),
        };
        self.children = (0..self.population).map(child).collect();
        Genome::end_generation(&mut self.pool);
    }

    fn check(&self) -> Result<(), &'static str> {
        let fits = neatwork_evolve::check_population(self.population).is_ok()
            && self.children.iter().all(|child| child.belongs(&self.pool));
        if fits { Ok(()) } else { Err("a genome does not fit its population") }
    }
}

neatwork_core::serde_checked!(Illumination);

/// With no map to pick parents from, it guesses.
impl Strategy for Illumination {
    type Genome = Genome;

    fn start(&mut self, seed: Seed, _: &Workers) {
        self.breed(|_| None, seed);
    }

    fn candidates(&self) -> &[Genome] {
        &self.children
    }

    fn advance(&mut self, _: &[f64], seed: Seed, workers: &Workers) {
        self.start(seed, workers);
    }
}
