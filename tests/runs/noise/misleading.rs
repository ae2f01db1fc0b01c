//! Fitness that jitters, changes, crashes rarely or is capped, and what an outcome says of itself.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use neatwork::{
    evolve::{Noise, Shortfall},
    prelude::*,
};

use super::{SEARCHES, closeness, games::*, search};

#[test]
fn jitter_in_the_last_bits_costs_next_to_nothing() {
    for kind in SEARCHES {
        let calls = |jitter: f64| {
            let run = |seed| {
                let count = AtomicU64::new(0);
                let luck = || jitter * (Seed(count.fetch_add(1, Relaxed)).rng().unit() - 0.5);
                let neat = search(Game::Bird, kind, seed).target(0.9999);
                let outcome = neat.run(|net| 1.0 + closeness(net) + luck()).unwrap();
                assert!(outcome.solved);
                outcome.evaluations as f64
            };
            (0..10).map(run).sum::<f64>()
        };
        assert!(calls(1e-7).max(calls(1e-15)) <= 1.2 * calls(0.0), "{kind:?}");
    }
}

#[test]
fn slight_noise_does_not_lift_a_score_over_the_target() {
    for (kind, seed) in SEARCHES.into_iter().flat_map(|kind| (0..20).map(move |seed| (kind, seed)))
    {
        let mut rng = Seed(seed).rng();
        let luck = std::sync::Mutex::new(|| 1e-4 * f64::from(rng.normal()));
        let neat = search(Game::Bird, kind, seed).target(-0.0099).max_evaluations(3000);
        let outcome = neat.run(|net| closeness(net).min(-0.01) + luck.lock().unwrap()()).unwrap();
        assert!(!outcome.solved, "{kind:?} {seed}");
    }
}

#[test]
fn a_fitness_that_changes_gets_a_new_champion() {
    let other = |net: &mut Network| -f64::from((net.activate(&[1.0, 0.5, 0.0])[0] - 0.7).abs());
    for (kind, seed) in SEARCHES.into_iter().flat_map(|kind| (0..5).map(move |seed| (kind, seed))) {
        let mut calls = 0;
        let outcome = search(Game::Bird, kind, seed).max_evaluations(10_000).run_local(|net, _| {
            calls += 1;
            if calls <= 5000 { 1.0 + closeness(net) } else { other(net) }
        });
        let mut outcome = outcome.unwrap();
        let truth = other(&mut outcome.champion);
        assert!(truth > -0.02 && outcome.fitness == truth, "{kind:?} {seed}: {truth}, {outcome}");
    }
}

#[test]
fn a_solver_that_crashes_in_one_world_of_ten_is_rarely_believed() {
    let worlds: [fn(Trial) -> Seed; 3] =
        [|one| one.seed, Trial::episode_seed, |one| one.shared_seed];
    for kind in SEARCHES {
        for world in worlds {
            let fitness = |net: &mut Network, trial| {
                if world(trial).rng().unit() < 0.1 { -1000.0 } else { 100.0 + closeness(net) }
            };
            let neat = |seed| search(Game::Bird, kind, seed).target(99.0).max_evaluations(3000);
            let solved =
                (0..100).filter(|&seed| neat(seed).run_seeded(fitness).unwrap().solved).count();
            assert!(solved <= 5, "{kind:?}: {solved}");
        }
    }
}

#[test]
fn a_wide_margin_does_not_hide_a_crash_that_outweighs_it() {
    for (kind, is_shared) in SEARCHES.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let fitness = |net: &mut Network, trial: Trial| {
            let mut rng = if is_shared { trial.shared_seed } else { trial.seed }.rng();
            if rng.unit() < 0.1 {
                -1500.0
            } else {
                100.0 * (1.0 + 2.0 * closeness(net)) + 10.0 * rng.unit()
            }
        };
        let neat = |seed| search(Game::Bird, kind, seed).target(10.0).max_evaluations(2000);
        let solved =
            (0..300).filter(|&seed| neat(seed).run_seeded(fitness).unwrap().solved).count();
        println!("{kind:?}, shared {is_shared}: {solved} of 300");
        // One run in 21 meets no crash in its first 29 worlds.
        assert!(solved <= if is_shared { 24 } else { 9 }, "{kind:?}: {solved}");
    }
}

#[test]
fn a_record_after_the_solver_is_tried_in_many_worlds_too() {
    let fitness = |net: &mut Network, trial: Trial| {
        if closeness(net) > -1e-3 && trial.seed.rng().unit() < 0.1 {
            -1000.0
        } else {
            closeness(net)
        }
    };
    let is_wrong = |&seed: &u64| {
        let neat =
            search(Game::Bird, SEARCHES[0], seed).target(-0.2).keep_going().max_evaluations(1000);
        let mut outcome = neat.run_seeded(fitness).unwrap();
        outcome.solved && closeness(&mut outcome.champion) > -1e-3
    };
    assert!((0..50).filter(is_wrong).count() <= 2);
}

#[test]
fn budgets_in_generations_and_steps_both_hold() {
    for (kind, steps) in
        SEARCHES.into_iter().flat_map(|kind| (60..120).map(move |x| (kind, 100 * x)))
    {
        let neat = search(Game::Bird, kind, 1).max_generations(5).max_total_steps(steps);
        let fitness = |_: &mut Network, trial: Trial| {
            Evaluation::new(trial.seed.rng().unit()).with_steps(100)
        };
        let outcome = neat.run_seeded(fitness).unwrap();
        assert!(outcome.generations <= 5 && outcome.steps <= steps, "{kind:?} {steps}");
    }
}

#[test]
fn a_game_that_is_far_above_its_target_is_soon_solved() {
    let game = |net: &mut Network, world: Seed| {
        (400.0 * (1.0 + 5.0 * closeness(net)) * (0.7 + 0.3 * world.rng().unit())).clamp(0.0, 252.0)
    };
    for (kind, seed) in SEARCHES.into_iter().flat_map(|kind| (0..20).map(move |seed| (kind, seed)))
    {
        let outcome =
            own_loop(search(Game::Bird, kind, seed).target(100.0).max_generations(50), game);
        let capped = |net: &mut Network, _| {
            (600.0 * (1.0 + 2.0 * closeness(net))).clamp(0.0, 252.0 + closeness(net))
        };
        let calm =
            own_loop(search(Game::Bird, kind, seed).target(100.0).max_generations(50), capped);
        assert!(
            calm.solved && (calm.generations <= 30 || calm.fitness < 250.0 || kind.1.is_none()),
            "{kind:?} {seed}"
        );
        assert!(
            outcome.solved && (outcome.generations <= 30 || kind.1.is_none()),
            "{kind:?} {seed}: {outcome}"
        );
    }
}

#[test]
fn an_outcome_says_what_it_lacks_and_what_its_fitness_rests_on() {
    let neat = || search(Game::Bird, SEARCHES[0], 1);
    let luck = |trial: Trial| f64::from(trial.seed.rng().normal());
    let short =
        neat().target(-1.0).max_evaluations(30).run_seeded(|net, _| closeness(net)).unwrap();
    assert!(matches!(short.shortfall, Some(Shortfall::Worlds { tried: ..40, needed: 40 })));
    assert!(short.to_string().contains("different worlds, and needs 40"), "{short}");

    let close = |seed| {
        neat().seed(seed).target(0.0).max_evaluations(2000).run_seeded(|_, trial| luck(trial))
    };
    for outcome in (0..10).map(|seed| close(seed).unwrap()).filter(|outcome| !outcome.solved) {
        assert_eq!(outcome.shortfall.is_some(), outcome.fitness >= 0.0);
    }

    let once = neat().max_evaluations(3).run_seeded(|_, trial| luck(trial)).unwrap();
    assert!(once.to_string().contains("the one evaluation that chose it"), "{once}");
    let exact = neat().max_evaluations(3).configure(|all| all.goal.noise = Noise::Absent);
    assert!(exact.run(|_| 0.5).unwrap().fitness_text() == "0.5");

    let failing =
        |_: &mut Network, trial| if luck(trial) > 0.0 { f64::NAN } else { 5.0 + luck(trial) };
    let half = neat().target(1.0).run_seeded(failing).unwrap();
    assert!(half.solved && 4 * half.failed_samples > half.samples);
    assert!(half.to_string().contains(&format!("{} more gave NaN", half.failed_samples)), "{half}");
}

#[test]
fn episodes_that_grow_long_pass_a_budget_in_steps_by_one_and_leave_a_last_check() {
    for (kind, seed) in SEARCHES.into_iter().flat_map(|kind| (0..10).map(move |seed| (kind, seed)))
    {
        let spent = AtomicU64::new(0);
        let fitness = |net: &mut Network, trial: Trial| {
            let steps = if closeness(net) > -0.002 { 1000 } else { 10 };
            spent.fetch_add(steps, Relaxed);
            Evaluation::new(closeness(net) + 0.05 * trial.seed.rng().unit()).with_steps(steps)
        };
        let neat = || search(Game::Bird, kind, seed).max_total_steps(200_000);
        let outcome = neat().run_seeded(fitness).unwrap();
        assert!(
            spent.load(Relaxed) == outcome.steps && (200_000..201_000).contains(&outcome.steps)
        );
        assert!(outcome.samples >= 8, "{kind:?} {seed}: {}", outcome.samples);
        assert_eq!(neat().threads(3).run_seeded(fitness).unwrap(), outcome);
    }
    let huge = |_: &mut Network| Evaluation::new(0.0).with_steps(150_000);
    assert_eq!(
        search(Game::Bird, SEARCHES[2], 1).max_total_steps(200_000).run(huge).unwrap().evaluations,
        2
    );
}
