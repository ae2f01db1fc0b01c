//! Budgets, interrupts and resumes.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use neatwork::{RunFolder, evolve::Noise, prelude::*};

use super::{SEARCHES, cases, closeness, games::*, search};

#[test]
fn a_budget_bounds_every_call_and_validation_takes_a_modest_share() {
    for ((game, kind), (budget, share)) in
        cases().flat_map(|case| [(100, 0.3), (1037, 0.25), (20_000, 0.12)].map(|size| (case, size)))
    {
        let (calls, marked) = (AtomicU64::new(0), AtomicU64::new(0));
        let fitness = |net: &mut Network, trial: Trial| {
            calls.fetch_add(1, Relaxed);
            marked.fetch_add((trial.purpose == Purpose::Validation).into(), Relaxed);
            game.play(net, trial.episode_seed())
        };
        let mut last = 0;
        let neat = search(game, kind, 1).threads(2).max_evaluations(budget);
        let outcome = neat.observe(|record: &Record| last = record.evaluations).run_seeded(fitness);
        let outcome = outcome.unwrap();
        assert_eq!([calls.into_inner(), outcome.evaluations, last], [budget; 3]);
        assert_eq!(marked.into_inner(), outcome.confirmations);
        println!("{game:?} {kind:?}: {} of {budget}", outcome.confirmations);
        assert!(
            outcome.confirmations as f64 <= share * budget as f64,
            "{game:?} {kind:?} {budget}"
        );
    }
}

#[test]
fn a_function_without_noise_pays_a_few_calls_and_none_if_it_says_so() {
    for kind in SEARCHES {
        for target in [None, Some(-1e-4)] {
            let run = |noise| {
                let goal =
                    move |all: &mut Settings| (all.goal.noise, all.goal.target) = (noise, target);
                search(Game::Bird, kind, 1).max_evaluations(20_000).configure(goal).run(closeness)
            };
            let mut outcome = run(Noise::Detect).unwrap();
            assert!(outcome.confirmations <= 16, "{kind:?}: {}", outcome.confirmations);
            assert_eq!(
                (outcome.fitness, outcome.solved),
                (closeness(&mut outcome.champion), target.is_some())
            );
            assert_eq!(run(Noise::Absent).unwrap().confirmations, 0);
        }
    }
}

#[test]
fn a_solver_among_the_first_candidates_is_believed_as_soon_as_any() {
    for kind in SEARCHES {
        let outcome = search(Game::Bird, kind, 1).target(-1.0).run(closeness).unwrap();
        assert_eq!((outcome.solved_at, outcome.generations), (Some(1), 2), "{kind:?}");
    }
}

#[test]
fn a_budget_that_is_lowered_below_the_calls_so_far_allows_no_more() {
    let (folder, flag) = (tempfile::tempdir().unwrap(), Arc::new(AtomicBool::new(false)));
    let neat =
        Game::Bird.neat(Preset::Classic, 1).interrupt_on(flag.clone()).save_to(folder.path());
    let mut calls = 0;
    let fitness = |net: &mut Network, _| {
        calls += 1;
        flag.store(calls == 30, Relaxed);
        closeness(net)
    };
    neat.run_local(fitness).unwrap();
    let resumed = Neat::resume(folder.path()).unwrap().max_evaluations(20);
    assert_eq!(resumed.run(|_| Err::<f64, _>("it was called")).unwrap().evaluations, 30);
}

#[test]
fn a_budget_in_steps_is_kept_to_within_a_few_episodes() {
    for kind in SEARCHES {
        let steps = AtomicU64::new(0);
        let fitness = |net: &mut Network, trial: Trial| {
            let frames = Game::Bird.play(net, trial.episode_seed());
            steps.fetch_add(frames as u64, Relaxed);
            Evaluation::new(frames).with_steps(frames as u64)
        };
        let neat = || search(Game::Bird, kind, 1).max_total_steps(200_000);
        let outcome = neat().run_seeded(fitness).unwrap();
        assert_eq!((outcome.stop, outcome.steps), (StopReason::Steps, steps.load(Relaxed)));
        assert!(
            (200_000..205_000).contains(&outcome.steps) && outcome.samples > 8,
            "{kind:?} {} {}",
            outcome.steps,
            outcome.samples
        );
        assert_eq!(neat().threads(3).run_seeded(fitness).unwrap(), outcome);
        assert!(neat().run(closeness).unwrap_err().to_string().contains("with_steps"));
    }
}

#[test]
fn no_call_is_started_after_an_interrupt() {
    for ((game, kind), at) in cases().flat_map(|case| [1, 77, 700, 1490].map(|at| (case, at))) {
        let (flag, mut calls) = (Arc::new(AtomicBool::new(false)), 0);
        let neat = search(game, kind, 1).max_evaluations(1500).interrupt_on(flag.clone());
        let outcome = neat.run_local(|net, trial| {
            calls += 1;
            flag.fetch_or(calls == at, Relaxed);
            game.play(net, trial.episode_seed())
        });
        let outcome = outcome.unwrap();
        assert_eq!((calls, outcome.evaluations, outcome.stop), (at, at, StopReason::Requested));
    }
}

#[test]
fn a_resumed_run_notices_another_fitness_function() {
    for (kind, noise) in SEARCHES.into_iter().flat_map(|kind| [(kind, 0.0), (kind, 0.05)]) {
        let luck = |trial: Trial| noise * f64::from(trial.seed.rng().normal());
        let other = |net: &mut Network| -f64::from((net.activate(&[1.0, 0.5, 0.0])[0] - 0.4).abs());
        let folder = tempfile::tempdir().unwrap();
        let first = search(Game::Bird, kind, 1).max_evaluations(500).save_to(folder.path());
        first.run_seeded(|net, trial| 100.0 + closeness(net) + luck(trial)).unwrap();

        let second = Neat::resume(folder.path()).unwrap().max_evaluations(3000);
        let second = second.observe(|record: &Record| assert!(record.best < 1.0));
        let mut outcome = second.run_seeded(|net, trial| other(net) + luck(trial)).unwrap();
        let truth = other(&mut outcome.champion);
        assert!(
            truth > -0.04 && (outcome.fitness - truth).abs() <= 0.6 * noise,
            "{kind:?} {truth}"
        );

        let mut rows = Vec::new();
        RunFolder::new(folder.path())
            .read_history(u64::MAX, |row| rows.push(row.generation))
            .unwrap();
        assert_eq!(rows, Vec::from_iter(1..=outcome.generations));
    }
}
