//! The default search in users' own units, and under noise.

mod pieces;
mod sensors;

use neatwork::{
    SettingsFile, TaskName,
    arena::{Rules, trials},
    evolve::{
        AdaptationSettings, Adaptive, Kept, Next, Noise, Strategy, Vector, VectorSettings, Workers,
    },
    prelude::*,
};

const OPEN: f64 = f64::INFINITY;
/// For two inputs, what is added to a standard value after what multiplies it.
type Units = [(f32, f32); 2];
const KELVIN_AND_VOLTS: Units = [(293.0, 5.0), (0.0, 0.0002)];

/// The root mean square error against `wanted`, on a grid of two standard values within ±1.
fn error(net: &mut Network, units: Units, wanted: fn(f32, f32) -> f32) -> f32 {
    let square = |cell: u8| {
        let [a, b] = [cell % 5, cell / 5].map(|step| f32::from(step) / 2.0 - 1.0);
        let inputs = [units[0].0 + units[0].1 * a, units[1].0 + units[1].1 * b];
        let miss = net.activate(&inputs)[0] - wanted(a, b);
        miss * miss / 25.0
    };
    (0..25).map(square).sum::<f32>().sqrt()
}

fn slope(a: f32, b: f32) -> f32 {
    0.55 + 0.1 * a - 0.15 * b
}

fn fit(seed: u64, target: f64, budget: u64) -> Neat<'static> {
    Neat::new(2, 1).seed(seed).threads(1).minimize().target(target).max_evaluations(budget)
}

#[test]
fn any_units_are_learnt_and_the_champion_takes_them_raw() {
    for units in
        [[(0.0, 1.0); 2], [(0.0, 1000.0); 2], [(-4e5, 1e4), (0.003, 1e-4)], KELVIN_AND_VOLTS]
    {
        for seed in 0..10 {
            let outcome = fit(seed, 0.01, 2000).run(|net| error(net, units, slope)).unwrap();
            let mut saved = Network::from_json(&outcome.champion.to_json()).unwrap();
            assert!(error(&mut saved, units, slope) <= 0.01, "{units:?}, seed {seed}");
        }
    }
}

#[test]
fn thousands_of_weights_are_learnt_in_raw_units() {
    let mut rng = Seed(1).rng();
    let rows = [(); 3].map(|()| Vec::from_iter((0..300).map(|_| 293.0 + rng.within(5.0))));
    let miss = |net: &mut Network| {
        let outputs = net.activate_rows(&rows.concat());
        outputs.iter().zip([0.2, 0.5, 0.7].iter().cycle()).map(|(y, t)| (y - t).abs()).sum::<f32>()
    };
    // Answering 0.5 to all misses by 2.
    let neat = |threads| Neat::new(300, 4).seed(1).threads(threads).minimize().target(0.2);
    let [mut one, two] =
        [1, 2].map(|threads| neat(threads).max_evaluations(20_000).run(miss).unwrap());
    assert!(one.solved && miss(&mut one.champion) <= 0.2, "{}", one.fitness);
    assert_eq!((one.champion, one.evaluations), (two.champion, two.evaluations));
}

#[test]
fn an_own_loop_that_plays_copies_learns_the_units_too() {
    for seed in 0..5 {
        let mut evolution = fit(seed, 0.01, 5000).population(30).start().unwrap();
        while evolution.stop_reason().is_none() {
            let generation = evolution.ask();
            let play = |net: &Network| error(&mut net.clone(), KELVIN_AND_VOLTS, slope);
            let scores = Vec::from_iter(generation.networks.iter().map(play));
            evolution.tell(&generation, scores).unwrap();
        }
        assert!(evolution.outcome().unwrap().solved, "seed {seed}");
    }
}

#[test]
fn a_champion_in_any_units_is_a_good_start() {
    let fitness = |net: &mut Network| error(net, KELVIN_AND_VOLTS, slope);
    let (mut afresh, mut carried_on) = (0, 0);
    for seed in 0..20 {
        let start = fit(seed, 0.02, 2000).run(fitness).unwrap().champion;
        afresh += fit(seed, 0.01, 9000).run(fitness).unwrap().evaluations;
        carried_on +=
            fit(seed, 0.01, 9000).start_from_network(&start).run(fitness).unwrap().evaluations;
    }
    assert!(carried_on < afresh, "{carried_on} against {afresh}");
}

#[test]
fn targets_far_from_0_and_1_are_learnt() {
    let line: fn(f32, f32) -> f32 = |a, b| 400.0 + 150.0 * a - 80.0 * b;
    let bowl: fn(f32, f32) -> f32 = |a, b| 300.0 + 200.0 * a * a + 50.0 * b;
    let far: fn(f32, f32) -> f32 = |a, b| -3e5 + 2e4 * a * b;
    let cases = [
        ([-OPEN, OPEN], line, 1.0),
        ([0.0, OPEN], line, 1.0),
        ([0.0, 1000.0], line, 8.0),
        ([-OPEN, OPEN], bowl, 5.0),
        ([0.0, OPEN], bowl, 5.0),
        ([-OPEN, 0.0], far, 1000.0),
    ];
    for ([low, high], wanted, tolerance) in cases {
        for seed in 0..5 {
            let neat = fit(seed, tolerance, 50_000).output_range(low, high);
            let outcome = neat.run(|net| error(net, KELVIN_AND_VOLTS, wanted)).unwrap();
            assert!(SettingsFile::parse(&outcome.settings.to_toml()).is_ok());
            assert!(outcome.solved, "{low} to {high}, seed {seed}: {}", outcome.fitness);
        }
    }
    // The best constant is off by 120.
    let classic = fit(1, 60.0, 30_000).preset(Preset::Classic).output_range(0.0, 1000.0);
    assert!(classic.run(|net| error(net, [(0.0, 1.0); 2], line)).unwrap().solved);
}

#[test]
fn a_set_population_keeps_its_best() {
    let mut best = f64::INFINITY;
    let watch = |record: &Record| {
        assert!(record.generation_best <= best, "generation {}", record.generation);
        best = record.generation_best;
    };
    let neat = fit(1, 0.0, 4000).population(16).observe(watch);
    // Validation scores the champion again, which would hide a strategy that had lost it.
    let neat = neat.configure(|settings| settings.goal.noise = neatwork::evolve::Noise::Absent);
    neat.run(|net| error(net, KELVIN_AND_VOLTS, slope)).unwrap();
}

/// Without hidden nodes, or with a policy that only spins, it scores below −700.
#[test]
fn the_noisy_pendulum_is_swung_up() {
    let arena = Settings::new(Preset::Default, Some(TaskName::Pendulum)).task.arena().unwrap();
    let mut means = Vec::from_iter((0..7).map(|seed| {
        let outcome = Neat::task(TaskName::Pendulum).seed(seed).max_evaluations(5000).solve();
        trials(&*arena, &outcome.unwrap().champion, 200, Seed(99), Rules::default()).fitness
    }));
    means.sort_by(f64::total_cmp);
    assert!(means[3] > -200.0, "{means:?}");
}

/// In some episodes a good policy hardly moves, so units that are taken from one alone are tiny.
#[test]
fn samples_around_a_noisy_champion_stay_good() {
    let pendulum = |seed| Neat::task(TaskName::Pendulum).seed(seed).max_evaluations(4000);
    let champion = pendulum(1).solve().unwrap().champion;
    for seed in 1..=12 {
        let mut means = Vec::new();
        let neat = pendulum(seed).start_from_network(&champion);
        neat.observe(|record: &Record| means.push(record.mean)).solve().unwrap();
        let mean = means.iter().sum::<f64>() / means.len() as f64;
        assert!(mean > -600.0, "seed {seed}: {mean}");
    }
}

#[test]
fn any_scores_leave_a_state_that_json_can_hold() {
    let (workers, mut rng) = (Workers::one(), Seed(1).rng());
    for population in [None, Some(3), Some(40)] {
        let shape = VectorSettings { length: 3, ..Default::default() }.checked().unwrap();
        let mut strategy: Adaptive<Vector> =
            Adaptive::new(shape, population, AdaptationSettings::default()).unwrap();
        strategy.start(Next::new(Seed(0), &workers));
        for generation in 1..600 {
            let scores = [f64::NAN, OPEN, -OPEN, f64::MAX, f64::MIN, 0.0, 1.0];
            let told = Vec::from_iter(
                strategy.candidates().iter().map(|_| scores[rng.index(scores.len())].into()),
            );
            let mut next = Next::new(Seed(generation), &workers);
            next.noise = if generation % 300 < 100 { Noise::Absent } else { Noise::Present };
            next.reserved = rng.index(population.unwrap_or(0));
            strategy.advance(&told, next);
            assert!(
                population.is_none_or(|size| strategy.candidates().len() == size - next.reserved)
            );
            strategy = serde_json::from_str(&serde_json::to_string(&strategy).unwrap()).unwrap();
        }
    }
}

#[test]
fn a_network_without_links_is_grown_and_no_weight_passes_its_limit() {
    for seed in 0..5 {
        let neat = fit(seed, 0.01, 20_000)
            .configure(|settings| settings.genome.start = neatwork::genome::Start::Unconnected);
        assert!(neat.run(|net| error(net, [(0.0, 1.0); 2], slope)).unwrap().solved, "seed {seed}");
    }
    let shape = VectorSettings { length: 3, ..Default::default() }.checked().unwrap();
    let settings = AdaptationSettings { max_weight: 2.0, ..Default::default() };
    let (mut strategy, workers) =
        (Adaptive::<Vector>::new(shape, None, settings).unwrap(), Workers::one());
    strategy.start(Next::new(Seed(0), &workers));
    for generation in 1..100 {
        let told = Vec::from_iter(strategy.candidates().iter().map(|one| one.0[0].into()));
        strategy.advance(&told, Next::new(Seed(generation), &workers));
    }
    assert_eq!(strategy.favourite().unwrap().0[0], 2.0);
}
