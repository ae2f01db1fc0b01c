//! The search without networks: speciation finds several minima of Himmelblau's function at once.
//! Only `neatwork-core` and `neatwork-evolve` are used.

use neatwork_core::{Distance, Genome, Rng, Seed};
use neatwork_evolve::*;

#[derive(Clone, Debug, PartialEq)]
struct Point([f32; 2]);

impl Genome for Point {
    type Context = ();

    fn random((): &mut (), rng: &mut Rng) -> Self {
        Self([rng.within(5.0), rng.within(5.0)])
    }

    fn mutate(&mut self, (): &(), rng: &mut Rng) {
        self.0 = self.0.map(|x| x + 0.05 * rng.normal());
    }

    fn cross(&mut self, other: &Self, (): &(), _: &mut Rng) {
        self.0 = [0, 1].map(|axis| self.0[axis].midpoint(other.0[axis]));
    }
}

impl Distance for Point {
    fn distance(&self, other: &Self, (): &()) -> f64 {
        f64::from((self.0[0] - other.0[0]).abs() + (self.0[1] - other.0[1]).abs())
    }
}

/// 1 at each of the four minima.
fn fitness(&Point([x, y]): &Point) -> f32 {
    let (a, b) = (x * x + y - 11.0, x + y * y - 7.0);
    1.0 / (1.0 + a * a + b * b)
}

fn main() -> Result<(), Error> {
    let strategy = Generational::<Point>::new((), 400, BreedingSettings::default())?;
    let goal = GoalSettings { max_generations: Some(12), ..GoalSettings::default() };
    let workers = Workers::all();
    let mut search = Search::new(strategy, goal, Seed(1), workers.clone())?;
    search.run(&mut Fitness::new(fitness, &workers), |_: &Record| {})?;

    let strategy = search.strategy();
    for species in strategy.species() {
        let members = strategy.candidates().iter().zip(strategy.species_set().memberships());
        let own = members.filter(|(_, id)| *id == species.id).map(|(point, _)| point);
        if let Some(best) = own.max_by(|a, b| fitness(a).total_cmp(&fitness(b))) {
            println!(
                "species {} of {}: {:.2?}, fitness {:.3}",
                species.id,
                species.members,
                best.0,
                fitness(best)
            );
        }
    }
    Ok(())
}
