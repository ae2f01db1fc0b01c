//! The poles against published check values and a plain double-precision simulator.

use neatwork_core::{Seed, Verdict, scripted};
use neatwork_math::Simd;
use neatwork_net::Network;
use neatwork_tasks::*;

const START: [f32; 6] = [0.0, 0.0, 0.07, 0.0, 0.0, 0.0];

/// One action, for as many poles as the state has.
fn push(force: f64, state: &[f64]) -> Vec<f64> {
    let rates = |s: &[f64]| {
        let poles = || {
            s[2..].chunks(2).zip([(0.1, 0.5), (0.01, 0.05)]).map(|(pole, (m, l))| {
                (
                    m,
                    l,
                    pole[1],
                    libm::sin(pole[0]),
                    libm::cos(pole[0]),
                    2e-6 * pole[1] / (m * l) - 9.8 * libm::sin(pole[0]),
                )
            })
        };
        let pushes: f64 = poles()
            .map(|(m, l, spin, sin, cos, a)| m * l * spin * spin * sin + 0.75 * m * cos * a)
            .sum();
        let cart = (force + pushes)
            / (1.0 + poles().map(|(m, _, _, _, cos, _)| m * (1.0 - 0.75 * cos * cos)).sum::<f64>());
        [s[1], cart]
            .into_iter()
            .chain(poles().flat_map(|(_, l, spin, _, cos, a)| [spin, -0.75 * (cart * cos + a) / l]))
            .collect::<Vec<_>>()
    };
    let moved = |s: &[f64], rates: &[f64], time: f64| {
        s.iter().zip(rates).map(|(x, rate)| x + time * rate).collect::<Vec<_>>()
    };
    (0..2).fold(state.to_vec(), |s, _| {
        let k1 = rates(&s);
        let k2 = rates(&moved(&s, &k1, 0.005));
        let k3 = rates(&moved(&s, &k2, 0.005));
        let k4 = rates(&moved(&s, &k3, 0.01));
        (0..s.len()).map(|i| s[i] + (k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]) / 600.0).collect()
    })
}

fn assert_near(ours: &[f32], expected: &[f64]) {
    assert!(
        ours.iter().zip(expected).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-5),
        "{ours:?} != {expected:?}"
    );
}

#[test]
fn check_values() {
    let mut state = START;
    Cart::<2>::act(&mut state, 1.0);
    assert_near(
        &state,
        &[0.001935940, 0.193608237, 0.067307428, -0.269418963, -0.029169097, -2.930648326],
    );

    let idle =
        double_pole().score(&mut scripted(1, |_, out| out[0] = 0.5), Seed(0), Rules::default());
    assert_eq!((idle.fitness, idle.steps), (22.0, 23));
}

#[test]
fn an_action_from_any_state_matches_double_precision() {
    let mut rng = Seed(1).rng();
    for _ in 0..2000 {
        let (start, output) =
            ([2.4, 2.0, 0.6, 2.0, 0.6, 4.0].map(|bound| rng.within(bound)), rng.unit() as f32);
        let force = 20.0 * (f64::from(output) - 0.5);
        let (mut one, mut two) = (start, start);
        let ended =
            [Cart::<1>::act(&mut one[..4], output).done, Cart::<2>::act(&mut two, output).done];
        assert_near(&one, &push(force, &start.map(f64::from)[..4]));
        assert_near(&two, &push(force, &start.map(f64::from)));
        let is_out = |x: f32, angle: f32, limit: f32| x.abs() > 2.4 || angle.to_degrees() > limit;
        assert_eq!(
            ended,
            [
                is_out(one[0], one[2].abs(), 12.0),
                is_out(two[0], two[2].abs().max(two[4].abs()), 36.0)
            ]
        );
    }
}

#[test]
fn the_regulator_solves_both_poles_and_nan_fails_at_once() {
    for arena in [single_pole(), double_pole()] {
        let result = arena.score(&mut regulator(), Seed(0), Rules::default());
        assert!(result.is_solved() && result.fitness == 100_000.0);
        let short =
            arena.score(&mut regulator(), Seed(0), Rules { max_steps: 50, ..Rules::default() });
        assert!(!short.is_solved() && short.fitness == 50.0);
        assert_eq!(
            arena
                .score(&mut scripted(1, |_, out| out[0] = f32::NAN), Seed(0), Rules::default())
                .fitness,
            0.0
        );
    }
}

/// The actions survived without velocities in double precision, and the wobble after each.
fn blind_episode(network: &mut Network, mut state: Vec<f64>) -> Vec<f64> {
    network.reset();
    let step = |_| {
        let output = network
            .activate(&[state[0] / 4.8, state[2] / 0.52, state[4] / 0.52].map(|x| x as f32))[0];
        state = push(20.0 * (f64::from(output) - 0.5), &state);
        let is_up =
            state[0].abs() <= 2.4 && state[2].abs().max(state[4].abs()) <= 36f64.to_radians();
        is_up.then(|| state[..4].iter().map(|x| x.abs()).sum())
    };
    (0..1000).map_while(step).collect()
}

#[test]
fn damping_and_generalization_match_double_precision() {
    let mut network = Network::from_json(include_str!("../fixtures/hidden-pole.json")).unwrap();
    let task = HiddenPole::new();
    for max_steps in [99, 100, 250] {
        let wobble = &blind_episode(&mut network, START.map(f64::from).into())[..max_steps];
        let calm = wobble.last_chunk::<100>().map_or(0.0, |last| 0.75 / last.iter().sum::<f64>());
        let result = task.score(
            &mut network,
            Seed(0),
            Rules { max_steps: max_steps as u64, ..Rules::default() },
        );
        assert!(
            (result.fitness / (0.1 * max_steps as f64 / 1000.0 + 0.9 * calm) - 1.0).abs() < 1e-3
        );
        assert_eq!(result.verdict, Verdict::Unsolved);
    }
    assert_eq!(task.score(&mut network, Seed(0), Rules::default()).verdict, Verdict::Promising);

    let survival = task.survival(&network, Simd::Auto);
    let mut starts = vec![vec![]];
    for range in [2.16, 1.35, 0.06283152, 0.15009752] {
        let extend = |start: &Vec<f64>| {
            [-0.9, -0.5, 0.0, 0.5, 0.9].map(|share| [&start[..], &[share * range]].concat())
        };
        starts = starts.iter().flat_map(extend).collect();
    }
    let passes = starts
        .iter()
        .map(|start| blind_episode(&mut network, [&start[..], &[0.0; 2]].concat()).len() == 1000);
    assert!(
        passes.zip(&survival).filter(|&(passes, &steps)| passes != (steps == 1000)).count() <= 3
    );
    assert_eq!(survival, task.survival(&network, Simd::Off));
    assert!(
        (200..625).contains(&task.generalization(&network, Simd::Auto))
            && task.test(&network, Simd::Auto)
                == neatwork_core::TestResult { passed: true, episodes: 626 }
    );
}
