//! Every fast path against one controller playing alone.

use neatwork_core::{Evaluation, Rng, Seed, Spec, Step, Task, scripted};
use neatwork_math::Simd;
use neatwork_net::{Activation, Aggregation, Network, Node, Source, Timing, Wiring};
use neatwork_tasks::*;

fn random_network(spec: Spec, rng: &mut Rng) -> Network {
    let (nodes, mut wiring) = (spec.outputs + rng.index(4), Wiring::default());
    let mut builder = wiring.rebuild(spec.inputs, nodes);
    for position in spec.inputs..spec.inputs + nodes {
        for from in 0..position {
            builder.link(Source { timing: Timing::Direct, from }, rng.within(2.0));
        }
        // With an unbounded activation, this loop runs away.
        if rng.chance(0.3) {
            builder.link(Source { timing: Timing::Delayed, from: position }, 2.0);
        }
        let aggregation =
            if rng.chance(0.05) { *rng.pick(Aggregation::ALL).unwrap() } else { Aggregation::Sum };
        builder.node(Node {
            activation: *rng.pick(Activation::ALL).unwrap(),
            gain: 1.0,
            bias: rng.within(0.5),
            aggregation,
        });
    }
    builder.body(&[rng.within(1.0), rng.within(1.0)]);
    builder.finish(spec.inputs + nodes - spec.outputs..spec.inputs + nodes);
    wiring.into()
}

/// A random walk with a random start and length.
struct Drift;

impl Task for Drift {
    type State = (f32, Rng);

    fn spec(&self) -> Spec {
        Spec::new(2, 2, 2000)
    }
    fn reset(&self, seed: Seed) -> Self::State {
        (seed.rng().within(1.0), seed.derive(1).rng())
    }
    fn observe(&self, (x, _): &Self::State, inputs: &mut [f32]) {
        inputs[usize::from(*x > 0.0)] = *x;
    }
    fn step(&self, (x, rng): &mut Self::State, outputs: &[f32]) -> Step {
        *x += rng.within(0.3) + 0.1 * (outputs[0] - outputs[1]);
        if rng.chance(0.002) { Step::Done(1.0) } else { Step::Continue(f64::from(*x)) }
    }
}

#[test]
fn lanes_give_the_bits_of_scalars() {
    let arenas: [Box<dyn Arena>; 19] = [
        Box::new(Walker::new(Course::Normal).arena()),
        Box::new(Walker::new(Course::Hardcore).arena()),
        Box::new(CartPole.arena()),
        Box::new(Acrobot.arena()),
        Box::new(Pendulum.arena()),
        Box::new(MountainCar.arena()),
        Box::new(SwingUp::Hard.arena()),
        Box::new(Flock::default().arena().count(1)),
        Box::new(Soccer::default().arena().count(1)),
        Box::new(TicTacToe::default().arena()),
        Box::new(
            Race::new([1, 8].into_iter().filter_map(Track::built_in).collect()).unwrap().arena(),
        ),
        Box::new(Maze::medium().arena()),
        Box::new(Vacuum::new(8, &[[100.0, 350.0, 500.0, 400.0]]).unwrap().arena()),
        Box::new(Xor),
        Box::new(single_pole()),
        Box::new(double_pole().count(2)),
        Box::new(HiddenPole::new()),
        Box::new(Episodes::new(Drift)),
        Box::new(Episodes::new(Drift).count(19)),
    ];
    let mut rng = Seed(5).rng();
    for (arena, count) in arenas.iter().flat_map(|arena| [0, 1, 3, 100].map(|count| (arena, count)))
    {
        let mut networks: Vec<_> =
            (0..count).map(|_| random_network(arena.spec(), &mut rng)).collect();
        if arena.spec().needs_memory {
            networks.insert(
                count / 2,
                Network::from_json(include_str!("../fixtures/hidden-pole.json")).unwrap(),
            );
        }
        for max_steps in [0, 7, 2000] {
            let rules = |simd| Rules { max_steps, simd, ..Rules::default() };
            let entries = || networks.iter().zip((0..).map(Seed));
            let alone: Vec<Evaluation> = entries()
                .map(|(net, seed)| arena.score(&mut net.clone(), seed, rules(Simd::Off)))
                .collect();
            for simd in [Simd::Auto, Simd::Baseline, Simd::Off] {
                // As text, NaN equals NaN.
                assert_eq!(
                    format!("{:?}", score_networks(&**arena, entries(), rules(simd))),
                    format!("{alone:?}")
                );
            }
        }
    }
}

#[test]
fn xor_is_scored_as_defined() {
    let score = |policy: fn(f32, f32) -> f32| {
        Xor.score(&mut scripted(1, |x, out| out[0] = policy(x[0], x[1])), Seed(0), Rules::default())
    };
    let summary = |result: Evaluation| (result.fitness, result.is_solved());
    assert_eq!(summary(score(|a, b| (a - b).abs())), (16.0, true));
    assert_eq!(summary(score(|a, b| 0.375 + 0.25 * (a - b).abs())), (6.25, true));
    assert_eq!(summary(score(f32::max)), (9.0, false));
    assert_eq!(summary(score(|_, _| 0.5)), (4.0, false));
    assert_eq!(summary(score(|_, _| 100.0)), (0.0, false));
}

#[test]
fn trials_give_the_mean_and_sample_deviation() {
    let summary = Trials::of([2.0, 4.0, 6.0].map(Evaluation::new).into(), || true);
    assert_eq!((summary.fitness, summary.sd, summary.solved), (4.0, 2.0, false));
}

/// What one network scores by each path.
fn every_path(arena: &dyn Arena, network: &Network) -> Vec<Evaluation> {
    let mut results = vec![arena.score(&mut network.clone(), Seed(0), Rules::default())];
    for simd in [Simd::Auto, Simd::Off] {
        let rules = Rules { simd, ..Rules::default() };
        results.extend(score_networks(arena, [(network, Seed(0))], rules));
    }
    results
}

#[test]
fn a_network_of_another_shape_is_refused_and_plays_nothing() {
    let mut rng = Seed(1).rng();
    for &name in TaskName::ALL {
        let arena = TaskSettings { name: Some(name), ..TaskSettings::default() }.arena().unwrap();
        let task @ (inputs, outputs) = (arena.spec().inputs, arena.spec().outputs);
        assert_eq!(arena.check(task), Ok(()));
        for shape in [(inputs + 1, outputs), (inputs - 1, outputs), (inputs, outputs + 1)] {
            let expected = neatwork_arena::Error::Shape { task, network: shape };
            assert_eq!(arena.check(shape), Err(expected));
            let mut network = random_network(Spec::new(shape.0, shape.1, 1), &mut rng);
            for result in every_path(&*arena, &network) {
                assert!(result.fitness.is_nan() && result.steps == 0, "{name}: {result:?}");
            }
            assert_eq!(arena.test(&network, Simd::Auto).episodes, 0);
            assert!(arena.path(&mut network, Seed(0), Rules::default()).is_empty());
            assert!(arena.exhibits(&network, Seed(0), Rules::default()).is_empty());
        }
    }
}

#[test]
fn rows_that_do_not_divide_the_task_are_refused() {
    assert_eq!(Episodes::new(Drift).rows(2).check((1, 1)), Ok(()));
    // The maze has 10 inputs and 2 outputs.
    for rows in [3, 5, 20] {
        let arena = Maze::medium().arena().rows(rows);
        let error = arena.check((arena.spec().inputs, arena.spec().outputs)).unwrap_err();
        assert_eq!(error, neatwork_arena::Error::Rows { rows, inputs: 10, outputs: 2 });
        let network = random_network(Spec::new(arena.spec().inputs, 1, 1), &mut Seed(1).rng());
        assert!(every_path(&arena, &network).iter().all(|result| result.fitness.is_nan()));
    }
}
