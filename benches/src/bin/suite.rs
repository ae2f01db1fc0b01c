//! Runs both presets on the suite, and prints a row for each task.
//!
//!     cargo run --release -p neatwork-benches --bin suite [RUNS [FIRST_SEED [TASK...]]]

use neatwork::{experiment::Experiment, figures::count, prelude::*};

const BUDGET: u64 = 100_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (runs, first_seed) = (argument(1, 20)?, argument(2, 1)?);
    let arm = |preset| {
        let mut settings = Settings::new(preset, None);
        settings.goal.max_evaluations = Some(BUDGET);
        settings
    };
    println!(
        "| Task | Default: solved | mean evaluations | Classic: solved | mean evaluations |\n|---|---|---|---|---|"
    );
    let wanted: Vec<String> = std::env::args().skip(3).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| name.contains(word));
    for (name, problem) in neatwork_benches::suite().into_iter().filter(|(name, _)| is_wanted(name))
    {
        let experiment = Experiment::new(runs).first_seed(first_seed);
        let experiment =
            experiment.arm("default", arm(Preset::Default)).arm("classic", arm(Preset::Classic));
        let cells = experiment
            .run(|settings| problem.run(settings, &Default::default()))?
            .summaries()
            .into_iter()
            .map(|summary| {
                format!(
                    "{} | {}",
                    summary.solved,
                    summary.mean_evaluations.map_or("-".into(), |mean| count(mean.round() as u64))
                )
            });
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}
