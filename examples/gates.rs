//! XOR wired by hand from OR, NAND and AND units, with each one's table; and then learned.

use neatwork_mlp::{Cases, Error, Loss, Mlp, Seed, Trainer, TrainingSettings, Transfer::Sigmoid};

const ROWS: [([f32; 2], [f32; 1]); 4] =
    [([0., 0.], [0.]), ([0., 1.], [1.]), ([1., 0.], [1.]), ([1., 1.], [0.])];

fn main() -> Result<(), Error> {
    // OR's weights, NAND's weights, and then their two biases.
    let gates = [20.0, 20.0, -20.0, -20.0, -10.0, 30.0];
    let and = [20.0, 20.0, -30.0];
    let hidden = Mlp::from_weights(2, &[(2, Sigmoid)], gates.into())?;
    let wired = Mlp::from_weights(2, &[(2, Sigmoid), (1, Sigmoid)], [&gates[..], &and].concat())?;

    let mut trainer = Trainer::new(Mlp::new(2, &[(4, Sigmoid), (1, Sigmoid)], Seed(1))?, Seed(1));
    let training = TrainingSettings {
        loss: Loss::CrossEntropy,
        learning_rate: 0.1,
        epochs: 500,
        ..TrainingSettings::default()
    };
    trainer.fit(&Cases::from_rows(ROWS)?, None, &training, |_| {})?;

    println!("a b    OR  NAND   AND  learned");
    for (inputs @ [a, b], _) in ROWS {
        let (gates, by_hand, learned) = (
            hidden.predict(&inputs)?,
            wired.predict(&inputs)?[0],
            trainer.model().predict(&inputs)?[0],
        );
        println!("{a} {b}{:6.2}{:6.2}{by_hand:6.2}{learned:9.2}", gates[0], gates[1]);
    }
    Ok(())
}
