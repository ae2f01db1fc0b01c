//! Where steering's defaults come from. Given a Donkey Car recording, it cross-validates them on the
//! training frames alone. Given nothing, it shows in what light normalising the contrast matters.
//!
//!     cargo run --release -p neatwork-benches --bin steering [FOLDER]
//!
//! The first 800 frames are cut into four blocks, which are each left out in turn. Of the 36
//! choices of hidden units, bump, shift and epochs, the best has the largest value tried of all
//! four.

use neatwork::core::Seed;
use neatwork_steer::*;

/// Blocks of consecutive frames, since neighbouring frames are alike.
const FOLDS: usize = 4;
const EPOCHS: [u64; 3] = [20, 40, 80];

/// After each of [`EPOCHS`], the mean shares of exact moves and of those within one.
fn cross_validate(
    cases: &[Case],
    hidden: usize,
    views: &ViewSettings,
) -> Result<[[f64; 2]; 3], Error> {
    let mut means = [[0.0; 2]; EPOCHS.len()];
    for fold in 0..FOLDS {
        let [start, end] = [fold, fold + 1].map(|edge| edge * cases.len() / FOLDS);
        let training = [&cases[..start], &cases[end..]].concat();
        let seed = Seed(1000 + fold as u64);
        let (mut pilot, mut done) =
            (Pilot::new(Architecture::Hidden(hidden), Contrast::Normalised, seed)?, 0);
        for (means, epochs) in means.iter_mut().zip(EPOCHS) {
            done += pilot.train_with(views, &training, &[], epochs - done, |_| {})?.len() as u64;
            let confusion = Confusion::of(&cases[start..end], |retina| pilot.decide(retina))?;
            for (moves, mean) in means.iter_mut().enumerate() {
                *mean += confusion.within(moves).unwrap_or_default() / FOLDS as f64;
            }
        }
    }
    Ok(means)
}

fn choose_defaults(folder: &str) -> Result<(), Error> {
    let cases = load_cases(folder)?.cases;
    let (training, _) = hold_out(&cases, 0.2)?;
    println!(
        "| Hidden | Bump | Shift | Epochs | Exact | Within one | Sum |\n|---|---|---|---|---|---|---|"
    );
    for hidden in [8, 32] {
        for bump_width in [0.6, 1.2] {
            for max_shift in [0, 3, 6] {
                let means =
                    cross_validate(training, hidden, &ViewSettings { bump_width, max_shift })?;
                for ([exact, near], epochs) in means.into_iter().zip(EPOCHS) {
                    let choice = format!("{hidden} | {bump_width} | {max_shift} | {epochs}");
                    println!("| {choice} | {exact:.3} | {near:.3} | {:.3} |", exact + near);
                }
            }
        }
    }
    Ok(())
}

fn vary_light() -> Result<(), Error> {
    let mut cases = Vec::new();
    capture(&mut Simulator::for_capture(Seed(1)), &mut Polly, 4000, |case| {
        cases.push(case);
        Ok(())
    })?;
    println!("| Contrast | Light | Laps of 20 | Metres off centre |\n|---|---|---|---|");
    for contrast in [Contrast::Normalised, Contrast::Raw] {
        let mut pilot = Pilot::new(Architecture::Hidden(32), contrast, Seed(1))?;
        pilot.train(&cases, &[], Pilot::EPOCHS, |_| {})?;
        for light in [0.03..0.1, 0.15..0.5, 2.0..3.0] {
            let lap =
                |seed| Simulator::for_trial(Seed(seed)).in_light(light.clone()).lap(&mut pilot);
            let laps = (1..=20).map(lap).collect::<Result<Vec<_>, _>>()?;
            let completed = laps.iter().filter(|lap| lap.completed).count();
            let offset = laps.iter().map(|lap| lap.offset).sum::<f32>() / 20.0;
            println!("| {contrast:?} | {light:?} | {completed} | {offset:.2} |");
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    std::env::args().nth(1).map_or_else(vary_light, |folder| choose_defaults(&folder))
}
