//! The forms of fitness function, and noise.

mod activations;
mod units;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use crate::runs::common::*;
use neatwork::prelude::*;

#[test]
fn every_form_is_the_same_run() {
    for preset in PRESETS {
        let neat = || neat(preset).target(3.9).threads(3);
        let plain = neat().run(xor).unwrap();
        assert!(plain.solved);
        assert_eq!(neat().run(|net| Ok::<_, std::io::Error>(f64::from(xor(net)))).unwrap(), plain);
        // A fitness that can see a seed has the same solver tried in more worlds.
        let solver = (plain.champion, plain.solved_at);
        let plain = neat().run_seeded(|net, _| xor(net)).unwrap();
        assert_eq!((plain.champion.clone(), plain.solved_at), solver);
        let calls = std::rc::Rc::new(std::cell::Cell::new(0));
        let count = |net: &mut Network, _| {
            calls.set(calls.get() + 1);
            xor(net)
        };
        assert_eq!(neat().run_local(count).unwrap(), plain);
        assert_eq!(calls.get(), plain.evaluations);

        let simulators = AtomicUsize::new(0);
        assert_eq!(
            neat().run_with(|| simulators.fetch_add(1, Relaxed), |_, net, _| xor(net)).unwrap(),
            plain
        );
        assert!((1..=3).contains(&simulators.into_inner()));

        let mut evolution = neat().start().unwrap();
        while evolution.stop_reason().is_none() {
            advance(&mut evolution, 1, xor);
        }
        assert_eq!(evolution.outcome().unwrap(), plain);
    }
}

#[test]
fn seeds_are_for_one_evaluation_or_one_generation() {
    let mut trials = Vec::new();
    let record = |net: &mut Network, trial| {
        trials.push(trial);
        xor(net)
    };
    neat(Preset::Classic).max_generations(4).run_local(record).unwrap();
    assert_eq!(trials.iter().map(|trial| trial.seed).collect::<BTreeSet<_>>().len(), 600);
    assert_eq!(
        trials.chunk_by(|a, b| a.shared_seed == b.shared_seed).map(<[_]>::len).collect::<Vec<_>>(),
        [150; 4]
    );
}

#[test]
fn slow_evaluations_overlap_and_the_first_failure_in_ask_order_is_reported() {
    let (inside, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let failing = |net: &mut Network| {
        most.fetch_max(inside.fetch_add(1, Relaxed) + 1, Relaxed);
        std::thread::sleep(Duration::from_millis(2));
        inside.fetch_sub(1, Relaxed);
        Some(xor(net)).filter(|&fitness| fitness < 2.3).ok_or_else(|| format!("at {}", xor(net)))
    };
    let [one, four] =
        [1, 4].map(|threads| neat(Preset::Classic).threads(threads).run(failing).unwrap_err());
    assert_eq!((one.to_string(), one.best()), (four.to_string(), four.best()));
    assert!(most.into_inner() > 1);
}

#[test]
fn a_panic_reaches_the_caller() {
    for (threads, fatal) in [(1, 0), (4, 0), (4, 90), (4, 700)] {
        let calls = AtomicUsize::new(0);
        let fitness = |net: &mut Network| {
            if calls.fetch_add(1, Relaxed) == fatal { panic!("boom") } else { xor(net) }
        };
        let panic = std::panic::catch_unwind(|| {
            neat(Preset::Classic).threads(threads).run(fitness).is_ok()
        })
        .unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"boom"));
    }
}

fn noisy_xor(net: &mut Network, trial: Trial) -> f32 {
    xor(net) + 0.5 * trial.seed.rng().normal()
}

/// The luckiest of 2,000 scores is about 1.7 too high. The mean error of 200 fair figures, each
/// from 32 evaluations, has a standard error of 0.006.
#[test]
fn a_noisy_champions_fitness_is_unbiased() {
    for preset in PRESETS {
        let error = |seed| {
            let mut outcome = neat(preset)
                .seed(seed)
                .threads(1)
                .max_evaluations(2000)
                .run_seeded(noisy_xor)
                .unwrap();
            outcome.fitness - f64::from(xor(&mut outcome.champion))
        };
        let bias = (0..200).map(error).sum::<f64>() / 200.0;
        println!("{preset:?}: bias {bias:.4}");
        assert!(bias.abs() < 0.02);
    }
}

#[test]
fn luck_does_not_reach_a_target() {
    for preset in PRESETS {
        for seed in 0..10 {
            let neat = |threads| {
                neat(preset).seed(seed).threads(threads).target(3.6).max_evaluations(200_000)
            };
            let mut outcome = neat(1).run_seeded(noisy_xor).unwrap();
            let truth = xor(&mut outcome.champion);
            println!("{preset:?}, seed {seed}: {truth} after {}", outcome.evaluations);
            assert!(outcome.solved && truth >= 3.6, "{preset:?}, seed {seed}");
            assert!(neat(3).run_seeded(noisy_xor).unwrap() == outcome);
        }
    }
}

#[test]
fn a_loop_of_ones_own_can_confirm_its_champion() {
    let mut evolution = neat(Preset::Classic).start().unwrap();
    let rng = std::cell::RefCell::new(Seed(1).rng());
    advance(&mut evolution, 30, |net| xor(net) + 0.5 * rng.borrow_mut().normal());
    let before = evolution.to_bytes();
    let mut confirmed = evolution.confirm(noisy_xor).unwrap();
    let error = confirmed.fitness - f64::from(xor(&mut confirmed.champion));
    assert!(confirmed.samples >= 32 && error.abs() < 3.0 * confirmed.standard_error.unwrap());
    assert!(confirmed.evaluations > 30 * 150 && evolution.to_bytes() == before);
}

#[test]
fn a_costly_first_generation_is_shared_among_the_threads() {
    let threads = std::sync::Mutex::new(std::collections::HashSet::new());
    let fitness = |net: &mut Network| {
        std::thread::sleep(Duration::from_millis(2));
        threads.lock().unwrap().insert(std::thread::current().id());
        xor(net)
    };
    neat(Preset::Classic).max_generations(1).threads(2).run(fitness).unwrap();
    assert_eq!(threads.into_inner().unwrap().len(), 2);
}
