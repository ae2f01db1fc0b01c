//! Under- and overfitting on 25 noisy samples of a wave: what depth, L2 and dropout do to the
//! learning curves, which are drawn in `overfitting.html`.

use neatwork::{
    core::{Curves, Exhibit, Picture, Seed},
    math::sin,
    net::Names,
};
use neatwork_mlp::{Cases, Epoch, Mlp, Trainer, TrainingSettings, Transfer};
use neatwork_report::Report;

fn samples(count: usize, seed: u64) -> Result<Cases, neatwork_mlp::Error> {
    let mut rng = Seed(seed).rng();
    Cases::from_rows((0..count).map(|_| {
        let x = rng.within(3.0);
        ([x], [sin(1.5 * x) + 0.3 * rng.normal()])
    }))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cases, held_out) = (samples(25, 1)?, samples(200, 2)?);
    let mut exhibits = Vec::new();
    println!("{:28}training  held out", "");
    for (name, depth, l2, dropout) in [
        ("A line: underfits", 0, 0.0, 0.0),
        ("One hidden layer", 1, 0.0, 0.0),
        ("Three layers: overfits", 3, 0.0, 0.0),
        ("Three layers with L2", 3, 0.002, 0.0),
        ("Three layers with dropout", 3, 0.0, 0.2),
    ] {
        let layers = [vec![(32, Transfer::Tanh); depth], vec![(1, Transfer::Identity)]].concat();
        let training = TrainingSettings {
            l2,
            dropout,
            epochs: 3000,
            learning_rate: 0.005,
            ..TrainingSettings::default()
        };
        let epochs = Trainer::new(Mlp::new(1, &layers, Seed(1))?, Seed(1)).fit(
            &cases,
            Some(&held_out),
            &training,
            |_| {},
        )?;
        let curve = |loss: fn(&Epoch) -> f64| {
            epochs.iter().map(|epoch| [epoch.number as f64, loss(epoch)]).collect::<Vec<_>>()
        };
        let (own, fresh) =
            (curve(|epoch| epoch.loss), curve(|epoch| epoch.held_out_loss.unwrap_or(f64::NAN)));
        println!("{name:28}{:8.3}{:10.3}", own[own.len() - 1][1], fresh[fresh.len() - 1][1]);

        let curves = Curves {
            axes: ["epoch".into(), "loss".into()],
            series: vec![("training".into(), own), ("held out".into(), fresh)],
        };
        exhibits.push(Exhibit {
            title: name.into(),
            caption: String::new(),
            picture: Picture::Curves(curves),
        });
    }
    let report = Report::new("Under- and overfitting")
        .sentence("The noise alone gives a held-out loss of 0.045.");
    Ok(report.exhibits(&exhibits, &Names::default()).save("overfitting.html")?)
}
