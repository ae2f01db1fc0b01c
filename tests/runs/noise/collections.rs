//! Fronts, maps and living populations claim what they are worth.

use neatwork::{Found, FrontMember, evolve::Noise, prelude::*};

const PRESETS: [Preset; 2] = [Preset::Default, Preset::Classic];

fn luck(trial: Trial, objective: u64) -> f64 {
    0.1 * f64::from(trial.seed.derive(objective).rng().normal())
}

/// The misses have no bias, and their errors are about right.
fn assert_fair(misses_and_errors: &[(f64, f64)]) {
    let count = misses_and_errors.len() as f64;
    let bias = misses_and_errors.iter().map(|(miss, _)| miss).sum::<f64>() / count;
    let spread =
        misses_and_errors.iter().map(|(miss, error)| miss * miss / (error * error)).sum::<f64>()
            / count;
    assert!(
        count >= 50.0 && bias.abs() < 0.015 && (0.5..1.7).contains(&spread),
        "{count} {bias} {spread}"
    );
}

fn trade_off(net: &mut Network) -> [f64; 2] {
    let output = f64::from(net.activate(&[1.0])[0]);
    [output, 1.0 - output * output]
}

fn noisy_trade_off(net: &mut Network, trial: Trial) -> [f64; 2] {
    let [first, second] = trade_off(net);
    [first + luck(trial, 0), second + luck(trial, 1)]
}

fn misses(mut member: FrontMember, sign: f64) -> [(f64, f64); 2] {
    let truth = trade_off(&mut member.network);
    [0, 1].map(|at| (sign * member.objectives[at] - truth[at], member.standard_errors[at]))
}

#[test]
fn a_fronts_figures_are_fair_however_the_run_ends() {
    for preset in PRESETS {
        let neat =
            |seed| Neat::new(1, 1).preset(preset).seed(seed).threads(1).search(Reward::Pareto);
        let mut all = [const { Vec::new() }; 3];
        for seed in 0..10 {
            let by_calls = neat(seed).max_evaluations(8000).run_seeded(noisy_trade_off).unwrap();
            let negated = |net: &mut Network, trial| noisy_trade_off(net, trial).map(|x| -x);
            let by_generations =
                neat(seed).minimize().max_generations(20).run_seeded(negated).unwrap();
            let mut run = neat(seed).start().unwrap();
            for _ in 0..10 {
                let mut generation = run.ask();
                let trials = generation.trials.clone();
                let members = generation.networks.iter_mut().zip(trials);
                let scores =
                    Vec::from_iter(members.map(|(net, trial)| noisy_trade_off(net, trial)));
                run.tell(&generation, scores).unwrap();
            }
            assert!(run.outcome().unwrap().front.iter().all(|one| one.samples == 0 && !one.solved));
            let confirmed = run.confirm(noisy_trade_off).unwrap();
            let fronts = [(by_calls, 1.0), (by_generations, -1.0), (confirmed, 1.0)];
            for (all, (outcome, sign)) in all.iter_mut().zip(fronts) {
                all.extend(outcome.front.into_iter().flat_map(|member| misses(member, sign)));
            }
        }
        all.iter().for_each(|misses| assert_fair(misses));
    }
}

#[test]
fn a_member_is_solved_only_if_it_is_worth_the_target() {
    // With its bias alone, a network is 0.05 short of the target.
    let worth = |net: &mut Network| {
        let miss = |x: f32| f64::from(net.activate(&[x])[0] - 0.5 - 0.25 * x).abs();
        -[-1.0, 1.0].map(miss).iter().sum::<f64>() / 2.0
    };
    let mut named = 0;
    for seed in 0..10 {
        let neat = Neat::new(1, 1).seed(seed).threads(1).search(Reward::Pareto).target(-0.2);
        let outcome = neat
            .max_evaluations(8000)
            .run_seeded(|net, trial| worth(net) + luck(trial, 0))
            .unwrap();
        named += u32::from(outcome.smallest_solver().is_some());
        assert!(
            outcome.front.into_iter().all(|mut one| !one.solved || worth(&mut one.network) >= -0.2)
        );
    }
    assert!(named >= 9, "{named}");
}

fn placed(net: &mut Network) -> (f64, [f32; 2]) {
    let &[x, y, z] = net.activate(&[1.0]) else { unreachable!() };
    (-f64::from((z - x).abs()), [x, y])
}

fn map<'a>(preset: Preset, seed: u64) -> Neat<'a> {
    let neat = Neat::new(1, 3).preset(preset).seed(seed).threads(1);
    neat.search(Reward::Elites).grid(&[[0.0, 1.0]; 2], 10)
}

#[test]
fn every_elites_figure_is_fair_however_the_run_ends() {
    let fitness = |net: &mut Network, trial| {
        let (fitness, place) = placed(net);
        (fitness + luck(trial, 0), place)
    };
    for preset in PRESETS {
        let endings: [&dyn Fn(Neat<'static>) -> Neat<'static>; 3] =
            [&|neat| neat.max_evaluations(4000), &|neat| neat.max_generations(40), &|neat| {
                neat.target(-0.1).max_evaluations(50_000)
            }];
        for ending in endings {
            let outcomes =
                (0..8).map(|seed| ending(map(preset, seed)).run_seeded(fitness).unwrap());
            let elites = outcomes.flat_map(|outcome| outcome.findings.map.unwrap().elites);
            let miss = |one: Found| {
                (one.fitness - placed(&mut one.network()).0, one.standard_error.unwrap())
            };
            assert_fair(&Vec::from_iter(elites.map(miss)));
        }
    }
}

#[test]
fn a_solved_map_keeps_its_figures_under_tickets_confirming_and_asking() {
    let fitness = |net: &mut Network, trial| {
        let (fitness, place) = placed(net);
        (fitness + luck(trial, 0), place)
    };
    for (seed, workers) in (0..8).zip([1, 16, 64, 256].into_iter().cycle()) {
        let mut run =
            map(Preset::Default, seed).target(-0.1).max_evaluations(50_000).start().unwrap();
        let mut jobs = std::collections::VecDeque::new();
        while run.stop_reason().is_none() {
            jobs.extend(std::iter::from_fn(|| run.ask_one()).take(workers - jobs.len()));
            let Some(mut job) = jobs.pop_front() else { continue };
            run.tell_one(job.ticket, fitness(&mut job.network, job.trial)).unwrap();
        }
        let confirmed = run.confirm(fitness).unwrap();
        run.ask();
        for outcome in [confirmed, run.outcome().unwrap()] {
            assert!(
                outcome.findings.map.unwrap().elites.iter().all(|one| one.samples > 0),
                "{workers}"
            );
        }
    }
}

#[test]
fn an_outlier_does_not_hold_a_cell() {
    for preset in PRESETS {
        let (mut calls, mut lucky) = (0, Vec::new());
        let neat = map(preset, 1).configure(|all| all.goal.noise = Noise::Present);
        let outcome = neat.max_evaluations(20_000).run_local(|net, trial| {
            let (fitness, place) = placed(net);
            calls += 1;
            let is_lucky = calls < 500 && fitness < -0.4 && trial.purpose == Purpose::Search;
            lucky.extend(is_lucky.then_some((fitness, place)));
            (fitness + if is_lucky { 100.0 } else { luck(trial, 0) }, place)
        });
        let elites = outcome.unwrap().findings.map.unwrap().elites;
        let left = elites.iter().filter(|one| lucky.contains(&placed(&mut one.network()))).count();
        assert!(lucky.len() > 20 && left <= 2, "{preset:?}: {left} of {}", lucky.len());
    }
}

#[test]
fn real_times_champion_is_fair_and_alive() {
    let worth = |mut net: Network| -f64::from((net.activate(&[1.0])[0] - 0.3).abs());
    let mut bias = 0.0;
    for seed in 0..40 {
        let mut world = Neat::new(1, 1).seed(seed).population(30).real_time().unwrap();
        let mut rng = Seed(seed).rng();
        for _ in 0..1500 {
            let newborn = world.members().filter(|one| one.fitness.is_none());
            for (id, worth) in
                Vec::from_iter(newborn.map(|one| (one.id, worth(one.genome.network()))))
            {
                world.score(id, worth + 0.1 * f64::from(rng.normal())).unwrap();
            }
            world.replace();
        }
        let champion = world.champion().unwrap();
        assert!(world.members().any(|one| one.id == champion.id && one.genome == champion.genome));
        bias += (champion.fitness.unwrap() - worth(champion.genome.network())) / 40.0;
    }
    assert!(bias.abs() < 0.02, "{bias}");
}
