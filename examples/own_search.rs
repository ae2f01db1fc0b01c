//! A search with no network in it. Its own genome, strategy and evaluator are in `own_search/tour.rs`,
//! and it gets a run folder, resuming, a report and experiments as `Neat` does.

#[path = "own_search/tour.rs"]
mod tour;

use std::{env, fs, process};

use neatwork::{Error, evolve::Objective, experiment::Experiment, prelude::*};
use neatwork_report::Report;
use tour::{Comma, Map};

fn settings(evaluations: u64) -> Settings {
    let mut settings = Settings::default();
    settings.run.seed = Some(Seed(1));
    settings.goal.objective = Objective::Minimize;
    settings.goal.max_evaluations = Some(evaluations);
    settings
}

/// The run in `folder`, new or as it was last saved. `()` says that its genomes make no network.
fn open(folder: &std::path::Path) -> Result<Run<Comma, ()>, Error> {
    let mut run = Run::new(Comma::default(), settings(8000))?.resume_or_save_to(folder)?;
    run.checkpoint_every(50)?;
    Ok(run)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A copy of this program that is given a folder dies in the middle of its run.
    if let Some(folder) = env::args_os().nth(1) {
        let mut run = open(folder.as_ref())?;
        run.observe(|record: &Record| {
            if record.generation == 123 {
                process::exit(9);
            }
        });
        run.run(&mut Map::default())?;
        return Ok(());
    }

    let root = env::temp_dir().join(format!("neatwork-own-search-{}", process::id()));
    let [whole, broken] = ["whole", "broken"].map(|name| root.join(name));
    assert!(!process::Command::new(env::current_exe()?).arg(&broken).status()?.success());
    let mut run = open(&broken)?;
    println!("resumed after {} generations", run.search().generations());
    println!("the shortest tour is {:.3} long", run.run(&mut Map::default())?.fitness);

    open(&whole)?.run(&mut Map::default())?;
    for file in ["checkpoint", "history.csv", "champion.json"] {
        assert_eq!(fs::read(whole.join(file))?, fs::read(broken.join(file))?);
    }
    Report::of(&mut run)?.save(broken.join("report.html"))?;
    println!("the report is {}\n", broken.join("report.html").display());

    let experiment = Experiment::new(20).arm("short", settings(1000)).arm("long", settings(8000));
    let run = |settings| Run::<_, ()>::new(Comma::default(), settings)?.run(&mut Map::default());
    println!("{}", experiment.run(run)?);
    Ok(())
}
