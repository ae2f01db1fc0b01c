//! The pipeline's stages as exhibits, for a report.

use neatwork_core::{Counts, Curves, Exhibit, Image, Picture};
use neatwork_mlp::Epoch;

use crate::{Case, Confusion, Contrast, Lap, Move, Pilot, Retina};

fn exhibit(title: &str, caption: impl Into<String>, picture: Picture) -> Exhibit {
    Exhibit { title: title.into(), caption: caption.into(), picture }
}

/// Values as grey levels, with 0 in the middle.
fn image(values: &[f32], label: String) -> Image {
    let spread = (values.iter().map(|x| x * x).sum::<f32>() / values.len() as f32)
        .sqrt()
        .max(f32::MIN_POSITIVE);
    Image {
        width: Retina::WIDTH,
        pixels: values.iter().map(|x| (128.0 + 55.0 * x / spread) as u8).collect(),
        label,
    }
}

/// The loss by epoch.
pub fn learning_curves(epochs: &[Epoch]) -> Exhibit {
    let curve = |loss: fn(&Epoch) -> Option<f64>| {
        epochs
            .iter()
            .filter_map(|epoch| Some([epoch.number as f64, loss(epoch)?]))
            .collect::<Vec<_>>()
    };
    let mut series = vec![
        ("training".into(), curve(|epoch| Some(epoch.loss))),
        ("held out".into(), curve(|epoch| epoch.held_out_loss)),
    ];
    series.retain(|(_, points)| !points.is_empty());
    let curves = Curves { axes: ["epoch".into(), "loss".into()], series };
    exhibit(
        "Learning curves",
        "The held-out cases take no part in training or stopping.",
        Picture::Curves(curves),
    )
}

/// A dozen evenly spaced cases, as a network sees them.
pub fn samples(cases: &[Case], contrast: Contrast) -> Exhibit {
    let shown = cases.iter().step_by(cases.len().div_ceil(12).max(1));
    let images = shown
        .map(|case| image(&case.retina.inputs(contrast), format!("move {}", case.label.value())));
    exhibit(
        "Sample frames",
        "Each with the supervisor's move, from −2 (hard left) to 2.",
        Picture::Images(images.collect()),
    )
}

/// The weights from the retina into each of the first units.
pub fn weights(pilot: &Pilot) -> Exhibit {
    let images = pilot.network().units(0).take(36).map(|weights| image(weights, String::new()));
    exhibit(
        "What each unit looks for",
        "The weights from the retina: light is positive, and dark negative.",
        Picture::Images(images.collect()),
    )
}

/// Which moves are taken for which.
pub fn confusion(confusion: &Confusion) -> Exhibit {
    let columns = Vec::from_iter(Move::ALL.iter().map(|command| command.value().to_string()));
    let counts = confusion.0.iter().map(|row| row.iter().map(|&count| count as u64).collect());
    let rows = columns.iter().cloned().zip(counts).collect();
    let axes = ["the model's move".into(), "the supervisor's move".into()];
    exhibit(
        "Confusion",
        "The held-out cases, from −2 (hard left) to 2. Agreement lies on the diagonal. \
         A cell is shaded by its share of its row, so rare moves show too.",
        Picture::Counts(Counts { axes, columns, rows }),
    )
}

/// The first few trials' roads and trails.
pub fn laps(laps: &[Lap]) -> Exhibit {
    const SHOWN: usize = 9;
    let drawings = laps.iter().take(SHOWN).map(|lap| lap.drawing.clone()).collect();
    let completed = laps.iter().filter(|lap| lap.completed).count();
    let sample =
        if laps.len() > SHOWN { format!(" The first {SHOWN} are drawn.") } else { String::new() };
    exhibit(
        "The drive",
        format!(
            "Laps completed, on unseen roads and in unseen light: {completed} of {}.{sample} \
             A green dot ends a full lap, and an orange one is where the robot left the road.",
            laps.len()
        ),
        Picture::Drawings(drawings),
    )
}
