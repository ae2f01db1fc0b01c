//! Measures the default search, with no settings but a budget.
//!
//!     cargo run --release -p neatwork-benches --bin search TABLE [RUNS [FIRST_SEED [TASK...]]]
//!
//! | Table | What it shows |
//! |---|---|
//! | `control` | The champion's mean on fresh episodes of the noisy control tasks |
//! | `control-units` | The same, with inputs standardised by hand and in random units |
//! | `classic` | Evaluations to solve XOR and the poles |
//! | `classic-units` | The same in random units |
//! | `units` | Evaluations to solve the suite, as given and in random units |
//! | `watching` | What recording the inputs costs a closure |

use std::{error::Error, ops::Range};

use cpu_time::ThreadTime;
use neatwork::{
    TaskName::{self, *},
    arena::{Rules, trials},
    experiment::statistics::mean,
    prelude::*,
};
use neatwork_benches::{InUnits, InputUnits, Moments, arena, suite, with_margin};

const CONTROL: [(TaskName, u64); 7] = [
    (CartPole, 150),
    (Acrobot, 300),
    (MountainCar, 400),
    (Pendulum, 2000),
    (Pendulum, 5000),
    (SwingUp, 100_000),
    (SwingUpHard, 200_000),
];
const FRESH_EPISODES: usize = 2000;
const BUDGET: u64 = 100_000;

struct Options {
    seeds: Range<u64>,
    tasks: Vec<String>,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.tasks.is_empty() || self.tasks.iter().any(|word| name.contains(word))
    }

    fn each<T>(
        &self,
        run: impl Fn(u64) -> Result<T, neatwork::Error>,
    ) -> Result<Vec<T>, neatwork::Error> {
        self.seeds.clone().map(run).collect()
    }
}

fn run(arena: &dyn Arena, seed: u64, budget: u64) -> Result<Outcome, neatwork::Error> {
    Neat::fitting(arena).seed(seed).threads(1).max_evaluations(budget).run_in(arena)
}

fn quartiles(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarter| values[quarter * values.len() / 4]);
    format!("{median:.0} ({low:.0} to {high:.0})")
}

fn control(options: &Options, varies_units: bool) -> Result<(), Box<dyn Error>> {
    let columns: &[_] =
        if varies_units { &["Standardised", "Random units"] } else { &["Median (quartiles)"] };
    println!(
        "| Task | Episodes | {} |\n|---|---|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
    for (task, budget) in CONTROL.into_iter().filter(|(task, _)| options.wants(&task.to_string())) {
        let arena = arena(task);
        let moments = Moments::in_arena(&*arena);
        let worth = |arena: &dyn Arena, seed: u64| {
            let (champion, fresh) = (run(arena, seed, budget)?.champion, Seed(!seed));
            Ok(trials(arena, &champion, FRESH_EPISODES, fresh, Rules::default()).fitness)
        };
        let cells = if varies_units {
            vec![
                options.each(|seed| worth(&InUnits(&*arena, moments.standardised()), seed))?,
                options
                    .each(|seed| worth(&InUnits(&*arena, moments.scrambled(Seed(seed))), seed))?,
            ]
        } else {
            vec![options.each(|seed| worth(&*arena, seed))?]
        };
        println!(
            "| {task} | {budget} | {} |",
            Vec::from_iter(cells.into_iter().map(quartiles)).join(" | ")
        );
    }
    Ok(())
}

/// The evaluations of each run that solved.
fn solved(outcomes: &[Outcome]) -> Vec<f64> {
    outcomes.iter().filter(|one| one.solved).map(|one| one.evaluations as f64).collect()
}

fn cells(spent: &[f64]) -> String {
    format!("{} | {}", spent.len(), with_margin(spent, 0))
}

fn classic(options: &Options, varies_units: bool) -> Result<(), Box<dyn Error>> {
    println!("| Task | Solved | Mean evaluations |\n|---|---|---|");
    let tasks = [Xor, DoublePole, DoublePoleHidden];
    for task in tasks.into_iter().filter(|task| options.wants(&task.to_string())) {
        let arena = arena(task);
        let moments = Moments::in_arena(&*arena);
        let spent = solved(&options.each(|seed| {
            let scrambled = InUnits(&*arena, moments.scrambled(Seed(seed)));
            run(if varies_units { &scrambled } else { &*arena }, seed, BUDGET)
        })?);
        println!("| {task} | {} |", cells(&spent));
    }
    Ok(())
}

fn units(options: &Options) -> Result<(), Box<dyn Error>> {
    println!(
        "| Task | As given: solved | mean evaluations | Random units: solved | mean evaluations |"
    );
    println!("|---|---|---|---|---|");
    let mut logs = Vec::new();
    for mut problem in suite().into_iter().filter(|problem| options.wants(problem.name)) {
        problem.budget = BUDGET;
        let run = |seed: u64, units: InputUnits| {
            problem.neat(problem.settings(Preset::Default, seed)).run_local(|net, trial| {
                units.play(net, |net| problem.play(net, problem.seed_of(trial)))
            })
        };
        let moments = Moments::of(problem.spec, |net, seed| problem.play(net, seed));
        let given = options.each(|seed| run(seed, InputUnits::default()))?;
        let scrambled = options.each(|seed| run(seed, moments.scrambled(Seed(seed))))?;
        let (given, scrambled) = (solved(&given), solved(&scrambled));
        println!("| {} | {} | {} |", problem.name, cells(&given), cells(&scrambled));
        let ratio = mean(&scrambled).zip(mean(&given)).map(|(scrambled, given)| scrambled / given);
        logs.push(ratio.map_or(f64::NAN, libm::log));
    }
    let ratio = libm::exp(logs.iter().sum::<f64>() / logs.len() as f64);
    println!("\nRandom units take {ratio:.2} times the evaluations (geometric mean).");
    Ok(())
}

/// The worst case is a closure that does nothing but run a small network.
fn watching(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut rng = Seed(0).rng();
    let rows = Vec::from_iter((0..1000).map(|_| [(); 4].map(|()| rng.within(1.0))));
    let closure = |net: &mut Network| rows.iter().map(|row| net.activate(row)[0]).sum::<f32>();
    let seconds = |net: &mut Network| {
        let start = ThreadTime::now();
        (0..20).for_each(|_| _ = std::hint::black_box(closure(net)));
        start.elapsed().as_secs_f64()
    };
    println!("| Evaluations | Watched | Their cost | The run's cost |\n|---|---|---|---|");
    for budget in [150, 1000, 10_000] {
        let mut watched = 0.0;
        let neat = Neat::new(4, 1).seed(options.seeds.start).max_evaluations(budget);
        let outcome = neat.run_local(|net, trial| {
            watched += f64::from(trial.is_watched);
            closure(net)
        })?;
        let mut networks = [outcome.champion.clone(), outcome.champion];
        networks[1].watch();
        let mut least = [f64::INFINITY; 2];
        for turn in (0..2).cycle().take(200) {
            least[turn] = least[turn].min(seconds(&mut networks[turn]));
        }
        let extra = 100.0 * (least[1] / least[0] - 1.0);
        println!(
            "| {budget} | {watched} | {extra:.0}% | {:.1}% |",
            extra * watched / budget as f64
        );
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (runs, first_seed) = (argument(2, 21)?, argument(3, 1)?);
    let tasks = std::env::args().skip(4).collect();
    let options = Options { seeds: first_seed..first_seed + runs.max(1), tasks };
    match std::env::args().nth(1).as_deref() {
        Some("control") => control(&options, false),
        Some("control-units") => control(&options, true),
        Some("classic") => classic(&options, false),
        Some("classic-units") => classic(&options, true),
        Some("units") => units(&options),
        Some("watching") => watching(&options),
        _ => Err("name a table: control, control-units, classic, classic-units, units or watching"
            .into()),
    }
}
