//! Hill climbing over sequences of moves on rough terrain, beside breadth-first and cheapest-path search.

use neatwork_baselines::{Cell, Steps, Terrain};
use neatwork_core::{Genome, Rng, Seed};
use neatwork_evolve::*;

const SIDE: i32 = 8;
const START: Cell = (0, 0);
const GOAL: Cell = (SIDE - 1, SIDE - 1);
const MOVES: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, PartialEq)]
struct Moves(Vec<Cell>);

impl Genome for Moves {
    type Context = ();

    fn random((): &mut (), rng: &mut Rng) -> Self {
        Self((0..24).map(|_| MOVES[rng.index(4)]).collect())
    }

    /// Changes a move, or swaps two, which keeps where the path ends.
    fn mutate(&mut self, (): &(), rng: &mut Rng) {
        let [a, b] = [0; 2].map(|_| rng.index(self.0.len()));
        if rng.chance(0.5) { self.0[a] = MOVES[rng.index(4)] } else { self.0.swap(a, b) }
    }

    fn cross(&mut self, _: &Self, (): &(), _: &mut Rng) {}
}

/// The cost of the moves up to the goal, and 20 for each step that they fall short.
fn cost(terrain: &Terrain, moves: &Moves) -> f64 {
    let (mut at, mut total) = (START, 0.0);
    for (dx, dy) in &moves.0 {
        let next = (at.0 + dx, at.1 + dy);
        if let Some(cost) = terrain.step_cost(at, next).filter(|_| at != GOAL) {
            (at, total) = (next, total + cost);
        }
    }
    total + 20.0 * f64::from(GOAL.0 - at.0 + GOAL.1 - at.1)
}

fn main() -> Result<(), Error> {
    let mut rng = Seed(1).rng();
    let cells = (0..SIDE * SIDE)
        .map(|index| ((index % SIDE, index / SIDE), [1.0, 3.0, 10.0][rng.index(3)]));
    let terrain = Terrain::new(cells, Steps::Four);
    for (name, path) in [
        ("breadth first", terrain.breadth_first(START, GOAL).1),
        ("cheapest path", terrain.cheapest(START, GOAL)),
    ] {
        println!("{name}: cost {}", path.map_or(f64::NAN, |path| path.cost));
    }
    for seed in 1..=5 {
        let goal = GoalSettings {
            objective: Objective::Minimize,
            max_evaluations: Some(5000),
            ..GoalSettings::default()
        };
        let mut search = Search::new(
            MuPlusLambda::<Moves>::hill_climbing(()),
            goal,
            Seed(seed),
            Workers::one(),
        )?;
        let outcome = search.run(
            &mut Fitness::new(|moves: &Moves| cost(&terrain, moves), &Workers::one()),
            |_: &Record| {},
        )?;
        println!("hill climbing, seed {seed}: cost {}", outcome.champion.evaluation.fitness);
    }
    Ok(())
}
