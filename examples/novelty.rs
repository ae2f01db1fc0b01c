//! Novelty search, local competition, MAP-Elites and CMA-MAE on plain vectors, from `neatwork-evolve`
//! and `neatwork-novelty` alone. A jointed arm should reach everywhere, and bend as little as it can.

use neatwork_evolve::{
    neatwork_core::{Evaluation, Seed},
    *,
};
use neatwork_novelty::{
    Annealing, Archive, Elites, Grid, Metric, Mix, NoveltyRanker, NoveltySettings,
};

type Failure = Box<dyn std::error::Error>;

/// The fitness is how straight the arm is, and the behaviour is where its hand ends up.
fn reach(Vector(joints): &Vector) -> Evaluation {
    let (mut hand, mut heading) = ([0.0; 2], 0.0);
    for joint in joints {
        heading += joint;
        hand = [hand[0] + libm::cosf(heading) / 6.0, hand[1] + libm::sinf(heading) / 6.0];
    }
    (-joints.iter().map(|joint| joint * joint).sum::<f32>(), hand).into()
}

/// The share of a grid's cells that any hand has been in.
fn coverage(strategy: impl Strategy<Genome = Vector>, grid: &Grid) -> Result<f64, Failure> {
    let goal = GoalSettings { max_generations: Some(100), ..GoalSettings::default() };
    let mut search = Search::new(strategy, goal, Seed(1), Workers::one())?;
    let mut reached = Elites::new(grid.clone());
    while search.stop_reason().is_none() {
        let batch = search.ask();
        let (ticket, results) = (batch.ticket(), Vec::from_iter(batch.genomes().iter().map(reach)));
        for result in &results {
            reached.offer(
                result.behaviour.as_deref().unwrap_or_default(),
                result.fitness,
                || (),
            )?;
        }
        search.tell(ticket, results)?;
    }
    Ok(reached.coverage())
}

fn main() -> Result<(), Failure> {
    let arm = VectorSettings { length: 6, spread: 0.1, step: 0.1 }.checked()?;
    let grid = Grid::new(vec![[-1.0, 1.0]; 2], 20)?;
    let breeder = || Generational::<Vector>::new(arm.clone(), 50, BreedingSettings::default());
    let on_fitness = coverage(breeder()?, &grid)?;
    println!("fitness alone reaches {:.0}% of the square", 100.0 * on_fitness);

    let report = |name: &str, coverage: f64| {
        println!("{name} reaches {:.0}%", 100.0 * coverage);
        assert!(coverage > 3.0 * on_fitness);
    };
    for (name, mix) in [("novelty", Mix::NoveltyOnly), ("local competition", Mix::LocalCompetition)]
    {
        let archive = Archive::new(NoveltySettings::default(), Metric::Euclidean)?;
        let ranker = NoveltyRanker { archive, mix };
        report(name, coverage(Ranked { strategy: breeder()?, ranker }, &grid)?);
    }
    let elites = MapElites::new(arm.clone(), 50, 10, Elites::new(grid.clone()))?;
    report("MAP-Elites", coverage(elites, &grid)?);

    let mut map = Elites::new(grid.clone());
    map.anneal(Annealing { learning_rate: 0.2, floor: None })?;
    let gaussians = EmitterSettings { mutants: 0, ..Default::default() };
    report("CMA-MAE", coverage(Emitters::new(arm, Some(50), 10, gaussians, map)?, &grid)?);
    Ok(())
}
