//! The runs that `tests/test_evolve.py` repeats in Python, each saved in a folder with its report.

use neatwork::{Error, RunFolder, prelude::*};
use neatwork_report::Report;

fn xor(net: &mut Network) -> f64 {
    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    let misses = cases.map(|(row, answer)| f64::from(net.activate(&row)[0]) - answer);
    misses.into_iter().fold(4.0, |fitness, miss| fitness - miss * miss)
}

/// Noisy, and far from ordinary units.
fn kelvin(net: &mut Network, trial: Trial) -> f64 {
    let reading = 280.0 + (trial.episode_seed().0 % 40) as f64;
    -(f64::from(net.activate(&[reading as f32])[0]) - (reading - 273.0)).abs()
}

fn main() -> Result<(), Error> {
    Neat::new(2, 1).seed(1).target(3.9).save_to("default").run(xor)?;
    Neat::new(2, 1).seed(1).target(3.9).preset(Preset::Classic).save_to("classic").run(xor)?;
    let neat = Neat::new(1, 1).seed(1).output_range(0.0, f64::INFINITY).max_evaluations(1500);
    neat.save_to("noisy").run_seeded(kelvin)?;
    for folder in ["default", "classic", "noisy"].map(RunFolder::new) {
        Report::of_folder(&folder)?.save(folder.report())?;
    }
    Ok(())
}
