//! Tunes the weights of Reynolds's three rules on the flock's own fitness, so that the baseline is
//! a fair one.

use neatwork::{
    evolve::*,
    prelude::*,
    tasks::{Flock, Rules, reynolds_with},
};

fn main() -> Result<(), Error> {
    let arena = Flock::default().arena().count(24);
    let weights = |vector: &Vector| [0, 1, 2].map(|rule| neatwork::math::exp(vector.0[rule]));
    let strategy = Adaptive::<Vector>::new(
        VectorSettings { length: 3, ..Default::default() }.checked()?,
        None,
        AdaptationSettings::default(),
    )?;
    let mut search = Search::new(
        strategy,
        GoalSettings { max_evaluations: Some(500), ..GoalSettings::default() },
        Seed(1),
        Workers::all(),
    )?;
    let fitness = |vector: &Vector| {
        arena.score(&mut reynolds_with(weights(vector)), Seed(1), Rules::default()).fitness
    };
    let champion =
        search.run(&mut Fitness::new(fitness, &Workers::all()), |_: &Record| {})?.champion;
    println!("{:.2?}: fitness {:.3}", weights(&champion.genome), champion.evaluation.fitness);
    Ok(())
}
