//! Togelius and Lucas's study, with their method: specialists, general drivers and evolved sensors.
//!
//!     cargo run --release -p neatwork-benches --bin racing [RUNS]

use neatwork::{
    Error, TaskName,
    evolve::Workers,
    experiment::statistics::mean,
    prelude::*,
    tasks::{Race, Rules, Track, trials},
};

const SPECIALIST_GENERATIONS: u64 = 150;
const GENERAL_GENERATIONS: u64 = 300;
const REFINING_GENERATIONS: u64 = 100;
const SIX: [usize; 6] = [1, 2, 3, 4, 5, 6];

#[derive(Clone, Copy, PartialEq)]
enum Sensors {
    Fixed,
    Evolved,
}

fn neat(tracks: &[usize], sensors: Sensors, generations: u64, seed: u64) -> Neat<'static> {
    let tracks = tracks.iter().map(usize::to_string).collect();
    let neat = Neat::task(TaskName::Race)
        .preset(Preset::Classic)
        .seed(seed)
        .max_generations(generations)
        .threads(1);
    neat.configure(move |settings| {
        (settings.task.tracks, settings.genome.evolve_body) = (tracks, sensors == Sensors::Evolved)
    })
}

/// The mean laps over 50 fresh trials.
fn laps(driver: &Outcome, number: usize) -> Result<f64, Error> {
    let arena = Race::new(Track::built_in(number).into_iter().collect())?.arena();
    Ok(trials(&arena, &driver.champion, 50, Seed(0), Rules::default()).fitness)
}

/// Every row of the study for one seed: its name, and the laps on each track.
fn study(seed: u64) -> Result<Vec<(String, Vec<f64>)>, Error> {
    let everywhere = |driver: &Outcome| {
        (1..=8).map(|number| laps(driver, number)).collect::<Result<Vec<_>, _>>()
    };
    let mut rows = Vec::new();
    for number in 1..=8 {
        rows.push((
            format!("Specialist of track {number}"),
            everywhere(&neat(&[number], Sensors::Fixed, SPECIALIST_GENERATIONS, seed).solve()?)?,
        ));
    }
    let incremental = |sensors| {
        neat(&SIX, sensors, GENERAL_GENERATIONS, seed)
            .configure(|settings| settings.goal.next_stage_at = Some(1.5))
    };
    let general = incremental(Sensors::Fixed).solve()?;
    let from_general = |tracks: &[usize], sensors| {
        neat(tracks, sensors, REFINING_GENERATIONS, seed)
            .start_from([general.genome.clone()])
            .solve()
    };
    rows.push(("General: a track at a time".into(), everywhere(&general)?));
    for (name, driver) in [
        (
            "General: all six from scratch",
            neat(&SIX, Sensors::Fixed, GENERAL_GENERATIONS, seed).solve()?,
        ),
        ("General: sensors evolved from the start", incremental(Sensors::Evolved).solve()?),
        ("General, continued: sensors fixed", from_general(&SIX, Sensors::Fixed)?),
        ("General, continued: sensors released", from_general(&SIX, Sensors::Evolved)?),
    ] {
        rows.push((name.into(), everywhere(&driver)?));
    }
    let at_home = (1..=8).map(|number| laps(&from_general(&[number], Sensors::Evolved)?, number));
    rows.push((
        "Specialists grown from the general, each at home".into(),
        at_home.collect::<Result<_, _>>()?,
    ));
    Ok(rows)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs = std::env::args().nth(1).map_or(Ok(4), |text| text.parse())?;
    let mut studies: Vec<_> = (0..runs).map(|_| Ok(Vec::new())).collect();
    Workers::all()
        .for_each(studies.iter_mut().enumerate(), |(run, rows)| *rows = study(run as u64 + 1));
    let studies = studies.into_iter().collect::<Result<Vec<_>, _>>()?;

    println!("| Driver | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |\n|---|---|---|---|---|---|---|---|---|");
    for (row, (name, _)) in studies.first().into_iter().flatten().enumerate() {
        let cell = |track: usize| {
            let laps: Vec<f64> = studies.iter().map(|rows| rows[row].1[track]).collect();
            let mean = mean(&laps).unwrap_or_default();
            let variance = laps.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>()
                / (laps.len() - 1).max(1) as f64;
            format!("{mean:.2} ± {:.2}", variance.sqrt())
        };
        println!("| {name} | {} |", (0..8).map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}
