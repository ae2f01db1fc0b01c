//! Evolution finds a structure, and backpropagation then tunes its weights on labelled cases.

use neatwork::{math::sin, prelude::*};
use neatwork_mlp::{Cases, Trainer, TrainingSettings, Tunable};

fn samples(seed: u64) -> Result<Cases, neatwork_mlp::Error> {
    let mut rng = Seed(seed).rng();
    let points = (0..200).map(|_| [rng.within(1.0), rng.within(1.0)]);
    Cases::from_rows(points.map(|[x, y]| ([x, y], [0.5 + 0.4 * sin(2.0 * x + y * y)])))
}

fn error(net: &mut Network, cases: &Cases) -> f32 {
    let misses = cases.rows().map(|(inputs, targets)| net.activate(inputs)[0] - targets[0]);
    misses.map(|miss| miss * miss).sum::<f32>() / cases.len() as f32
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cases, held_out) = (samples(1)?, samples(2)?);
    for seed in 1..=5 {
        let mut evolved = Neat::new(2, 1)
            .seed(seed)
            .minimize()
            .max_evaluations(2000)
            .run(|net| error(net, &cases))?
            .champion;
        let mut trainer = Trainer::new(Tunable::new(&evolved)?, Seed(seed));
        trainer.fit(
            &cases,
            None,
            &TrainingSettings { epochs: 500, learning_rate: 0.01, ..TrainingSettings::default() },
            |_| {},
        )?;
        let (before, after) =
            (error(&mut evolved, &held_out), error(&mut trainer.model().network(), &held_out));
        println!("seed {seed}: held-out squared error {before:.5} evolved, {after:.5} tuned");
    }
    Ok(())
}
