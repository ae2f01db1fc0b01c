//! The first program: evolves a network that computes exclusive or, and saves it.

use neatwork::prelude::*;

fn main() -> Result<(), neatwork::Error> {
    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    let outcome =
        Neat::new(2, 1).seed(1).target(3.9).max_evaluations(100_000).run(|net: &mut Network| {
            4.0 - cases.iter().map(|(x, y)| (net.activate(x)[0] - y).powi(2)).sum::<f32>()
        })?;
    println!("fitness {} after {} evaluations", outcome.fitness, outcome.evaluations);
    outcome.champion.save("xor.json")?;
    Ok(())
}
