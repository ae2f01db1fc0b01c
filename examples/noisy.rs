//! On a noisy task the best score of a run is mostly luck, but the reported fitness is not.

use neatwork::prelude::*;

const RUNS: u64 = 200;

fn true_fitness(net: &mut Network) -> f64 {
    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    4.0 - cases.iter().map(|(x, y)| f64::from(net.activate(x)[0] - y).abs()).sum::<f64>()
}

fn main() -> Result<(), neatwork::Error> {
    let (mut lucky, mut reported) = (0.0, 0.0);
    for seed in 1..=RUNS {
        let mut luckiest = (f64::MIN, 0.0);
        let mut outcome =
            Neat::new(2, 1).seed(seed).max_evaluations(2000).run_local(|net, trial| {
                let noise = 0.5 * f64::from(trial.seed.rng().normal());
                let fitness = true_fitness(net) + noise;
                luckiest = if fitness > luckiest.0 { (fitness, noise) } else { luckiest };
                fitness
            })?;
        lucky += luckiest.1 / RUNS as f64;
        reported += (outcome.fitness - true_fitness(&mut outcome.champion)) / RUNS as f64;
    }
    println!(
        "mean error over {RUNS} runs: best score {lucky:+.3}, reported fitness {reported:+.3}"
    );
    Ok(())
}
