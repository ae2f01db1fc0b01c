//! Cases in raw units, through every way to train.

use neatwork_core::{Unit, Units};
use neatwork_math::sin;
use neatwork_mlp::{Transfer::*, *};

/// A centre and a scale.
type Column = (f32, f32);

const PLAIN: Column = (0.0, 1.0);
const PASCALS: Column = (95_000.0, 5000.0);
const METRES: Column = (500.0, 300.0);

/// A curved function of three numbers within ±1, with each column then put in its units.
fn curve(inputs: [Column; 3], targets: &[Column], seed: u64) -> Cases {
    let mut rng = Seed(seed).rng();
    let rows = (0..600).map(|_| {
        let raw = inputs.map(|(centre, scale)| centre + scale * rng.within(1.0));
        let [a, b, c] = [0, 1, 2].map(|at| match inputs[at] {
            (_, 0.0) => 0.0,
            (centre, scale) => (raw[at] - centre) / scale,
        });
        let values = [0.5 * sin(2.0 * a) + 0.5 * b * b + 0.3 * c, 0.7 * c - 0.5 * a * b];
        (
            raw,
            Vec::from_iter(
                targets.iter().zip(values).map(|((centre, scale), y)| centre + scale * y),
            ),
        )
    });
    Cases::from_rows(rows).unwrap()
}

/// The least R² of any target.
fn r_squared(cases: &Cases, controller: &mut impl Controller) -> f64 {
    let of_target = |at: usize| {
        let wanted = Vec::from_iter(cases.rows().map(|(_, targets)| f64::from(targets[at])));
        let given = cases.rows().map(|(inputs, _)| f64::from(controller.activate(inputs)[at]));
        let mean = wanted.iter().sum::<f64>() / wanted.len() as f64;
        let missed: f64 = given.zip(&wanted).map(|(a, b)| (a - b) * (a - b)).sum();
        1.0 - missed / wanted.iter().map(|y| (y - mean) * (y - mean)).sum::<f64>()
    };
    (0..cases.shape().1).map(of_target).min_by(f64::total_cmp).unwrap()
}

fn blank(cases: &Cases, last: Transfer) -> Trainer<Mlp> {
    let (inputs, outputs) = cases.shape();
    Trainer::new(Mlp::new(inputs, &[(16, Tanh), (outputs, last)], Seed(1)).unwrap(), Seed(1))
}

fn train<M: Model>(mut trainer: Trainer<M>, cases: &Cases, epochs: u64) -> Trainer<M> {
    trainer.fit(cases, None, &TrainingSettings { epochs, ..Default::default() }, |_| {}).unwrap();
    trainer
}

fn reloaded(trainer: &Trainer<Mlp>) -> Trainer<Mlp> {
    Trainer::from_json(&trainer.to_json()).unwrap()
}

const AWKWARD: [([Column; 3], &[Column]); 7] = [
    ([PASCALS, (f32::MAX, 0.0), (1e-30, 0.0)], &[METRES]),
    ([PASCALS; 3], &[METRES]),
    ([PASCALS, (7e8, 0.0), (0.0, 0.0)], &[METRES]),
    ([(0.0, 1e9), (3e-6, 1e-6), PLAIN], &[(0.0, 1e7), (0.0, 1e-4)]),
    ([(1e7, 8.0), (-95_000.0, 0.1), PASCALS], &[(1e6, 4.0), METRES]),
    ([(0.0, 1e-6); 3], &[(0.0, 1e-6)]),
    ([(0.0, 1e30), (0.0, 1e-30), PLAIN], &[(0.0, 1e25)]),
];

#[test]
fn any_units_are_learnt_and_every_form_of_the_network_takes_them_raw() {
    for (inputs, targets) in AWKWARD {
        let [cases, fresh] = [1, 2].map(|seed| curve(inputs, targets, seed));
        let trainer = train(reloaded(&blank(&cases, Identity)), &cases, 300);
        let mut mlp = reloaded(&trainer).model().clone();
        let score = r_squared(&fresh, &mut mlp);
        assert!(score > 0.99, "{inputs:?}: {score}");

        let mut network = Network::from_json(&mlp.to_network().unwrap().to_json()).unwrap();
        let mut copy = Mlp::from_weights(3, mlp.layers(), mlp.weights().into()).unwrap();
        assert_eq!([r_squared(&fresh, &mut network), r_squared(&fresh, &mut copy)], [score; 2]);
    }
}

#[test]
fn training_carries_on_from_what_a_network_computes() {
    for (inputs, targets) in AWKWARD {
        let cases = curve(inputs, targets, 1);
        let half = train(blank(&cases, Identity), &cases, 5);
        assert_eq!(train(reloaded(&half), &cases, 10), train(blank(&cases, Identity), &cases, 15));

        // Steps of no size show what a new trainer, or cases in a wider range, do by themselves.
        let wider = curve(inputs.map(|(centre, scale)| (centre, 20.0 * scale)), targets, 2);
        let still = TrainingSettings { learning_rate: 0.0, epochs: 3, ..Default::default() };
        let before = r_squared(&cases, &mut half.model().clone());
        for mut trainer in [half.clone(), Trainer::new(half.model().clone(), Seed(2))] {
            trainer.fit(&wider, None, &still, |_| {}).unwrap();
            let after = r_squared(&cases, &mut trainer.model().clone());
            assert!((after - before).abs() < 1e-3, "{inputs:?}: {before} {after}");
        }

        let tunable = Tunable::new(&half.model().to_network().unwrap()).unwrap();
        let mut tuner = Trainer::new(tunable, Seed(1));
        tuner.fit(&cases, None, &still, |_| {}).unwrap();
        assert!((r_squared(&cases, &mut tuner.model().network()) - before).abs() < 1e-3);
        let tuned = r_squared(&cases, &mut train(tuner, &cases, 250).model().network());
        assert!(before < 0.95 && tuned > 0.99, "{inputs:?}: {before} {tuned}");
    }
}

#[test]
fn weights_that_were_written_by_hand_are_not_taken_for_a_random_start() {
    let mlp = Mlp::from_weights(3, &[(1, Identity)], vec![0.005, 0.0, 0.0, 0.0]).unwrap();
    let trainer = train(Trainer::new(mlp.clone(), Seed(1)), &curve([PASCALS; 3], &[METRES], 1), 0);
    assert_eq!(trainer.model(), &mlp);
}

#[test]
fn cases_may_come_one_at_a_time() {
    let cases = curve([PASCALS, (2e-6, 1e-6), PLAIN], &[METRES], 1);
    let single = |row| Cases::from_rows([row]).unwrap();
    let (inputs, targets) = cases.rows().next().unwrap();
    let mut trainer = train(blank(&cases, Identity), &single((inputs, targets)), 1000);
    assert!((trainer.model().predict(inputs).unwrap()[0] / targets[0] - 1.0).abs() < 1e-3);
    // One row says nothing of the spreads, so the start is a poor one.
    for row in (0..100).flat_map(|_| cases.rows()) {
        trainer = train(trainer, &single(row), 1);
    }
    let score = r_squared(&cases, &mut trainer.model().clone());
    assert!(score > 0.98, "{score}");
}

#[test]
fn losses_are_in_the_targets_units() {
    let cases = curve([PASCALS; 3], &[METRES, (1e6, 100.0)], 1);
    let mut trainer = train(blank(&cases, Identity), &cases, 5);
    let still = TrainingSettings { learning_rate: 0.0, epochs: 1, ..Default::default() };
    let epoch = trainer.fit(&cases, Some(&cases), &still, |_| {}).unwrap()[0];
    let errors = cases.rows().flat_map(|(inputs, targets)| {
        trainer.model().predict(inputs).unwrap().into_iter().zip(targets).map(|(y, t)| y - t)
    });
    let by_hand = errors.map(|error| 0.5 * f64::from(error * error)).sum::<f64>() / 600.0;
    for loss in [epoch.loss, epoch.held_out_loss.unwrap()] {
        assert!((loss / by_hand - 1.0).abs() < 1e-4, "{loss} {by_hand}");
    }
}

#[test]
fn a_linear_models_weights_are_its_raw_slope_and_intercept() {
    let line = (0..200).map(|x| x as f32).map(|x| ([x], [3.0 * x + 50.0]));
    let cases = Cases::from_rows(line).unwrap();
    let mlp = Mlp::new(1, &[(1, Identity)], Seed(1)).unwrap();
    let descended = train(Trainer::new(mlp, Seed(1)), &cases, 1000).model().clone();
    for fit in [descended, least_squares(&cases, 0.0).unwrap()] {
        let &[slope, intercept] = fit.weights() else { panic!("{fit:?}") };
        assert!((slope - 3.0).abs() < 0.01 && (intercept - 50.0).abs() < 0.5, "{fit:?}");
    }
    // The penalty is on the raw slope: covariance / (variance + l2), with a variance of 3333.25.
    assert!((least_squares(&cases, 3333.25).unwrap().weights()[0] - 1.5).abs() < 1e-5);
}

#[test]
fn least_squares_sees_a_small_column_beside_a_large_one() {
    let mut rng = Seed(1).rng();
    let rows = (0..50).map(|_| {
        let (a, b, c) = (rng.within(1.0), rng.within(1.0), rng.index(4) as f32);
        ([1e9 * a, 1e-6 * b, 8e6 + c, 95_000.0, 1e-20 * rng.normal()], [a + b + 0.3 * c])
    });
    let cases = Cases::from_rows(rows).unwrap();
    for l2 in [0.0, 1e-18] {
        assert!(r_squared(&cases, &mut least_squares(&cases, l2).unwrap()) > 0.9999);
    }
    // This penalty silences the small columns, and must leave the others be.
    assert!(r_squared(&cases, &mut least_squares(&cases, 0.01).unwrap()) > 0.4);
}

#[test]
fn cases_of_ordinary_size_and_bounded_outputs_are_left_as_they_are() {
    let classes = |inputs| {
        let cases = curve(inputs, &[PLAIN], 1);
        Cases::from_rows(cases.rows().map(|(x, y)| (x, [y[0] > 0.2, y[0] <= 0.2].map(f32::from))))
            .unwrap()
    };
    let (plain, raw) = (classes([PLAIN; 3]), classes([PASCALS; 3]));
    for last in [Sigmoid, Softmax, Tanh, Identity] {
        let mut unscaled = blank(&plain, last);
        let off = TrainingSettings { scaling: Scaling::Off, ..Default::default() };
        unscaled.fit(&plain, None, &off, |_| {}).unwrap();
        assert_eq!(train(blank(&plain, last), &plain, 100).model(), unscaled.model());

        let scaled = train(blank(&raw, last), &raw, 100);
        let is_right =
            |(x, y): &(&[f32], &[f32])| (scaled.model().predict(x).unwrap()[0] - y[0]).abs() < 0.5;
        assert!(raw.rows().filter(is_right).count() > 510, "{last:?}");
    }
}

#[test]
fn a_rectified_output_is_scaled_and_keeps_its_zero() {
    let cases = curve([PASCALS; 3], &[(0.0, 300.0)], 1);
    let cases = Cases::from_rows(cases.rows().map(|(x, y)| (x, [y[0].max(0.0)]))).unwrap();
    assert!(r_squared(&cases, &mut train(blank(&cases, Relu), &cases, 300).model().clone()) > 0.98);
}

#[test]
fn what_cannot_be_learnt_or_read_is_refused_by_name() {
    let refusal = |mut trainer: Trainer<Mlp>, cases: &Cases| {
        let before = trainer.clone();
        let error = trainer.fit(cases, None, &TrainingSettings::default(), |_| {}).unwrap_err();
        assert_eq!(trainer, before);
        error.to_string()
    };
    let cases = curve([PASCALS; 3], &[PLAIN, METRES], 1);
    let error = refusal(blank(&cases, Sigmoid), &cases);
    assert!(error.contains("target 1") && error.contains("Transfer::Identity"), "{error}");
    let line = Trainer::new(Mlp::new(3, &[(1, Identity)], Seed(1)).unwrap(), Seed(1));
    assert!(refusal(line, &curve([(0.0, 1e-30); 3], &[(0.0, 1e30)], 1)).contains("other units"));

    let stored = include_str!("../../crates/neatwork-mlp/tests/fixtures/weights-v2.json");
    for (from, to, cure) in [
        ("\"scale\":2.0", "\"scale\":0.0", "above 0"),
        ("\"columns\":{\"inputs\":[", "\"columns\":{\"inputs\":[],\"other\":[", "0 input columns"),
        ("\"epochs\"", "\"origin\":\"random\",\"epochs\"", "remove \"origin\""),
        ("\"version\":2", "\"version\":3", "3"),
    ] {
        let error = Trainer::from_json(&stored.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cure), "{error}");
    }
}

#[test]
fn a_stored_network_with_centres_opens_whole() {
    let text = include_str!("../../crates/neatwork-mlp/tests/fixtures/weights-v2.json");
    let stored = Trainer::from_json(text).unwrap();
    // 0.5 × (95,003 − 95,000) + 0.25, and 1,000,000.
    assert_eq!(stored.model().predict(&[95_003.0]).unwrap(), [1_000_001.75]);
    assert_eq!(stored.to_json(), text);
}

#[test]
fn a_conversion_computes_the_same_in_raw_units() {
    let [a, b, y] =
        [(50.0, 4.0), (-1.0, 0.01), (300.0, 20.0)].map(|(centre, scale)| Unit { centre, scale });
    let units = Units { inputs: vec![a, b], outputs: vec![y], ..Units::default() };
    let mut rng = Seed(1).rng();
    for layers in [&[(1, Identity)][..], &[(3, Tanh), (1, Identity)]] {
        for centres in [&[][..], &[0.5, 0.0, -0.25]] {
            let template = Mlp::new(2, layers, Seed(1)).unwrap();
            let weights =
                template.weights().iter().map(|_| rng.normal()).chain(centres.iter().copied());
            let standard = Mlp::from_weights(2, layers, weights.collect()).unwrap();
            let conversion =
                standard.conversion(&units, &mut MlpPool { template, step: 0.1 }).unwrap();
            let mut weights = conversion.base.weights().to_vec();
            for term in conversion.terms {
                weights[term.to] += term.factor as f32 * standard.weights()[term.from];
            }
            let raw =
                Mlp::from_weights(2, layers, weights).unwrap().predict(&[52.0, -1.01]).unwrap()[0];
            assert!((raw - 300.0 - 20.0 * standard.predict(&[0.5, -1.0]).unwrap()[0]).abs() < 0.01);
        }
    }
}

#[test]
fn the_default_search_evolves_it_in_raw_units_given_their_ranges() {
    use neatwork_core::{InputRange, InputStats};
    use neatwork_evolve::*;

    let rows =
        (0..20).map(|i| i as f32).map(|i| ([96_000.0 - 100.0 * i], [500.0 + 300.0 * sin(0.2 * i)]));
    let cases = Cases::from_rows(rows).unwrap();
    let pool =
        MlpPool { template: Mlp::new(1, &[(4, Tanh), (1, Identity)], Seed(0)).unwrap(), step: 0.3 };
    let strategy = Adaptive::<Mlp>::new(pool, None, AdaptationSettings::default()).unwrap();
    let goal = GoalSettings {
        target: Some(0.99),
        max_evaluations: Some(20_000),
        ..GoalSettings::default()
    };
    let mut search = Search::new(strategy, goal, Seed(1), Workers::one()).unwrap();
    let ranges = vec![Some(InputRange { low: 94_100.0, high: 96_000.0 })];
    search.expect_inputs(1, Some(InputStats { ranges, ..Default::default() }));
    let fitness = |mlp: &Mlp| r_squared(&cases, &mut mlp.clone());
    let outcome = search.run(&mut Fitness::new(fitness, &Workers::one()), |_: &Record| {}).unwrap();
    let score = r_squared(&cases, &mut outcome.champion.genome.to_network().unwrap());
    assert!(score >= 0.99, "{score}");
}

#[test]
fn neither_a_sentinel_nor_a_narrow_first_call_nor_serde_spoils_the_units() {
    for (centre, scale) in [(0.0, 1.0), (95_000.0, 3000.0)] {
        let xs = Vec::from_iter((0..500).map(|step| step as f32 / 250.0 - 1.0));
        let rows = Vec::from_iter(xs.iter().map(|&x| ([centre + scale * x], [x * x + x])));
        let cases = |rows: &[([f32; 1], [f32; 1])]| Cases::from_rows(rows.iter().copied()).unwrap();
        let fresh = || Mlp::new(1, &[(16, Tanh), (1, Identity)], Seed(1)).unwrap();
        let error_after = |mlp: Mlp, calls: &[(&[_], usize)]| {
            let mut trainer = Trainer::new(mlp, Seed(1));
            for &(rows, epochs) in calls {
                let training = TrainingSettings { epochs: epochs as _, ..Default::default() };
                trainer.fit(&cases(rows), None, &training, |_| {}).unwrap();
            }
            trainer.loss(&cases(&rows), Loss::SquaredError).unwrap()
        };
        let mut spiked = rows.clone();
        spiked[7].0 = [centre + 9999.0 * scale];
        let loaded = serde_json::from_str(&serde_json::to_string(&fresh()).unwrap()).unwrap();
        let errors = [
            error_after(fresh(), &[(&spiked, 300)]),
            error_after(fresh(), &[(&rows[..10], 1), (&rows, 300)]),
            error_after(loaded, &[(&rows, 300)]),
        ];
        // The targets' variance is 0.42.
        assert!(errors.iter().all(|&error| error < 0.02), "{centre}: {errors:?}");
    }
}
