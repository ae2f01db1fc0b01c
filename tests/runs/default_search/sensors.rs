//! Inputs as sensors give them.

use neatwork::prelude::*;

/// The largest miss of a line, on readings of 0 to 10 and a second input.
fn miss(net: &mut Network, second: impl Fn(u8) -> f32) -> f32 {
    let miss = |x: u8| (net.activate(&[x.into(), second(x)])[0] - 0.3 - 0.04 * f32::from(x)).abs();
    (0..=10).map(miss).fold(0.0, f32::max)
}

fn fit(seed: u64, budget: u64) -> Neat<'static> {
    Neat::new(2, 1).seed(seed).threads(1).minimize().target(0.01).max_evaluations(budget)
}

#[test]
fn a_spike_or_a_sentinel_costs_next_to_nothing() {
    let cost = |spike: f32| {
        let outcome = |seed| {
            let outcome = fit(seed, 5000).run(|net| {
                net.activate(&[spike, 1.0]);
                miss(net, |x| f32::from(x % 3))
            });
            outcome.unwrap().solved_at.unwrap_or_else(|| panic!("{spike}, seed {seed}"))
        };
        (0..40).map(outcome).sum::<u64>()
    };
    let clean = cost(5.0);
    for spike in [1e4, 1e9, -1e4, f32::INFINITY] {
        assert!(cost(spike) < clean * 4 / 3, "{spike}: {} against {clean}", cost(spike));
    }
}

#[test]
fn a_thermostat_bears_a_sensor_that_drops_to_zero() {
    let episode = |net: &mut Network, seed: Seed, drops: f64| {
        let mut rng = seed.rng();
        let (mut kelvin, mut miss) = (293.0 + rng.within(8.0), 0.0);
        for _ in 0..60 {
            let outputs = net.activate(&[if rng.chance(drops) { 0.0 } else { kelvin }]);
            let action = (0..3).max_by(|&a, &b| outputs[a].total_cmp(&outputs[b])).unwrap();
            kelvin += [-0.5, 0.0, 0.5][action] + 0.2 * rng.normal();
            miss += (kelvin - 293.0).abs() / 60.0;
        }
        miss
    };
    let [sound, faulty] = [0.0, 0.005].map(|drops| {
        let miss = |seed| {
            let neat = Neat::new(1, 3).seed(seed).threads(1).minimize().max_evaluations(2000);
            let outcome = neat.run_seeded(|net, trial| episode(net, trial.episode_seed(), drops));
            let mut champion = outcome.unwrap().champion;
            (0..100).map(|world| episode(&mut champion, Seed(world), drops) / 100.0).sum::<f32>()
        };
        let mut misses = Vec::from_iter((0..40).map(miss));
        misses.sort_by(f32::total_cmp);
        misses
    });
    // About one run in twenty is stuck with either sensor, which would swamp a mean.
    assert!(sound[20] < 0.6 && faulty[20] < sound[20] + 0.05, "{faulty:?} against {sound:?}");
    assert!(sound[35].max(faulty[35]) < 1.0, "{faulty:?} and {sound:?}");
}

#[test]
fn an_input_that_varies_only_by_rounding_is_not_magnified() {
    let gravity = |x| [9.81, 9.81f32.next_up(), 9.81f32.next_down()][usize::from(x % 3)];
    for seed in 0..10 {
        let mut outcome = fit(seed, 5000).run(|net| miss(net, gravity)).unwrap();
        assert!(outcome.solved && miss(&mut outcome.champion, |_| 9.8101) < 0.0101, "seed {seed}");
    }
}

#[test]
fn a_search_that_sees_no_inputs_tries_other_scales() {
    for gain in [1e-5, 1e4] {
        let fitness = |net: &mut Network| {
            let mut copy = Network::from_json(&net.to_json()).unwrap();
            let miss = |x: f32| (copy.activate(&[gain * (x + 3.0), gain])[0] - 0.5 - 0.2 * x).abs();
            [-1.0, 0.0, 1.0].map(miss).into_iter().fold(0.0, f32::max)
        };
        for seed in 0..5 {
            let outcome = fit(seed, 30_000).run(fitness).unwrap();
            assert!(outcome.solved && outcome.saw_no_inputs, "{gain}, seed {seed}");
        }
    }
}
