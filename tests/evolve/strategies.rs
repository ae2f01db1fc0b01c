//! One contract for every strategy, and then what each is good at.

use neatwork_core::{Checked, Seed};
use neatwork_evolve::*;
use serde::{Serialize, de::DeserializeOwned};

fn shape(length: usize) -> Checked<VectorSettings> {
    VectorSettings { length, ..Default::default() }.checked().unwrap()
}

fn sphere(v: &Vector) -> f64 {
    v.0.iter().map(|&x| f64::from(x - 0.5) * f64::from(x - 0.5)).sum()
}

fn minimize<S: Strategy>(strategy: S, target: f64, budget: u64) -> Search<S> {
    let goal = GoalSettings {
        objective: Objective::Minimize,
        target: Some(target),
        max_evaluations: Some(budget),
        ..GoalSettings::default()
    };
    Search::new(strategy, goal, Seed(1), Workers::one()).unwrap()
}

fn run<S: Strategy<Genome = Vector>>(
    search: &mut Search<S>,
    fitness: impl Fn(&Vector) -> f64 + Sync,
) -> Outcome<Vector> {
    search.run(&mut Fitness::new(fitness, &search.workers().clone()), |_: &Record| {}).unwrap()
}

fn holds_the_contract<S: Strategy<Genome = Vector> + Serialize + DeserializeOwned>(
    make: impl Fn() -> S,
) {
    let straight = run(&mut minimize(make(), 0.0, 3000), sphere);
    assert_eq!((straight.evaluations, straight.stop), (3000, StopReason::Evaluations));
    assert_eq!(straight.champion.evaluation.fitness, sphere(&straight.champion.genome));

    // Stopped within a generation, saved, loaded, and carried on with other threads.
    let mut search = minimize(make(), 0.0, 1234);
    run(&mut search, sphere);
    let mut bytes = Vec::new();
    ciborium::into_writer(&search, &mut bytes).unwrap();
    let mut loaded: Search<S> = ciborium::from_reader(&bytes[..]).unwrap();
    loaded.set_workers(Workers::new(3).unwrap());
    loaded.set_goal(GoalSettings { max_evaluations: Some(3000), ..loaded.goal().clone() }).unwrap();
    assert_eq!(run(&mut loaded, sphere), straight);

    let goal = GoalSettings { max_evaluations: Some(3000), ..GoalSettings::default() };
    let negated =
        run(&mut Search::new(make(), goal, Seed(1), Workers::one()).unwrap(), |v| -sphere(v));
    assert_eq!(negated.champion.genome, straight.champion.genome);
}

#[test]
fn every_strategy_counts_resumes_and_minimises_exactly() {
    holds_the_contract(|| {
        Generational::new(shape(8), 100, BreedingSettings { threshold: 1.5, ..Default::default() })
            .unwrap()
    });
    holds_the_contract(|| Adaptive::new(shape(8), None, AdaptationSettings::default()).unwrap());
    holds_the_contract(|| {
        Adaptive::new(
            shape(8),
            Some(3),
            AdaptationSettings { full_covariance: 0, ..Default::default() },
        )
        .unwrap()
    });
    holds_the_contract(|| SteadyState::new(shape(8), 50, BreedingSettings::default()).unwrap());
    holds_the_contract(|| MuPlusLambda::new(shape(8), 5, 20).unwrap());
    holds_the_contract(|| MuPlusLambda::hill_climbing(shape(8)));
    holds_the_contract(|| RandomGuessing::new(shape(8)));
}

#[test]
fn climbing_beats_guessing() {
    let solves = |outcome: Outcome<Vector>| outcome.stop == StopReason::Solved;
    assert!(solves(run(&mut minimize(MuPlusLambda::hill_climbing(shape(8)), 0.05, 5000), sphere)));
    assert!(solves(run(
        &mut minimize(MuPlusLambda::new(shape(8), 5, 20).unwrap(), 0.05, 5000),
        sphere
    )));
    let steady = SteadyState::new(shape(8), 30, BreedingSettings::default()).unwrap();
    assert!(solves(run(&mut minimize(steady, 0.05, 5000), sphere)));
    assert!(!solves(run(&mut minimize(RandomGuessing::new(shape(8)), 0.05, 5000), sphere)));
}

/// CMA-ES is known to need about 4,000 evaluations for this in ten dimensions, and over 100 times
/// as many if it cannot learn the rotation.
#[test]
fn adaptation_learns_a_rotated_ill_conditioned_valley() {
    let ellipsoid = |v: &Vector| {
        // A Householder reflection mixes every coordinate into every other.
        let shift = 0.2 * v.0.iter().map(|&x| f64::from(x)).sum::<f64>();
        let term =
            |(&x, i): (&f32, u8)| libm::pow(1e3, f64::from(i) / 9.0) * (f64::from(x) - shift - 0.5);
        v.0.iter().zip(0..).map(term).map(|x| x * x).sum()
    };
    let strategy =
        Adaptive::new(shape(10), None, AdaptationSettings { stall: 0.0, ..Default::default() })
            .unwrap();
    assert_eq!(run(&mut minimize(strategy, 1e-6, 10_000), ellipsoid).stop, StopReason::Solved);
}

#[test]
fn adaptation_handles_a_thousand_weights() {
    let strategy = Adaptive::new(shape(1000), None, AdaptationSettings::default()).unwrap();
    assert_eq!(run(&mut minimize(strategy, 1.0, 60_000), sphere).stop, StopReason::Solved);
}

#[test]
fn steering_finds_the_target_number_of_species() {
    for threshold in [0.01, 100.0] {
        let settings =
            BreedingSettings { threshold, target_species: Some(10), ..Default::default() };
        let mut search =
            minimize(Generational::<Vector>::new(shape(8), 200, settings).unwrap(), 0.0, 40_000);
        let mut counts = Vec::new();
        search
            .run(&mut Fitness::new(sphere, &Workers::one()), |record: &Record| {
                counts.push(record.species.len())
            })
            .unwrap();
        assert!((600..1500).contains(&counts[100..].iter().sum::<usize>()), "{counts:?}");
    }
}

#[test]
fn a_stagnant_species_stops_breeding_but_the_best_never_does() {
    let still = VectorSettings { length: 1, step: 0.0, ..Default::default() }.checked().unwrap();
    let settings = BreedingSettings {
        threshold: 0.3,
        target_species: None,
        stagnation: 4,
        ..Default::default()
    };
    let mut search =
        minimize(Generational::<Vector>::new(still, 100, settings).unwrap(), -1.0, 1000);
    let mut counts = Vec::new();
    search
        .run(&mut Fitness::new(|_: &Vector| 1.0, &Workers::one()), |record: &Record| {
            counts.push(record.species.len())
        })
        .unwrap();
    assert!(
        counts[..5].iter().all(|&count| count > 2) && counts[5..].iter().all(|&count| count == 1),
        "{counts:?}"
    );
}

#[test]
fn a_steady_state_drops_its_weakest_to_keep_its_size() {
    let settings = BreedingSettings { max_species: 1, births: 3, ..Default::default() };
    let mut strategy = SteadyState::<Vector>::new(shape(4), 8, settings.clone()).unwrap();
    let workers = Workers::one();
    let next = Next::new(Seed(1), &workers);
    let advance = |strategy: &mut SteadyState<Vector>, scores: &[f64]| {
        let before = strategy.members().to_vec();
        strategy.advance(&Vec::from_iter(scores.iter().map(|&score| score.into())), next);
        before
    };
    strategy.start(next);
    advance(&mut strategy, &[5.0, f64::NAN, 9.0, 1.0, 4.0, 1.0, 7.0, 6.0]);
    assert_eq!((strategy.members().len(), strategy.candidates().len()), (11, 3));

    // NaN goes, then the child that scored least, and then the older of two equals.
    let before = advance(&mut strategy, &[8.0, 0.5, 3.0]);
    assert_eq!(strategy.members()[..8], [0, 2, 4, 5, 6, 7, 8, 10].map(|at| before[at].clone()));

    // Under noise the oldest go, whatever they scored.
    let (mut noisy, mut under_noise) = (strategy.clone(), next);
    under_noise.noise = Noise::Present;
    noisy.advance(&[0.0; 3].map(Into::into), under_noise);
    assert_eq!(noisy.members()[..8], strategy.members()[3..]);

    strategy.configure(2, settings).unwrap();
    let before = advance(&mut strategy, &[0.0; 3]);
    assert_eq!(strategy.members()[..2], [1, 6].map(|at| before[at].clone()));
}

/// Returns leading parts of random lengths, as a clock would, and counts its calls.
struct Splitting {
    rng: Option<neatwork_core::Rng>,
    noise: u8,
    calls: u64,
}

impl Evaluator<Vector> for Splitting {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, Vector>,
        results: &mut Vec<neatwork_core::Evaluation>,
    ) -> Result<(), Failure> {
        let whole = batch.genomes().len();
        let count = self.rng.as_mut().map_or(whole, |rng| 1 + rng.index(whole));
        let mut ends_batch = batch.end_test();
        for (index, genome) in batch.genomes()[..count].iter().enumerate() {
            let trial = batch.trial(index);
            let mut rng =
                if self.noise.is_multiple_of(2) { trial.seed } else { trial.shared_seed }.rng();
            let luck = match self.noise {
                0 => 0.0,
                1 | 2 => rng.unit(),
                3 | 4 if rng.chance(0.3) => f64::NAN,
                _ => f64::from(rng.chance(0.02)),
            };
            let fitness = luck - sphere(genome) - 0.1 * trial.stage as f64;
            results.push(neatwork_core::Evaluation::new(fitness).with_steps(1 + trial.seed.0 % 9));
            if ends_batch(&results[index]) {
                break;
            }
        }
        self.calls += results.len() as u64;
        Ok(())
    }
}

fn ends_alike_however_it_is_split<S: Strategy<Genome = Vector> + Serialize + DeserializeOwned>(
    make: impl Fn() -> S,
    goal: &GoalSettings,
    (noise, seed): (u8, u64),
) {
    let run = |rng: Option<neatwork_core::Rng>| {
        let (is_split, mut evaluator) = (rng.is_some(), Splitting { rng, noise, calls: 0 });
        let mut search = Search::new(make(), goal.clone(), Seed(seed), Workers::one()).unwrap();
        let (mut records, mut bytes) = (Vec::new(), Vec::new());
        while search.stop_reason().is_none() {
            records.extend(search.step(&mut evaluator).unwrap());
            let population = search.strategy().needs().population;
            let is_last = evaluator.calls + 40 >= goal.max_evaluations.unwrap_or(u64::MAX);
            assert!(is_last || population.is_none_or(|size| size == search.members().len()));
            if is_split && evaluator.calls.is_multiple_of(7) || search.stop_reason().is_some() {
                bytes.clear();
                ciborium::into_writer(&search, &mut bytes).unwrap();
                search = ciborium::from_reader(&bytes[..]).unwrap();
            }
        }
        assert_eq!(search.evaluations(), evaluator.calls);
        assert!(goal.max_evaluations.is_none_or(|budget| evaluator.calls <= budget));
        assert!(records.iter().map(|record| record.generation).eq(1..=search.generations()));
        (format!("{records:?}"), bytes)
    };
    assert!(run(None) == run(Some(Seed(seed).rng())));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_search_keeps_its_budget_and_population_however_it_is_split_and_saved(
        (kind, population) in (0..6, proptest::prop_oneof![2..5usize, 5..40usize]),
        (budget, size) in (0..3, proptest::prop_oneof![1..60u64, 60..900u64]),
        target in proptest::option::of(-0.5..1.0),
        (keep_going, is_staged, is_declared) in proptest::prelude::any::<(bool, bool, bool)>(),
        luck in (0..7u8, 0..1000u64),
    ) {
        let goal = GoalSettings {
            target,
            keep_going,
            max_evaluations: (budget == 0).then_some(size),
            max_generations: (budget == 1).then_some(size.div_ceil(20)),
            max_total_steps: (budget == 2).then_some(5 * size),
            stages: 3,
            next_stage_at: is_staged.then_some(-0.3),
            noise: if is_declared { Noise::Present } else { Noise::Detect },
            ..GoalSettings::default()
        };
        let adaptive = |size| Adaptive::new(shape(3), size, AdaptationSettings::default()).unwrap();
        let breeding = BreedingSettings::default;
        let plus = || MuPlusLambda::new(shape(3), population / 2, population.div_ceil(2)).unwrap();
        match kind {
            0 => ends_alike_however_it_is_split(|| adaptive(None), &goal, luck),
            1 => ends_alike_however_it_is_split(|| adaptive(Some(population)), &goal, luck),
            2 => {
                let make = || Generational::new(shape(3), population, breeding()).unwrap();
                ends_alike_however_it_is_split(make, &goal, luck);
            }
            3 => ends_alike_however_it_is_split(plus, &goal, luck),
            4 => {
                let make = || SteadyState::new(shape(3), population, breeding()).unwrap();
                ends_alike_however_it_is_split(make, &goal, luck);
            }
            _ => ends_alike_however_it_is_split(|| plus().rescoring(), &goal, luck),
        }
    }
}
