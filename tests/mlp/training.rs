//! Gradients against finite differences, and training against closed forms.

use neatwork_core::{Controller, Rng, Seed, Weights};
use neatwork_mlp::{Transfer::*, *};
use neatwork_net::{Activation, Node, Source, Timing, Wiring};
use proptest::{prelude::*, test_runner::RngSeed};

fn random_cases(count: usize, (inputs, outputs): (usize, usize), rng: &mut Rng) -> Cases {
    let mut row =
        |length, shift| (0..length).map(|_| rng.within(1.0 - shift) + shift).collect::<Vec<f32>>();
    Cases::from_rows((0..count).map(|_| (row(inputs, 0.0), row(outputs, 0.5)))).unwrap()
}

/// The slope must lie between the differences on either side, which also holds at a kink.
fn assert_gradient<M: Model>(mut model: M, cases: &Cases, loss: Loss, dropout: f64) {
    let mut gradient = vec![f32::NAN; model.parameters().len()];
    let here = model.evaluate(cases, loss, dropout, &mut Seed(1).rng(), Some(&mut gradient));
    for (index, slope) in gradient.into_iter().map(f64::from).enumerate() {
        let [left, right] = [-1e-3, 1e-3].map(|step| {
            let mut moved = model.clone();
            moved.parameters()[index] += step;
            (moved.evaluate(cases, loss, dropout, &mut Seed(1).rng(), None) - here)
                / f64::from(step)
        });
        let slack = 2e-3 * (1.0 + here);
        assert!(
            left.min(right) - slack < slope && slope < left.max(right) + slack,
            "{index}: {left} {slope} {right}"
        );
    }
}

fn mlps() -> impl Strategy<Value = Mlp> {
    let layer = (1..9usize, prop::sample::select(&[Sigmoid, Tanh, Relu, Identity, Softmax][..]));
    (1..9usize, prop::collection::vec(layer, 1..4), any::<u64>()).prop_map(
        |(inputs, layers, seed)| {
            let (mut mlp, mut rng) =
                (Mlp::new(inputs, &layers, Seed(seed)).unwrap(), Seed(seed).derive(1).rng());
            mlp.parameters().iter_mut().for_each(|weight| *weight += rng.within(0.3));
            mlp
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn gradients_match_finite_differences(mlp in mlps(), count in 1..9usize, dropout in prop_oneof![Just(0.0), Just(0.3)]) {
        let cases = random_cases(count, mlp.shape(), &mut Seed(2).rng());
        for loss in [Loss::SquaredError, Loss::CrossEntropy].into_iter().filter(|&loss| mlp.check(&cases, loss).is_ok()) {
            assert_gradient(mlp.clone(), &cases, loss, dropout);
        }
    }

    #[test]
    fn the_network_and_the_file_compute_the_same(mut mlp in mlps()) {
        let (mut network, trainer) = (mlp.to_network().unwrap(), Trainer::new(mlp.clone(), Seed(1)));
        prop_assert_eq!(&Trainer::from_json(&trainer.to_json()).unwrap(), &trainer);
        for (inputs, _) in random_cases(3, mlp.shape(), &mut Seed(2).rng()).rows() {
            let expected = mlp.predict(inputs).unwrap();
            prop_assert_eq!(mlp.activate(inputs), &expected);
            prop_assert!(network.activate(inputs).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }

    #[test]
    fn an_evolved_networks_gradients_match_finite_differences(nodes in 1..7usize, seed in any::<u64>()) {
        let (mut rng, mut wiring) = (Seed(seed).rng(), Wiring::default());
        let mut builder = wiring.rebuild(3, nodes);
        for position in 3..3 + nodes {
            for from in 0..position {
                if rng.chance(0.6) {
                    builder.link(Source { timing: Timing::Direct, from }, rng.within(1.0));
                }
            }
            let activation = if position == 2 + nodes { Activation::Sigmoid } else { *rng.pick(&Activation::ALL[..7]).unwrap() };
            builder.node(Node::new(activation, 1.0 + rng.within(0.5), rng.within(1.0)));
        }
        builder.finish([2 + nodes]);
        let tunable = Tunable::new(&wiring.clone().into()).unwrap();
        prop_assert_eq!(tunable.network(), wiring.into());
        for loss in [Loss::SquaredError, Loss::CrossEntropy] {
            assert_gradient(tunable.clone(), &random_cases(4, (3, 1), &mut rng), loss, 0.0);
        }
    }
}

fn fitted(layers: &[(usize, Transfer)], cases: &Cases, training: TrainingSettings) -> Trainer<Mlp> {
    let mut trainer = Trainer::new(Mlp::new(cases.shape().0, layers, Seed(1)).unwrap(), Seed(1));
    trainer.fit(cases, None, &training, |_| {}).unwrap();
    trainer
}

#[test]
fn gradient_descent_ends_at_the_closed_form() {
    let cases = random_cases(40, (2, 2), &mut Seed(3).rng()).polynomial(2).unwrap();
    for (optimizer, learning_rate, l2) in
        [(Optimizer::Sgd, 0.3, 0.0), (Optimizer::Sgd, 0.3, 0.2), (Optimizer::Adam, 0.003, 0.2)]
    {
        let training = TrainingSettings {
            optimizer,
            learning_rate,
            l2,
            batch: 40,
            epochs: 3000,
            ..Default::default()
        };
        let (descended, exact) =
            (fitted(&[(2, Identity)], &cases, training), least_squares(&cases, l2).unwrap());
        assert!(
            descended
                .model()
                .weights()
                .iter()
                .zip(exact.weights())
                .all(|(a, b)| (a - b).abs() < 2e-3)
        );
    }
    // Half of (z − 6)² has the same minimum as z² − 12z + 2.
    let sgd = TrainingSettings {
        optimizer: Optimizer::Sgd,
        learning_rate: 0.1,
        momentum: 0.0,
        epochs: 200,
        ..Default::default()
    };
    let line = fitted(&[(1, Identity)], &Cases::from_rows([([0.0], [6.0])]).unwrap(), sgd);
    assert!((line.model().weights()[1] - 6.0).abs() < 1e-4);
}

#[test]
fn logistic_regression_finds_the_observed_odds() {
    let rows = [(0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)]
        .map(|(x, y)| ([x], [y]));
    let training = TrainingSettings {
        loss: Loss::CrossEntropy,
        learning_rate: 0.02,
        epochs: 1000,
        ..Default::default()
    };
    let trainer = fitted(&[(1, Sigmoid)], &Cases::from_rows(rows).unwrap(), training);
    assert!(
        [(0.0, 0.25), (1.0, 0.5)]
            .iter()
            .all(|&(x, p)| (trainer.model().predict(&[x]).unwrap()[0] - p).abs() < 1e-3)
    );
}

#[test]
fn training_continues_exactly_from_a_file() {
    let cases = random_cases(50, (3, 2), &mut Seed(3).rng());
    let training = |epochs| TrainingSettings {
        epochs,
        batch: 8,
        dropout: 0.2,
        l2: 0.01,
        ..Default::default()
    };
    let mut loaded =
        Trainer::from_json(&fitted(&[(8, Relu), (2, Sigmoid)], &cases, training(4)).to_json())
            .unwrap();
    assert_eq!(loaded.fit(&cases, None, &training(6), |_| {}).unwrap()[0].number, 5);
    assert_eq!(loaded, fitted(&[(8, Relu), (2, Sigmoid)], &cases, training(10)));

    let text = include_str!("../../crates/neatwork-mlp/tests/fixtures/weights-v1.json");
    let stored = Trainer::from_json(text).unwrap();
    assert_eq!(
        (stored.epochs(), stored.model().predict(&[1.0, 2.0]).unwrap(), &stored.to_json()[..]),
        (3, vec![-1.25], text)
    );
    assert!(
        Trainer::from_json(&text.replace("\"inputs\":2", "\"inputs\":3"))
            .unwrap_err()
            .to_string()
            .contains("3 weights")
    );
}

#[test]
fn a_seeded_training_is_pinned() {
    let cases = random_cases(70, (19, 3), &mut Seed(3).rng());
    let raw =
        cases.rows().map(|(x, y)| (Vec::from_iter(x.iter().map(|x| 95_000.0 + 500.0 * x)), y));
    let training = TrainingSettings { epochs: 20, dropout: 0.1, l2: 0.001, ..Default::default() };
    let trainer =
        fitted(&[(35, Tanh), (17, Relu), (3, Sigmoid)], &Cases::from_rows(raw).unwrap(), training);
    let bits = trainer.model().weights().iter().map(|weight| u64::from(weight.to_bits()));
    assert_eq!(bits.fold(Seed(0), Seed::derive), Seed(16199373356636687365));
}

#[test]
fn early_stopping_goes_back_to_the_best_epoch() {
    let [cases, held_out] = [3, 4].map(|seed| random_cases(20, (3, 1), &mut Seed(seed).rng()));
    let mut trainer =
        Trainer::new(Mlp::new(3, &[(30, Tanh), (1, Identity)], Seed(1)).unwrap(), Seed(1));
    let training = TrainingSettings {
        epochs: 5000,
        learning_rate: 0.01,
        patience: Some(30),
        ..Default::default()
    };
    let epochs = trainer.fit(&cases, Some(&held_out), &training, |_| {}).unwrap();
    let least = epochs.iter().filter_map(|epoch| epoch.held_out_loss).fold(f64::MAX, f64::min);
    assert_eq!(
        (trainer.loss(&held_out, Loss::SquaredError).unwrap(), trainer.epochs() + 30),
        (least, epochs.len() as u64)
    );
}

#[test]
fn divergence_and_bad_cases_are_errors_that_leave_sound_weights() {
    let cases = random_cases(20, (3, 1), &mut Seed(3).rng());
    let mut trainer = Trainer::new(Mlp::new(3, &[(1, Identity)], Seed(1)).unwrap(), Seed(1));
    let wild =
        TrainingSettings { optimizer: Optimizer::Sgd, learning_rate: 100.0, ..Default::default() };
    assert!(matches!(trainer.fit(&cases, None, &wild, |_| {}), Err(Error::Diverged(_))));
    assert!(Trainer::from_json(&trainer.to_json()).is_ok());

    let refusal = |cases: &Cases, training| {
        trainer.clone().fit(cases, None, &training, |_| {}).unwrap_err().to_string()
    };
    assert!(refusal(&Cases::default(), TrainingSettings::default()).contains("no cases"));
    assert!(
        refusal(&cases.polynomial(2).unwrap(), TrainingSettings::default())
            .contains("6 inputs where there must be 3")
    );
    assert!(
        refusal(&cases, TrainingSettings { loss: Loss::CrossEntropy, ..Default::default() })
            .contains("sigmoid or softmax")
    );
    assert!(matches!(
        Cases::from_rows([([0.0], [0.0]), ([f32::NAN], [0.0])]),
        Err(Error::NotFinite(1))
    ));
    assert!(
        Mlp::new(usize::MAX, &[(9, Tanh)], Seed(1)).is_err() && Mlp::new(3, &[], Seed(1)).is_err()
    );
}

#[test]
fn its_weights_evolve_to_balance_a_pole() {
    use neatwork_evolve::*;
    use neatwork_tasks::{Arena, Rules, single_pole};

    let pool =
        MlpPool { template: Mlp::new(4, &[(3, Tanh), (1, Sigmoid)], Seed(0)).unwrap(), step: 0.3 };
    let (arena, rules) = (single_pole(), Rules { max_steps: 2000, ..Rules::default() });
    let goal = GoalSettings {
        target: Some(2000.0),
        max_evaluations: Some(20_000),
        ..GoalSettings::default()
    };
    let mut search =
        Search::new(MuPlusLambda::<Mlp>::new(pool, 10, 30).unwrap(), goal, Seed(1), Workers::one())
            .unwrap();
    let fitness = |mlp: &Mlp| arena.score(&mut mlp.clone(), Seed(0), rules);
    let champion = search
        .run(&mut Fitness::new(fitness, &Workers::one()), |_: &Record| {})
        .unwrap()
        .champion
        .genome;
    assert_eq!(arena.score(&mut champion.to_network().unwrap(), Seed(0), rules).fitness, 2000.0);
}

#[test]
fn the_largest_network_saves_and_loads_with_the_state_of_its_training() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.json");
    let mlp = Mlp::new(9999, &[(1000, Sigmoid)], Seed(1)).unwrap();
    let mut trainer = Trainer::new(mlp, Seed(2));
    assert_eq!(trainer.model().clone().parameters().len(), MAX_WEIGHTS);
    let cases = random_cases(1, (9999, 1000), &mut Seed(3).rng());
    trainer
        .fit(&cases, None, &TrainingSettings { epochs: 1, ..Default::default() }, |_| {})
        .unwrap();
    trainer.save(&path).unwrap();

    let mut broken = Mlp::new(1, &[(1, Sigmoid)], Seed(1)).unwrap();
    broken.parameters()[0] = f32::NAN;
    let error = Trainer::new(broken, Seed(2)).save(&path).unwrap_err();
    assert!(error.to_string().contains("must be finite"), "{error}");
    assert!(Trainer::load(&path).unwrap() == trainer);
}
