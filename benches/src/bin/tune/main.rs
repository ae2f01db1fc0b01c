//! Ablates, compares and tunes the default search's parameters, on the pool alone.
//!
//!     cargo run --release -p neatwork-benches --bin tune -- ablate 20 1 all
//!
//! Over 8 seeds, differences under about 0.01 may be luck. Some mechanisms are there for creatures,
//! and show only under `tune compare` on the runner: adapting the covariance, growing batches, and
//! measuring how far luck is shared. The last helps on `runner-2k`, and hurts on `walker-4k`.
//!
//! Discounting survival makes no difference on any tuning task. It is kept for environments that
//! pay for each step, such as Gymnasium's Hopper, where without it most runs learn only to stand.

mod descent;
mod variant;

use neatwork::evolve::es::Parameters;
use neatwork_benches::{Group, in_parallel, named, pool};

type Error = Box<dyn std::error::Error + Send + Sync>;

const USAGE: &str = "\
tune ablate RUNS FIRST_SEED TASKS                           Each group's regret without each mechanism
tune compare RUNS FIRST_SEED TASKS CHANGES...               Each task's regret with each set of changes
tune descend RUNS FIRST_SEED TASKS CHANGES 'NAME:FACTOR...' Tunes those parameters, from there

TASKS is `all`, or groups and tasks with commas between. One with a - before it is left out.
CHANGES is such as 'stall=0 mirrored=false', or empty.";

/// Each mechanism, and the parameters that take it out.
const ABLATIONS: [(&str, &str); 19] = [
    ("Nothing", ""),
    ("Mirrored pairs at right angles", "mirrored=false"),
    ("Adapting the covariance", "shape_rate=0 noisy_shape_rate=0"),
    ("A larger step on plateaus", "plateau_growth=1"),
    ("Steps that depend on the size", "size_power=0 noisy_size_power=0"),
    ("Whitening", "eigenvalue_floor=1e6"),
    ("Leaving mild correlations alone", "collinearity=1e9"),
    ("Following the units", "following=false"),
    ("Slower adaptation under noise", "noisy_mean_rate=1 noisy_step_rate=1 noisy_shape_rate=3"),
    ("Removing an episode's luck", "removes_luck=false"),
    ("Measuring how far it is shared", "luck_memory=1e18"),
    ("Discounting survival", "survival_discount=0"),
    ("Growing batches", "batch_growth=1e18"),
    ("Weight decay", "weight_decay=0"),
    ("The race", "race=1e18"),
    ("Ending stalled starts", "stall=0"),
    ("Growing patience under noise", "patience=0"),
    ("Growing the best start", "restart_cost=0 noisy_restart_cost=0"),
    ("Growth at the outset", "first_weights=0 restart_growths=0"),
];

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn run(arguments: &[String]) -> Result<(), Error> {
    let [command, runs, first_seed, tasks, rest @ ..] = arguments else { return Err(USAGE.into()) };
    let (runs, first_seed): (u32, u32) = (runs.parse()?, first_seed.parse()?);
    let (seeds, problems) = (
        first_seed.into()..u64::from(first_seed) + u64::from(runs),
        named(pool(), &Vec::from_iter(tasks.split(',')))?,
    );
    if seeds.is_empty() || problems.is_empty() {
        return Err(USAGE.into());
    }
    let threads = std::thread::available_parallelism()?.get();
    let with = |changes: &str| variant::changed(&Parameters::default(), changes);
    let regrets = |changes: &str| {
        let parameters = with(changes)?;
        let jobs =
            problems.iter().flat_map(|problem| seeds.clone().map(move |seed| (problem, seed)));
        let run = |(): &mut (), &(problem, seed): &_| variant::regret(problem, &parameters, seed);
        let regrets = in_parallel(&Vec::from_iter(jobs), threads, || (), run)?;
        Ok::<_, Error>(Vec::from_iter(regrets.chunks(runs as usize).map(mean)))
    };
    match (command.as_str(), rest) {
        ("ablate", []) => {
            let mut groups = Vec::from_iter(problems.iter().map(|problem| problem.group));
            groups.sort();
            groups.dedup();
            let names = Vec::from_iter(groups.iter().map(|group| group.name()));
            println!("| Without | {} |\n|---|{}", names.join(" | "), "---|".repeat(names.len()));
            for (name, changes) in ABLATIONS {
                let regrets = regrets(changes)?;
                let cell = |group: &Group| {
                    let own = problems.iter().zip(&regrets).filter(|(one, _)| one.group == *group);
                    format!(" {:.3} |", mean(&Vec::from_iter(own.map(|(_, &regret)| regret))))
                };
                println!("| {name} |{}", String::from_iter(groups.iter().map(cell)));
            }
        }
        ("compare", [_, ..]) => {
            let columns: Vec<_> =
                rest.iter().map(|changes| regrets(changes)).collect::<Result<_, _>>()?;
            for (index, problem) in problems.iter().enumerate() {
                let cells = columns.iter().map(|column| format!(" {:.3}", column[index]));
                println!("{:24}{}", problem.name, String::from_iter(cells));
            }
            columns
                .iter()
                .zip(rest)
                .for_each(|(column, changes)| println!("{:.4} {changes}", mean(column)));
        }
        ("descend", [changes, keys]) => {
            descent::descend(&problems, &with(changes)?, keys, seeds, threads)?
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    let result = run(&Vec::from_iter(std::env::args().skip(1)));
    result
        .map_err(|error| eprintln!("{error}"))
        .map_or(std::process::ExitCode::FAILURE, |()| std::process::ExitCode::SUCCESS)
}
