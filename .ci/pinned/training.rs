//! Backpropagation, on cases in raw units and with layers that fill the lanes unevenly.

use crc32fast::hash;
use neatwork_mlp::{Transfer::*, *};

use crate::say;

fn trained<M: Model>(
    name: &str,
    model: M,
    cases: &Cases,
    training: TrainingSettings,
) -> Result<M, Error> {
    let mut trainer = Trainer::new(model, Seed(1));
    let epochs = trainer.fit(cases, Some(cases), &training, |_| {})?;
    let mut model = trainer.model().clone();
    let digests = [format!("{epochs:?}"), format!("{:?}", model.parameters())];
    say(&format!("training, {name}: {:08x?}", digests.map(|text| hash(text.as_bytes()))));
    Ok(model)
}

pub fn pin() -> Result<(), Error> {
    let mut rng = Seed(1).rng();
    let rows = Vec::from_iter((0..70).map(|_| [0; 19].map(|_| 95_000.0 + 20.0 * rng.normal())));
    let amounts = Cases::from_rows(rows.iter().map(|x| (x, [x[0] - x[1] + 300.0, x[2] * 1e-9])))?;
    let classes =
        Cases::from_rows(rows.iter().map(|x| (x, [x[0] < x[1], x[0] >= x[1]].map(f32::from))))?;
    let short = || TrainingSettings { epochs: 3, ..Default::default() };

    let mlp = Mlp::new(19, &[(35, Tanh), (17, Relu), (2, Identity)], Seed(1))?;
    let mlp =
        trained("Adam", mlp, &amounts, TrainingSettings { dropout: 0.1, l2: 0.01, ..short() })?;
    trained("a network", Tunable::new(&mlp.to_network()?)?, &amounts, short())?;
    let sgd = TrainingSettings {
        optimizer: Optimizer::Sgd,
        loss: Loss::CrossEntropy,
        batch: 1,
        ..short()
    };
    trained("SGD", Mlp::new(19, &[(20, Sigmoid), (2, Softmax)], Seed(1))?, &classes, sgd)?;
    trained("after least squares", least_squares(&amounts, 0.01)?, &amounts, short()).map(drop)
}
