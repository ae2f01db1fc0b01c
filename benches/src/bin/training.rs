//! Prints the cases a second on which a 960-32-5 network trains. `benches/peers/training.py` runs
//! it beside scikit-learn.

use std::time::Instant;

use neatwork::prelude::Seed;
use neatwork_mlp::{Cases, Error, Loss, Mlp, Trainer, TrainingSettings, Transfer};

const CASES: usize = 4000;
const EPOCHS: u64 = 20;

fn main() -> Result<(), Error> {
    let mut rng = Seed(1).rng();
    let case = |index: usize| {
        (
            [0; 960].map(|_| rng.within(1.0)),
            [0, 1, 2, 3, 4].map(|class| f32::from(class == index % 5)),
        )
    };
    let cases = Cases::from_rows((0..CASES).map(case))?;
    let mlp = Mlp::new(960, &[(32, Transfer::Tanh), (5, Transfer::Softmax)], Seed(1))?;
    let training = TrainingSettings {
        epochs: EPOCHS,
        loss: Loss::CrossEntropy,
        ..TrainingSettings::default()
    };
    let (mut trainer, started) = (Trainer::new(mlp, Seed(1)), Instant::now());
    trainer.fit(&cases, None, &training, |_| {})?;
    println!("{:.0}", CASES as f64 * EPOCHS as f64 / started.elapsed().as_secs_f64());
    Ok(())
}
