//! Under noise every call is counted, and the champion is neither lost nor lucky. Each claim is
//! held against the true mean.

mod collections;
mod counts;
mod games;
mod misleading;
mod pruning;

use games::*;
use neatwork::{TaskName, prelude::*, tasks::Rules};

/// The default search with its own generations and with set ones, and classic NEAT.
const SEARCHES: [(Preset, Option<usize>); 3] =
    [(Preset::Default, None), (Preset::Default, Some(50)), (Preset::Classic, Some(50))];

fn search<'a>(game: Game, (preset, size): (Preset, Option<usize>), seed: u64) -> Neat<'a> {
    game.neat(preset, seed).configure(move |settings| settings.run.population = size)
}

fn cases() -> impl Iterator<Item = (Game, (Preset, Option<usize>))> {
    GAMES.into_iter().flat_map(|game| SEARCHES.map(|search| (game, search)))
}

#[test]
fn an_own_loop_does_not_lose_its_champion() {
    for (game, kind) in cases() {
        let (mut kept, mut total) = (0, 0.0);
        for seed in 0..40 {
            let mut run = search(game, kind, seed).start().unwrap();
            let (mut held, mut worth, mut best) = (None, 0.0, 0.0f64);
            while run.search().evaluations() < 2500 {
                let size = round(&mut run, |net, seed| game.play(net, seed));
                assert!(kind.1.is_none_or(|population| population == size));
                if run.champion() != held {
                    held = run.champion();
                    worth = game.truth(held.as_ref().unwrap(), seed).0;
                    best = best.max(worth);
                }
            }
            kept += u32::from(worth >= 0.7 * best);
            total += worth;
        }
        println!("{game:?} {kind:?}: kept in {kept} of 40, worth {:.1}", total / 40.0);
        assert!(kept >= 39, "{game:?} {kind:?}: {kept}");
    }
}

#[test]
fn an_own_loop_stops_at_a_target_as_run_does() {
    for (game, kind) in cases() {
        let (target, mut solved) = (0.4 * game.cap(), Vec::new());
        for seed in 0..10 {
            let neat = || search(game, kind, seed).target(target).max_evaluations(40_000);
            let outcome = own_loop(neat(), |net, seed| game.play(net, seed));
            assert_eq!(
                neat().run_seeded(|net, trial| game.play(net, trial.shared_seed)).unwrap(),
                outcome
            );
            if outcome.solved {
                let (truth, error) = game.truth(&outcome.champion, seed);
                assert!(
                    outcome.fitness >= target && truth + 2.0 * error >= target,
                    "{game:?} {kind:?}"
                );
                solved.push(outcome.evaluations);
            }
        }
        println!("{game:?} {kind:?}: solved after {solved:?}");
        assert!(solved.len() >= 9, "{game:?} {kind:?}");
    }
}

#[test]
fn an_own_loop_solves_the_hidden_pole() {
    let (arena, neat) =
        (neatwork::tasks::HiddenPole::new(), || Neat::task(TaskName::DoublePoleHidden).seed(1));
    let mut run = neat().start().unwrap();
    while run.stop_reason().is_none() {
        let mut generation = run.ask();
        let score = |net: &mut Network| arena.score(net, Seed(0), Rules::default());
        let results: Vec<_> = generation.networks.iter_mut().map(score).collect();
        run.tell(&generation, results).unwrap();
    }
    let outcome = run.outcome().unwrap();
    assert!(outcome.solved && outcome.test_episodes > 0 && outcome.confirmations == 0);
    assert_eq!(outcome, neat().solve().unwrap());
}

/// Win or lose, with a chance of at most 0.9.
fn wager(net: &mut Network, seed: Seed) -> f64 {
    let skill = f64::from(net.activate(&[1.0, 0.0, 0.0])[0] * 1.5).min(1.0);
    f64::from(seed.rng().unit() < 0.9 * skill)
}

#[test]
fn a_target_above_every_true_mean_is_rarely_reached() {
    for kind in SEARCHES {
        let neat = |seed| search(Game::Bird, kind, seed).target(1.0).max_evaluations(5000);
        let shared = (0..100).filter(|&seed| own_loop(neat(seed), wager).solved).count();
        let own = |&seed: &u64| {
            neat(seed).run_seeded(|net, trial| wager(net, trial.seed)).unwrap().solved
        };
        let own = (0..100).filter(own).count();
        println!("{kind:?}: {shared} and {own} of 100");
        assert!(shared <= 5 && own <= 5, "{kind:?}");
    }
}

#[test]
fn the_reported_fitness_is_fair_and_its_error_is_honest() {
    for (game, kind) in cases() {
        let (mut bias, mut squares, mut covered) = (0.0, 0.0, 0);
        for seed in 0..40 {
            let neat = search(game, kind, seed).max_evaluations(1500);
            let outcome =
                neat.run_seeded(|net, trial| game.play(net, trial.episode_seed())).unwrap();
            let (truth, error) = game.truth(&outcome.champion, seed);
            let miss = outcome.fitness - truth;
            assert!(outcome.samples >= 30, "{game:?} {kind:?}: {}", outcome.samples);
            (bias, squares) = (bias + miss, squares + miss * miss);
            covered += u32::from(miss.abs() <= 2.5 * (outcome.standard_error.unwrap() + error));
        }
        println!("{game:?} {kind:?}: bias {:.2}, {covered} of 40 covered", bias / 40.0);
        assert!(bias.abs() <= 3.0 * squares.sqrt() && covered >= 36, "{game:?} {kind:?}");
    }
}

fn closeness(net: &mut Network) -> f64 {
    -f64::from((net.activate(&[1.0, 0.5, 0.0])[0] - 0.3).abs())
}

#[test]
fn an_outlier_is_not_reported() {
    let fitness = |net: &mut Network, trial: Trial| {
        closeness(net) + if trial.seed.rng().unit() < 0.001 { 1000.0 } else { 0.0 }
    };
    for (kind, most) in SEARCHES.into_iter().zip([0, 2, 2]) {
        let run = |seed| search(Game::Bird, kind, seed).max_evaluations(2000).run_seeded(fitness);
        let mut outcomes: Vec<_> = (0..100).map(|seed| run(seed).unwrap()).collect();
        // One outlier among a champion's own fresh samples is an honest part of its mean.
        let reported = outcomes.iter().filter(|outcome| outcome.fitness > 500.0).count();
        let lost =
            outcomes.iter_mut().map(|one| closeness(&mut one.champion)).filter(|&x| x < -0.02);
        let lost = lost.count();
        println!("{kind:?}: {reported} reported, {lost} lost");
        assert!(reported <= most && lost <= most, "{kind:?}");
    }
}

#[test]
fn failed_episodes_neither_crown_nor_bar() {
    for (game, kind) in cases() {
        let (mut with, mut without) = (0.0, 0.0);
        for seed in 0..10 {
            let run = |chance| {
                let fitness =
                    |net: &mut Network, trial: Trial| match trial.seed.rng().unit() < chance {
                        true => f64::NAN,
                        false => game.play(net, trial.episode_seed()),
                    };
                search(game, kind, seed).max_evaluations(4000).run_seeded(fitness).unwrap()
            };
            let outcome = run(0.3);
            assert!((1000..1400).contains(&outcome.failures) && outcome.fitness.is_finite());
            with += game.truth(&outcome.champion, seed).0;
            without += game.truth(&run(0.0).champion, seed).0;
        }
        println!("{game:?} {kind:?}: {:.1} against {:.1}", with / 10.0, without / 10.0);
        assert!(with > 0.6 * without, "{game:?} {kind:?}");
    }
}

#[test]
fn whole_generations_may_fail_and_huge_fitness_is_solved() {
    for kind in SEARCHES {
        for seed in 0..10 {
            let fitness = |net: &mut Network, trial: Trial| {
                let noise = 0.1 * f64::from(trial.seed.rng().normal());
                let is_lost = trial.shared_seed.rng().unit() < 0.3;
                if is_lost { f64::NAN } else { 1e300 * (1.0 + closeness(net) + noise) }
            };
            let neat = search(Game::Bird, kind, seed).target(0.9e300).max_evaluations(50_000);
            let mut outcome = neat.run_seeded(fitness).unwrap();
            assert!(outcome.solved && closeness(&mut outcome.champion) > -0.1, "{kind:?} {seed}");
        }
    }
}

#[test]
fn a_champion_that_always_fails_on_the_next_stage_is_replaced() {
    let fitness = |net: &mut Network, trial: Trial| {
        let output = f64::from(net.activate(&[1.0, 0.5, 0.0])[0]);
        let noise = 0.01 * f64::from(trial.shared_seed.rng().normal());
        match trial.stage {
            0 => output.min(0.6) + noise,
            _ if output > 0.55 => f64::NAN,
            _ => 1.0 + noise,
        }
    };
    for seed in 0..10 {
        let neat = Game::Bird.neat(Preset::Classic, seed).population(50).curriculum(2, 0.615);
        assert!(neat.target(0.9).max_evaluations(30_000).run_seeded(fitness).unwrap().solved);
    }
}

#[test]
fn diversity_searches_and_curricula_report_fairly_too() {
    let fitness = |net: &mut Network, trial: Trial| {
        let output = net.activate(&[1.0, 0.5, 0.0])[0];
        (closeness(net) + 0.2 * f64::from(trial.seed.rng().normal()), [output])
    };
    let neat = |seed| Game::Bird.neat(Preset::Default, seed).population(40).max_evaluations(3000);
    let runs: [&dyn Fn(u64) -> Neat<'static>; 3] = [
        &|seed| neat(seed).search(Reward::Novelty),
        &|seed| neat(seed).search(Reward::Elites).grid(&[[0.0, 1.0]], 10),
        &|seed| neat(seed).curriculum(3, 0.3),
    ];
    for run in runs {
        let (mut bias, mut worth) = (0.0, 0.0);
        for seed in 0..20 {
            let mut outcome = run(seed).run_seeded(fitness).unwrap();
            worth += closeness(&mut outcome.champion) / 20.0;
            bias += (outcome.fitness - closeness(&mut outcome.champion)) / 20.0;
        }
        // The luckiest score is 0.7 too high, and the mean of 20 fair figures has an error of 0.008.
        assert!(bias.abs() < 0.025 && worth > -0.08, "{bias} {worth}");
    }
}
