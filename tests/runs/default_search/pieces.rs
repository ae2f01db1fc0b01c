//! The pieces of the default search, each alone.

use neatwork::{
    core::{Checked, InputRange, InputStats, Rng, Weights},
    evolve::{Vector, VectorSettings, es::*},
    genome::{GenePool, Genome},
    prelude::*,
};

fn pool(inputs: usize, recurrent: bool) -> GenePool {
    let mut settings = Settings::new(Preset::Default, None).genome;
    settings.recurrent = recurrent;
    GenePool::new(inputs, 2, settings).unwrap()
}

/// Three inputs: one far from 0, one that nearly follows it, and one that is tiny.
fn row(rng: &mut Rng) -> Vec<f32> {
    let place = 5000.0 + 300.0 * rng.normal();
    vec![place, place + 60.0 * rng.normal(), 1e-4 * rng.normal()]
}

fn standardiser(rows: &[Vec<f32>]) -> Standardiser {
    let mut standardiser = Standardiser::default();
    let ranges = vec![Some(InputRange { low: 0.0, high: 1.0 }); 3];
    standardiser.note(&InputStats { ranges, rows: rows.into() });
    standardiser
}

#[test]
fn a_mild_correlation_is_nearly_left_alone() {
    let mut rng = Seed(1).rng();
    let mut row = || {
        let first = rng.normal();
        vec![first, 0.5 * first + 0.87 * rng.normal(), rng.normal()]
    };
    let units = standardiser(&Vec::from_iter((0..500).map(|_| row()))).units(Scaling::Whitened);
    // Whitening a correlation of 0.5 in full would take 0.58 of the first input from the second.
    assert!((-0.15..0.0).contains(&units.whitening[3]), "{:?}", units.whitening);
}

#[test]
fn arbitrary_units_are_tried_both_whitened_and_not() {
    let mut rng = Seed(1).rng();
    let celsius = Vec::from_iter((0..500).map(|_| 2.0 + rng.within(5.0)));
    let rows = Vec::from_iter(celsius.iter().map(|&x| vec![x, x + 273.0, x * x]));
    let [common, units] =
        [Scaling::Common, Scaling::Whitened].map(|scaling| standardiser(&rows).units(scaling));
    assert!(common.inputs[0].centre == 0.0 && (common.inputs[1].centre - 275.0).abs() < 1.0);
    assert!(common.whitening.is_empty());
    // The second input says nothing that the first does not.
    for row in &rows {
        let standard =
            |k: usize| (f64::from(row[k]) - units.inputs[k].centre) / units.inputs[k].scale;
        let second: f64 = (0..3).map(|k| units.whitening[3 + k] * standard(k)).sum();
        assert!(second.abs() < 0.3, "{second}");
    }
}

/// The starts that are left after 12 rounds, in which the first one's scores are `lead` ahead.
fn after_a_race(lead: f64, scores_vary: bool) -> Vec<u64> {
    let (mut pool, mut portfolio) = (pool(3, false), Portfolio::<Genome>::default());
    let (mut left, mut rng) = (Vec::new(), Seed(1).rng());
    for round in 0..12u8 {
        let request = Request { seed: Seed(round.into()), count: None, scores_vary };
        left.clear();
        for Proposal { id, .. } in portfolio.ask(&mut pool, request) {
            // All gain steadily, so none stalls.
            let score = f64::from(round) + rng.unit() + lead * f64::from(id.start.0 == 1);
            portfolio.tell(id, &score.into());
            left.push(id.start.0);
        }
    }
    left.dedup();
    left
}

#[test]
fn a_race_drops_a_clear_laggard_and_under_noise_else_the_smaller() {
    for scores_vary in [false, true] {
        assert_eq!(after_a_race(5.0, scores_vary), [1]);
        assert_eq!(after_a_race(-5.0, scores_vary), [2]);
    }
    assert_eq!(after_a_race(0.0, false), [1, 2]);
    assert_eq!(after_a_race(0.0, true), [2]);
}

#[test]
fn whitened_inputs_are_uncorrelated_and_a_model_folds_them_into_its_weights() {
    let mut rng = Seed(1).rng();
    let rows = Vec::from_iter((0..500).map(|_| row(&mut rng)));
    let units = standardiser(&rows).units(Scaling::Whitened);
    let whiten = |row: &Vec<f32>| {
        let standard =
            |k: usize| (f64::from(row[k]) - units.inputs[k].centre) / units.inputs[k].scale;
        [0, 1, 2]
            .map(|i| (0..3).map(|k| units.whitening[3 * i + k] * standard(k)).sum::<f64>() as f32)
    };
    let white = Vec::from_iter(rows.iter().map(whiten));
    for (i, j) in [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)] {
        let product = white.iter().map(|row| row[i] * row[j]).sum::<f32>() / 500.0;
        // Whitening stops a few hundredths short, so that it cannot magnify without bound.
        assert!((product - f32::from(i == j)).abs() < 0.07, "{i}, {j}: {product}");
    }

    let mut checked = 0;
    for seed in 0..20 {
        let (mut pool, mut rng) = (pool(3, seed % 2 == 1), Seed(seed).rng());
        let mut genome = Genome::random(&mut pool, &mut rng);
        (0..4).for_each(|_| neatwork::core::Grow::grow(&mut genome, &mut pool, &mut rng));
        genome.set_weights(&Vec::from_iter(genome.weights().iter().map(|_| rng.within(0.5))));
        // Only a node that reads all inputs, or none, takes them white.
        let reads = |link: neatwork::genome::LinkGene| {
            let alike =
                genome.links().filter(|other| (other.to, other.timing) == (link.to, link.timing));
            alike.filter(|other| other.from < genome.bias()).count()
        };
        if genome.links().any(|link| reads(link) % 3 != 0) {
            continue;
        }
        checked += 1;
        let mut raw = Model::new(genome.clone(), units.clone(), &mut pool).current().network();
        let mut standard = genome.network();
        for (row, white) in rows.iter().zip(&white).take(10) {
            assert!(
                (raw.activate(row)[0] - standard.activate(white)[0]).abs() < 1e-3,
                "seed {seed}"
            );
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn growth_keeps_what_the_mean_does() {
    for seed in 0..20 {
        let (mut pool, mut rng) = (pool(3, seed % 2 == 1), Seed(seed).rng());
        let mut genome = Genome::random(&mut pool, &mut rng);
        let (size, mut before) = (genome.weights().len(), genome.network());
        let mut distribution =
            Distribution::new(genome.weights().iter().map(|&x| x.into()).collect(), 0.3, 20);
        grow(&mut genome, &mut distribution, 5, &mut pool, &Parameters::default(), &mut rng);
        genome.set_weights(&Vec::from_iter(distribution.mean().iter().map(|&x| x as f32)));
        assert!(genome.weights().len() > size && distribution.is_sound(genome.weights().len()));
        let mut after = genome.network();
        for row in [[0.3, -1.0, 0.5], [1.0, 0.2, 0.0]] {
            assert_eq!(before.activate(&row), after.activate(&row));
        }
    }
}

/// The valley runs along no axis. With a scale for each coordinate alone, it is still above 100.
#[test]
fn a_distribution_of_many_dimensions_follows_a_slanted_valley() {
    let valley = |x: &[f64]| {
        let along = x.iter().sum::<f64>() / 200.0;
        let across: f64 = x.iter().map(|x| (x - along) * (x - along)).sum();
        1000.0 * across + 200.0 * (along - 1.0) * (along - 1.0)
    };
    let (mut distribution, mut rng) = (Distribution::new(vec![0.0; 200], 0.1, 0), Seed(1).rng());
    for _ in 0..3000 {
        let told =
            distribution.ask(20, Sampling::Independent, &mut rng).into_iter().map(|sample| {
                let score = -valley(&Vec::from_iter(sample.point().iter().map(|&x| x.into())));
                (sample, score)
            });
        distribution.tell(&Vec::from_iter(told), Rates::default());
    }
    assert!(valley(distribution.mean()) < 0.01, "{}", valley(distribution.mean()));
}

fn bowl(vector: &Vector) -> f64 {
    -vector.0.iter().map(|&x| f64::from((x - 1.0) * (x - 1.0))).sum::<f64>()
}

/// The favourite after 300 rounds on a bowl with this much noise. `choose` takes out of those that
/// wait the candidates that are told after a round.
fn search(
    seed: u64,
    noise: f64,
    mut choose: impl FnMut(&mut Vec<Proposal<Vector>>) -> Vec<Proposal<Vector>>,
) -> Vector {
    let mut shape = VectorSettings { length: 6, ..Default::default() }.checked().unwrap();
    let (mut portfolio, mut waiting) = (Portfolio::default(), Vec::new());
    for round in 0..300 {
        let seed = Seed(seed).derive(round);
        let request = Request { seed, count: None, scores_vary: noise > 0.0 };
        waiting.extend(portfolio.ask(&mut shape, request));
        for Proposal { id, genome, .. } in choose(&mut waiting) {
            let luck = Seed(genome.0[0].to_bits().into())
                .derive(crc32fast::hash(format!("{id:?}").as_bytes()).into());
            portfolio.tell(id, &(bowl(&genome) + noise * f64::from(luck.rng().normal())).into());
        }
    }
    portfolio.favourite().unwrap()
}

#[test]
fn the_order_in_which_a_round_is_told_changes_nothing() {
    for noise in [0.0, 0.3] {
        let reversed = search(1, noise, |waiting| waiting.drain(..).rev().collect());
        assert_eq!(search(1, noise, std::mem::take), reversed);
    }
}

#[test]
fn samples_may_come_late_or_never() {
    let median = |noise: f64| {
        let mut scores = Vec::from_iter((0..21).map(|seed| {
            let mut rng = Seed(seed).rng();
            bowl(&search(seed, noise, |waiting| {
                waiting.retain(|_| !rng.chance(0.02));
                waiting.extract_if(.., |_| rng.chance(0.6)).collect()
            }))
        }));
        scores.sort_by(f64::total_cmp);
        scores[10]
    };
    assert!(median(0.0) > -1e-3);
    let noisy = median(0.3);
    assert!(noisy > -0.1, "{noisy}");
}

/// The favourite after 300 noisy rounds. `play` is given each candidate and its episode's normal draw.
fn noisy_search(parameters: Parameters, seed: u64, play: fn(&Vector, f64) -> Evaluation) -> Vector {
    let mut shape = VectorSettings { length: 6, ..Default::default() }.checked().unwrap();
    let mut portfolio = Portfolio::new(Checked::new(parameters).unwrap());
    for seed in (0..300).map(|round| Seed(seed).derive(round)) {
        let request = Request { seed, count: None, scores_vary: true };
        for Proposal { id, genome, episode, .. } in portfolio.ask(&mut shape, request) {
            let luck = f64::from(seed.derive(episode.into()).rng().normal());
            portfolio.tell(id, &play(&genome, luck));
        }
    }
    portfolio.favourite().unwrap()
}

#[test]
fn luck_that_an_episode_shares_is_taken_out() {
    let [with, without] = [true, false].map(|removes_luck| {
        let parameters = Parameters { removes_luck, ..Default::default() };
        let play = |genome: &Vector, luck: f64| (bowl(genome) + 100.0 * luck).into();
        (0..10).map(|seed| bowl(&noisy_search(parameters.clone(), seed, play)) / 10.0).sum::<f64>()
    });
    assert!(with > -0.1 && with > without / 2.0, "{with} against {without}");
}

#[test]
fn a_bonus_for_staying_alive_is_left_out_of_the_ranking() {
    // Each step earns 1 and the speed. Episodes are longest at rest, and speed earns most at 1.
    fn play(genome: &Vector, luck: f64) -> Evaluation {
        let speed = f64::from(genome.0[0]);
        let steps = (1000.0 + 100.0 * luck) / (1.0 + speed * speed);
        Evaluation::new(steps * (1.0 + 0.3 * speed)).with_steps(steps as u64)
    }
    let [with, without] = [0.95, 0.0].map(|survival_discount| {
        noisy_search(Parameters { survival_discount, ..Default::default() }, 1, play).0[0]
    });
    // The whole fitness peaks at a speed of 0.147.
    assert!(with > 0.4 && (without - 0.147).abs() < 0.1, "{with} against {without}");
}

#[test]
fn noise_that_changes_no_ranking_costs_no_precision() {
    assert!(bowl(&search(1, 1e-12, std::mem::take)) > -1e-6);
}
