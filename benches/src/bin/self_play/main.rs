//! What self-play learns, judged by scripts and best replies that it never meets.
//!
//!     cargo run --release -p neatwork-benches --bin self_play [GAME]... [games=N] [runs=N] [seed=N] [classic]

mod games;
mod held_out;
mod pong;

use games::{Luck, ROCK_PAPER_SCISSORS, WEIGHTED, WITH_WELL};
use neatwork::{experiment::statistics::median, prelude::*};
use neatwork_benches::in_parallel;

type Error = Box<dyn std::error::Error + Send + Sync>;
/// Each figure of an outcome, by name.
type Figures = Vec<(&'static str, f64)>;

struct Contest {
    name: &'static str,
    /// The inputs and outputs of each side, or of both.
    shapes: &'static [[usize; 2]],
    game: fn(&mut Network, &mut Network, Seed) -> f64,
    judge: fn(&mut Outcome) -> Figures,
}

fn contests() -> Vec<Contest> {
    let contest = |name, shapes, game, judge| Contest { name, shapes, game, judge };
    let unbeaten =
        |run: &mut Outcome| vec![("unbeaten by minimax", games::unbeaten(&mut run.champion))];
    macro_rules! exploited {
        ($matrix:expr) => {
            |run| vec![("lost to the best reply", $matrix.exploitability(&mut run.champion))]
        };
    }
    vec![
        contest("pong", &[[6, 1]], pong::game, |run| {
            vec![
                ("won against the tracker", pong::share_won(&mut run.champion, pong::tracker)),
                ("won against the predictor", pong::share_won(&mut run.champion, pong::predictor)),
            ]
        }),
        contest(
            "tic-tac-toe",
            &[[9, 1]],
            |a, b, seed| games::tic_tac_toe(a, b, seed, Luck::Opening),
            unbeaten,
        ),
        contest(
            "tic-tac-toe-slips",
            &[[9, 1]],
            |a, b, seed| games::tic_tac_toe(a, b, seed, Luck::Slips),
            unbeaten,
        ),
        contest(
            "tic-tac-toe-handicap",
            &[[9, 1]],
            |a, b, seed| games::tic_tac_toe(a, b, seed, Luck::Handicap),
            unbeaten,
        ),
        contest(
            "rps",
            &[[1, 3]],
            |a, b, _| ROCK_PAPER_SCISSORS.expected(a, b),
            exploited!(ROCK_PAPER_SCISSORS),
        ),
        contest("rps-weighted", &[[1, 3]], |a, b, _| WEIGHTED.expected(a, b), exploited!(WEIGHTED)),
        contest("rps-well", &[[1, 4]], |a, b, _| WITH_WELL.expected(a, b), exploited!(WITH_WELL)),
        contest(
            "rps-sampled",
            &[[1, 3]],
            |a, b, seed| ROCK_PAPER_SCISSORS.sampled(a, b, seed),
            exploited!(ROCK_PAPER_SCISSORS),
        ),
        contest(
            "rps-weighted-sampled",
            &[[1, 3]],
            |a, b, seed| WEIGHTED.sampled(a, b, seed),
            exploited!(WEIGHTED),
        ),
        contest("darts", &[[1, 1]], games::darts, |run| {
            vec![("mean miss", games::mean_miss(&mut run.champion))]
        }),
        contest("poker", &[[3, 4]], games::poker, |run| {
            vec![("lost to the best reply", games::poker_exploitability(&mut run.champion))]
        }),
        contest("four-in-a-row", &[[held_out::CELLS, 1]], held_out::four_in_a_row, |run| {
            vec![("against random moves", held_out::against_chance(&mut run.champion))]
        }),
        contest("pursuit", &[[2, 2], [4, 2]], held_out::pursuit, |run| {
            let prey = run.self_play.as_mut().and_then(|all| all.second_champion.as_mut());
            let leads = prey.map(|prey| held_out::leads_over_scripts(&mut run.champion, prey));
            ["hunter's lead over a script", "prey's lead"]
                .into_iter()
                .zip(leads.into_iter().flatten())
                .collect()
        }),
    ]
}

fn main() -> Result<(), Error> {
    let mut words = Vec::from_iter(std::env::args().skip(1));
    let mut number = |key: &str, usual: u64| {
        let given = words.extract_if(.., |word| word.starts_with(key)).last();
        given.map_or(Ok(usual), |word| word[key.len()..].parse())
    };
    let (games, runs, first) =
        (number("games=", 100_000)?, number("runs=", 10)?, number("seed=", 1)?);
    let preset = words
        .extract_if(.., |word| word == "classic")
        .last()
        .map_or(Preset::Default, |_| Preset::Classic);
    let names = Vec::from_iter(contests().iter().map(|contest| contest.name));
    if let Some(word) = words.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("no game {word}; the games are {}", names.join(", ")).into());
    }
    let (seeds, threads) =
        (Vec::from_iter(first..first + runs), std::thread::available_parallelism()?.get());
    for Contest { name, shapes, game, judge } in contests() {
        if !words.is_empty() && !words.iter().any(|word| word == name) {
            continue;
        }
        let all = in_parallel(
            &seeds,
            threads,
            || (),
            |(), &seed| {
                let neat =
                    Neat::new(shapes[0][0], shapes[0][1]).preset(preset).seed(seed).threads(1);
                let neat = neat.configure(|settings| {
                    settings.self_play.second_player = shapes.get(1).copied()
                });
                neat.max_evaluations(games).self_play(game).map(|mut outcome| judge(&mut outcome))
            },
        )?;
        for (at, (figure, _)) in all.first().into_iter().flatten().enumerate() {
            let mut values = Vec::from_iter(all.iter().map(|figures| figures[at].1));
            values.sort_by(f64::total_cmp);
            let each = Vec::from_iter(values.iter().map(|value| format!("{value:.3}"))).join(" ");
            println!(
                "{name}, {figure}: median {:.3} of {each}",
                median(&values).unwrap_or(f64::NAN)
            );
        }
    }
    Ok(())
}
