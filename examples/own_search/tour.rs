//! A genome, a strategy and an evaluator for the travelling salesman.

use neatwork::{
    core::{Evaluation, Genome, Rng, Seed},
    evolve::{Batch, Evaluator, Failure, Next, Strategy},
};
use serde::{Deserialize, Serialize};

const TOWNS: usize = 30;

/// The order in which the towns are visited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tour(Vec<usize>);

impl Genome for Tour {
    type Context = ();

    fn random((): &mut (), rng: &mut Rng) -> Self {
        let mut towns = Vec::from_iter(0..TOWNS);
        (1..TOWNS).for_each(|last| towns.swap(last, rng.index(last + 1)));
        Self(towns)
    }

    /// Turns a stretch round.
    fn mutate(&mut self, (): &(), rng: &mut Rng) {
        let [a, b] = [0; 2].map(|_| rng.index(TOWNS));
        self.0[a.min(b)..=a.max(b)].reverse();
    }
}

/// A (1, λ) strategy: the best child is the only parent, even if it is worse than the last.
#[derive(Default, Serialize, Deserialize)]
pub struct Comma(Vec<Tour>);

impl Strategy for Comma {
    type Genome = Tour;

    fn start(&mut self, next: Next<'_>) {
        let mut rng = next.seed.rng();
        self.0 = (0..40).map(|_| Tour::random(&mut (), &mut rng)).collect();
    }

    fn candidates(&self) -> &[Tour] {
        &self.0
    }

    fn advance(&mut self, evaluations: &[Evaluation], next: Next<'_>) {
        let scored = self.0.iter().zip(evaluations);
        let best = scored.max_by(|a, b| a.1.fitness.total_cmp(&b.1.fitness));
        let Some(parent) = best.map(|(tour, _)| tour.clone()) else { return };
        let mut rng = next.seed.rng();
        for child in &mut self.0 {
            child.clone_from(&parent);
            child.mutate(&(), &mut rng);
        }
    }
}

/// Measures tours between towns in the plane.
pub struct Map([[f32; 2]; TOWNS]);

impl Default for Map {
    fn default() -> Self {
        let mut rng = Seed(0).rng();
        Self([0; TOWNS].map(|_| [rng.within(1.0), rng.within(1.0)]))
    }
}

impl Evaluator<Tour> for Map {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Tour>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        let leg = |(&from, &to): (&usize, &usize)| {
            let [x, y] = [0, 1].map(|axis| self.0[from][axis] - self.0[to][axis]);
            (x * x + y * y).sqrt()
        };
        for Tour(towns) in batch.genomes() {
            let legs = towns.iter().zip(towns.iter().cycle().skip(1));
            results.push(legs.map(leg).sum::<f32>().into());
        }
        Ok(())
    }

    fn is_deterministic(&self) -> bool {
        true
    }
}
