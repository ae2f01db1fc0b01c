//! Togelius and Lucas's study, with their method: specialists, general drivers and evolved sensors.
//!
//!     cargo run --release -p neatwork-benches --bin racing [RUNS [GRIP]]
//!
//! Specialists have 50 generations, general drivers 100, and those that continue 40 more. A cell is
//! the mean and deviation of the laps over the runs, each of 50 trials.

use neatwork::{
    Error, TaskName, TaskSettings,
    evolve::Workers,
    experiment::statistics::{mean, mean_interval},
    prelude::*,
    tasks::{Rules, trials},
};

const SPECIALIST_GENERATIONS: u64 = 50;
const GENERAL_GENERATIONS: u64 = 100;
const REFINING_GENERATIONS: u64 = 40;
const SIX: [usize; 6] = [1, 2, 3, 4, 5, 6];

#[derive(Clone, Copy, PartialEq)]
enum Sensors {
    Fixed,
    Evolved,
}

/// A driver's mean laps on each track, over 50 fresh trials.
type Laps = [f64; 8];

/// Every driver of one seed.
struct Study {
    specialists: [Laps; 8],
    incremental: Laps,
    from_scratch: Laps,
    early_sensors: Laps,
    continued: Laps,
    released: Laps,
    /// On each track, a specialist that was grown there from the incremental driver.
    grown: Laps,
}

/// A name, and how to read it from a run.
type Column<T> = (&'static str, fn(&Study) -> T);

const DRIVERS: [Column<Laps>; 6] = [
    ("General: a track at a time", |run| run.incremental),
    ("General: all six from scratch", |run| run.from_scratch),
    ("General: sensors evolved from the start", |run| run.early_sensors),
    ("General, continued: sensors fixed", |run| run.continued),
    ("General, continued: sensors released", |run| run.released),
    ("Specialists grown from the general, each at home", |run| run.grown),
];

/// Differences on the first six tracks, which are positive where the paper's findings hold.
const FINDINGS: [Column<f64>; 7] = [
    ("Specialists at home, less elsewhere", |run| six(run.at_home()) - run.elsewhere()),
    ("A track at a time, less all six from scratch", |run| {
        six(run.incremental) - six(run.from_scratch)
    }),
    ("Fixed sensors, less sensors evolved from the start", |run| {
        six(run.incremental) - six(run.early_sensors)
    }),
    ("Sensors released, less their starting driver", |run| {
        six(run.released) - six(run.incremental)
    }),
    ("Sensors released, less sensors kept fixed", |run| six(run.released) - six(run.continued)),
    ("Grown specialists, less their starting driver", |run| six(run.grown) - six(run.incremental)),
    ("Grown specialists, less those from scratch", |run| six(run.grown) - six(run.at_home())),
];

fn six(laps: Laps) -> f64 {
    laps[..6].iter().sum::<f64>() / 6.0
}

fn each_track<T: Copy + Default>(of: impl Fn(usize) -> Result<T, Error>) -> Result<[T; 8], Error> {
    let mut values = [T::default(); 8];
    for (value, number) in values.iter_mut().zip(1..) {
        *value = of(number)?;
    }
    Ok(values)
}

impl Study {
    fn run(seed: u64, grip: f64) -> Result<Self, Error> {
        let task = |tracks: &[usize]| TaskSettings {
            name: Some(TaskName::Race),
            tracks: tracks.iter().map(usize::to_string).collect(),
            grip,
            ..TaskSettings::default()
        };
        let neat = |tracks: &[usize], sensors, generations| {
            let mut settings = neatwork::Settings::new(Preset::Classic, Some(TaskName::Race));
            (settings.task, settings.genome.evolve_body) =
                (task(tracks), sensors == Sensors::Evolved);
            Neat::from_settings(settings).seed(seed).max_generations(generations).threads(1)
        };
        let laps = |driver: &Outcome, number| {
            let arena = task(&[number]).arena()?;
            Ok(trials(&*arena, &driver.champion, 50, Seed(0), Rules::default()).fitness)
        };
        let everywhere = |driver: &Outcome| each_track(|number| laps(driver, number));
        let incremental = |sensors| {
            neat(&SIX, sensors, GENERAL_GENERATIONS)
                .configure(|settings| settings.goal.next_stage_at = Some(1.5))
                .solve()
        };
        let general = incremental(Sensors::Fixed)?;
        let from_general = |tracks: &[usize], sensors| {
            neat(tracks, sensors, REFINING_GENERATIONS).start_from([general.genome.clone()]).solve()
        };
        Ok(Self {
            specialists: each_track(|number| {
                everywhere(&neat(&[number], Sensors::Fixed, SPECIALIST_GENERATIONS).solve()?)
            })?,
            incremental: everywhere(&general)?,
            from_scratch: everywhere(&neat(&SIX, Sensors::Fixed, GENERAL_GENERATIONS).solve()?)?,
            early_sensors: everywhere(&incremental(Sensors::Evolved)?)?,
            continued: everywhere(&from_general(&SIX, Sensors::Fixed)?)?,
            released: everywhere(&from_general(&SIX, Sensors::Evolved)?)?,
            grown: each_track(|number| laps(&from_general(&[number], Sensors::Evolved)?, number))?,
        })
    }

    fn at_home(&self) -> Laps {
        std::array::from_fn(|track| self.specialists[track][track])
    }

    /// The mean laps of the first six specialists on each other's tracks.
    fn elsewhere(&self) -> f64 {
        (self.specialists[..6].iter().copied().map(six).sum::<f64>() - six(self.at_home())) / 5.0
    }
}

fn print_row(name: &str, runs: &[Study], laps: impl Fn(&Study) -> Laps) {
    let cell = |track: usize| {
        let laps = Vec::from_iter(runs.iter().map(|run| laps(run)[track]));
        let mean = mean(&laps).unwrap_or_default();
        let squares: f64 = laps.iter().map(|x| (x - mean) * (x - mean)).sum();
        format!("{mean:.2} ± {:.2}", (squares / (laps.len().max(2) - 1) as f64).sqrt())
    };
    println!("| {name} | {} |", Vec::from_iter((0..8).map(cell)).join(" | "));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs = std::env::args().nth(1).map_or(Ok(10), |text| text.parse())?;
    let grip =
        std::env::args().nth(2).map_or(Ok(TaskSettings::default().grip), |text| text.parse())?;
    let mut studies = Vec::from_iter((0..runs).map(|_| None));
    Workers::all().for_each(studies.iter_mut().enumerate(), |(run, study)| {
        *study = Some(Study::run(run as u64 + 1, grip))
    });
    let runs = studies.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;

    println!("| Driver | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |\n|---|---|---|---|---|---|---|---|---|");
    for home in 0..8 {
        print_row(&format!("Specialist of track {}", home + 1), &runs, |run| run.specialists[home]);
    }
    DRIVERS.iter().for_each(|(name, laps)| print_row(name, &runs, laps));

    println!("\n| Difference | Laps (95%) |\n|---|---|");
    for (name, difference) in FINDINGS {
        let differences = Vec::from_iter(runs.iter().map(difference));
        if let Some((mean, [low, high])) = mean(&differences).zip(mean_interval(&differences)) {
            println!("| {name} | {mean:.3} ({low:.3} to {high:.3}) |");
        }
    }
    Ok(())
}
