//! Maps of elites and their emitters, and the size of a long novelty run.

use crate::runs::common::*;
use neatwork::{
    EliteMap, Error,
    core::Genome as _,
    evolve::{
        EmitterSettings, Emitters, Fitness, GoalSettings, MapElites, Search, Strategy, Vector,
        VectorSettings, Workers,
    },
    novelty::{Annealing, Elites, Grid},
    prelude::*,
};

/// XOR's fitness. The behaviour is what the network says between XOR's corners.
fn between(net: &mut Network) -> Evaluation {
    let behaviour = [[0.5, 0.0], [0.5, 1.0]].map(|x| net.activate(&x)[0]);
    (xor(net), behaviour).into()
}

fn elites<'a>() -> Neat<'a> {
    neat(Preset::Default).search(Reward::Elites)
}

fn map_of(outcome: Result<Outcome, Error>) -> EliteMap {
    outcome.unwrap().findings.map.unwrap()
}

fn tell(run: &mut Evolution, fitness: impl FnMut(&mut Network) -> Evaluation) -> Record {
    let mut generation = run.ask();
    let results: Vec<Evaluation> = generation.networks.iter_mut().map(fitness).collect();
    run.tell(&generation, results).unwrap()
}

/// The fittest vector whose halves have given sums is constant on each half, so the best that a
/// cell can hold is known.
#[test]
fn gaussian_emitters_come_near_the_best_map_of_a_sphere_and_mutation_does_not() {
    fn shortfall(strategy: impl Strategy<Genome = Vector>, seed: u64) -> f64 {
        let sphere = |Vector(x): &Vector| -> Evaluation {
            let sums = Vec::from_iter(x.chunks(10).map(|half| half.iter().sum::<f32>()));
            (-x.iter().map(|x| x * x).sum::<f32>(), sums).into()
        };
        let goal = GoalSettings { max_evaluations: Some(100_000), ..Default::default() };
        let mut search = Search::new(strategy, goal, Seed(seed), Workers::one()).unwrap();
        search.run(&mut Fitness::new(sphere, &Workers::one()), |_: &Record| {}).unwrap();
        let elites = search.archive(usize::MAX);
        assert_eq!(elites.len(), 100);
        let least = |sum: &f32| f64::from((sum.abs() / 4.0).floor().min(4.0) * 4.0);
        let best = |sums: &[f32]| -sums.iter().map(least).map(|sum| sum * sum / 10.0).sum::<f64>();
        elites.iter().map(|elite| best(&elite.behaviour) - elite.fitness).sum::<f64>() / 100.0
    }
    for seed in 1..=2 {
        let vectors = VectorSettings { length: 20, spread: 0.0, step: 0.5 }.checked().unwrap();
        let mut map = Elites::new(Grid::new(vec![[-20.0, 20.0]; 2], 10).unwrap());
        map.anneal(Annealing { learning_rate: 0.2, floor: None }).unwrap();
        let settings = EmitterSettings { mutants: 0, ..Default::default() };
        let emitters = Emitters::new(vectors.clone(), None, 10, settings, map.clone()).unwrap();
        let adapted = shortfall(emitters, seed);
        let mutated = shortfall(MapElites::new(vectors, 64, 10, map).unwrap(), seed);
        assert!(0.0 <= adapted && adapted < mutated / 2.0, "{adapted} {mutated}");
    }
}

#[test]
fn gaussian_emitters_alone_grow_the_hidden_node_that_xor_needs() {
    for seed in 1..=5 {
        let neat = || elites().seed(seed).target(3.8).configure(|all| all.emitters.mutants = 0);
        let grown = neat().max_evaluations(50_000).run(between).unwrap();
        assert!(grown.solved && grown.size.hidden_nodes > 0, "{seed}");
        let fixed = neat().configure(|all| all.emitters.growth = 0.0).max_evaluations(2000);
        let elites = map_of(fixed.run(between)).elites;
        assert!(elites.iter().all(|elite| elite.genome.size().hidden_nodes == 0));
    }
}

#[test]
fn gaussian_emitters_start_soon_only_if_fitness_varies_within_cells() {
    let last_generation = |fitness: fn(&mut Network) -> Evaluation| {
        let mut run = elites().start().unwrap();
        while tell(&mut run, fitness).evaluations < 4000 {}
        run.ask().networks.len()
    };
    assert!(last_generation(between) >= 32 + 16);
    assert_eq!(last_generation(|net| Evaluation::from((1.0, net.activate(&[1.0, 0.0])))), 32);
}

#[test]
fn bounds_are_learnt_in_any_units_and_wrong_ones_are_reported() {
    let in_metres = |net: &mut Network| {
        let [x, y] = between(net).behaviour.unwrap()[..] else { unreachable!() };
        (xor(net), [5000.0 + 300.0 * x, -2.0 - 0.001 * y])
    };
    for preset in PRESETS {
        let neat = || elites().preset(preset).max_evaluations(6000);
        let learnt = map_of(neat().run(in_metres));
        let [[left, right], [bottom, top]] = learnt.grid.bounds()[..] else { panic!("two axes") };
        assert!((4990.0..5001.0).contains(&left) && (5299.0..5310.0).contains(&right));
        assert!(-2.0011 < bottom && top < -1.9999);
        assert!(learnt.coverage > 0.7 && learnt.outside == 0, "{}", learnt.summary());

        let outcome = neat().grid(&[[0.0, 1.0]; 2], 20).run(in_metres).unwrap();
        let wrong = outcome.findings.map.unwrap();
        assert_eq!((wrong.elites.len(), wrong.outside), (1, 6000 - outcome.confirmations));
        assert!(wrong.summary().contains("behaviours fell outside diversity.bounds"));
    }
}

#[test]
fn a_wild_behaviour_costs_a_map_with_learnt_bounds_next_to_nothing() {
    let map = |wild_call: u32| {
        let (neat, mut calls) = (Neat::new(2, 2).seed(1).search(Reward::Elites), 0);
        map_of(neat.max_evaluations(6000).run_local(|net, _| {
            calls += 1;
            let place = if calls == wild_call { &[10.0; 2] } else { net.activate(&[0.5, 1.0]) };
            let place = place.to_vec();
            Evaluation::from((net.activate(&[1.0, 0.0])[0], place))
        }))
    };
    for wild in [1, 20, 3000, 5990].map(map) {
        assert!(wild.elites.len() >= 395 && wild.outside == 1, "{}", wild.summary());
        assert!(wild.summary().contains("1 behaviour fell outside"));
    }
}

#[test]
fn long_behaviours_get_centroidal_cells() {
    let outputs = |net: &mut Network| (0.0, net.activate(&[1.0, -1.0]).to_vec());
    let neat = || Neat::new(2, 12).seed(1).search(Reward::Elites).max_evaluations(3000);
    for (neat, cells) in [(neat(), 1000), (neat().grid(&[[0.0, 1.0]; 12], 20).centroids(64), 64)] {
        let map = map_of(neat.run(outputs));
        assert_eq!((map.cells(), map.centroids[0].len()), (cells, 12));
        assert!((0.7..=1.0).contains(&map.coverage), "{}", map.summary());
    }
}

#[test]
fn a_minimised_run_is_the_mirror_of_a_maximised_one() {
    let run = |neat: Neat<'_>, sign: f64| {
        let neat = neat.configure(|all| all.diversity.floor = Some(sign)).max_evaluations(4000);
        let signed =
            |net: &mut Network| (sign * between(net).fitness, between(net).behaviour.unwrap());
        Vec::from_iter(map_of(neat.run(signed)).elites.into_iter().map(|elite| elite.genome))
    };
    assert!(run(elites(), 1.0) == run(elites().minimize(), -1.0));
}

/// The runs are long enough for the mutants to start afresh, and for Gaussian emitters to restart.
#[test]
fn threads_budgets_and_checkpoints_change_no_bit() {
    let noisy = |net: &mut Network, trial: Trial| {
        let mut evaluation = between(net);
        evaluation.fitness += f64::from(trial.seed.rng().within(0.1));
        evaluation
    };
    let setups: [fn() -> Neat<'static>; 3] =
        [elites, || elites().centroids(40).population(50), || elites().curriculum(2, 3.2)];
    for setup in setups {
        let folder = tempfile::tempdir().unwrap();
        let whole = setup().max_evaluations(9000).threads(1).run(between).unwrap();
        let broken = |budget| {
            let neat = setup().resume_or_save_to(folder.path()).threads(3);
            neat.max_evaluations(budget).run(between).unwrap()
        };
        assert!([1, 50, 2500, 5003].iter().all(|&budget| broken(budget).evaluations == budget));
        assert!(broken(9000) == whole);
        let run = |threads| setup().max_evaluations(4000).threads(threads).run_seeded(noisy);
        assert!(run(1).unwrap() == run(3).unwrap());
    }
}

#[test]
fn a_set_population_is_kept_while_settings_change_and_validation_takes_places() {
    let mut rng = Seed(1).rng();
    for (population, mutants) in [(2, 0), (2, 32), (7, 0), (50, 32), (301, 1)] {
        let neat = elites().population(population).configure(|all| all.emitters.mutants = mutants);
        let mut run = neat.start().unwrap();
        for generation in 0..60 {
            assert_eq!(run.ask().networks.len(), population);
            tell(&mut run, |net| (xor(net) + rng.within(0.1), [net.activate(&[0.5; 2])[0]]).into());
            run.configure(|all| all.emitters.gaussians = 1 + generation % 5).unwrap();
        }
    }
}

#[test]
fn settings_that_emitters_cannot_follow_are_refused_by_name() {
    let none = |all: &mut Settings| (all.emitters.mutants, all.emitters.gaussians) = (0, 0);
    let body = |all: &mut Settings| (all.genome.body_genes, all.genome.evolve_body) = (2, true);
    let mut run = elites().configure(body).start().unwrap();
    for (error, key) in [
        (elites().configure(none).start().err(), "emitters.mutants = 0"),
        (elites().centroids(0).start().err(), "diversity.centroids = 0"),
        (run.configure(none).err(), "emitters.mutants = 0"),
        (run.configure(|all| all.diversity.centroids = Some(9)).err(), "diversity.centroids"),
        (run.configure(|all| all.genome.evolve_body = false).err(), "emitters.gaussians is 0"),
    ] {
        let error = error.unwrap().to_string();
        assert!(error.contains(key), "{error}");
    }
}

#[test]
fn a_damaged_checkpoint_never_panics() {
    let mut run = elites().centroids(5).population(12).start().unwrap();
    while tell(&mut run, between).evaluations < 1500 {}
    let (original, mut rng, mut accepted) = (run.to_bytes(), Seed(1).rng(), 0);
    for _ in 0..1500 {
        let mut bytes = original[..original.len() - 4].to_vec();
        let at = rng.index(bytes.len());
        bytes[at] ^= 1 << rng.index(8);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let Ok(mut run) = Evolution::from_bytes(&bytes) else { continue };
        accepted += 1;
        for _ in 0..3 {
            let mut generation = run.ask();
            let results: Vec<Evaluation> = generation.networks.iter_mut().map(between).collect();
            // A changed weight may give a behaviour that is refused.
            if run.tell(&generation, results).is_err() {
                break;
            }
        }
        assert!(run.outcome().is_some());
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}

#[test]
fn a_long_novelty_run_stops_growing() {
    let neat = neat(Preset::Default).search(Reward::Novelty);
    let mut run = neat.configure(|all| all.novelty.capacity = 500).start().unwrap();
    let mut sizes = [0; 4];
    for size in &mut sizes {
        let links = (0..150).map(|_| tell(&mut run, between).mean_connections).fold(0.0, f64::max);
        assert!(links < 25.0, "{links}");
        *size = run.to_bytes().len();
    }
    assert!(sizes[3] < sizes[0] * 3 / 2, "{sizes:?}");
}

#[test]
fn a_lone_worst_infinity_needs_no_behaviour() {
    for search in [Reward::Elites, Reward::Novelty] {
        let outcome = neat(Preset::Default).search(search).max_evaluations(500).run(|net| {
            if net.activate(&[1.0, 1.0])[0] > 0.5 { f64::NEG_INFINITY.into() } else { between(net) }
        });
        assert!(outcome.unwrap().failures > 0);
    }
}

#[test]
fn the_qd_score_rises_as_a_minimised_map_improves_and_a_terrible_elite_adds_nothing() {
    let loss = |net: &mut Network| {
        let Evaluation { fitness, behaviour, .. } = between(net);
        Evaluation::new(4.0 - fitness).with_behaviour(behaviour.unwrap())
    };
    for preset in PRESETS {
        let neat = |budget| {
            let neat = neat(preset).search(Reward::Elites).minimize().max_evaluations(budget);
            neat.grid(&[[0.0, 2.0], [0.0, 1.0]], [10, 4])
        };
        let maps = [20, 100, 500, 3000].map(|budget| map_of(neat(budget).run(loss)));
        assert!(maps.is_sorted_by(|a, b| a.qd_score < b.qd_score && a.qd_floor == b.qd_floor));

        let mut calls = 0;
        let spoilt = map_of(neat(20).run_local(|net, _| {
            calls += 1;
            if calls == 20 { (1e9, [1.9, 0.5]).into() } else { loss(net) }
        }));
        assert!(spoilt.elites.iter().any(|elite| elite.fitness == 1e9));
        assert_eq!(spoilt.qd_score, map_of(neat(19).run(loss)).qd_score);

        let floored = neat(500).configure(|settings| settings.diversity.floor = Some(4.0));
        let map = map_of(floored.run(loss));
        assert_eq!(map.qd_score, map.elites.iter().map(|elite| 4.0 - elite.fitness).sum::<f64>());
    }
    let map = map_of(elites().max_evaluations(500).run(between));
    assert_eq!(map.qd_score, map.elites.iter().map(|elite| elite.fitness).sum::<f64>());
}

#[test]
fn each_axis_of_a_grid_has_its_own_count() {
    let grid = Grid::with_sides(vec![[0.0, 1.0]; 2], vec![20, 4]).unwrap();
    assert_eq!([[0.0, 0.0], [0.51, 0.3], [1.0, 1.0]].map(|x| grid.cell(&x).unwrap()), [0, 30, 79]);

    let file =
        neatwork::SettingsFile::parse("search = 'elites'\ncells = [20, 4]\nseed = 1").unwrap();
    let from_file = Neat::new(2, 1).settings(file.settings(None, None));
    for neat in [elites().grid(&[[0.0, 1.0]; 2], [20, 4]), elites().grid(&[], [20, 4]), from_file] {
        let mut evolution = neat.start().unwrap();
        for _ in 0..30 {
            let mut generation = evolution.ask();
            let results = Vec::from_iter(generation.networks.iter_mut().map(between));
            evolution.tell(&generation, results).unwrap();
            evolution = Evolution::from_bytes(&evolution.to_bytes()).unwrap();
        }
        let map = evolution.outcome().unwrap().findings.map.unwrap();
        assert_eq!((map.grid.sides(), map.cells()), (&[20, 4][..], 80));
        assert!((60..=80).contains(&map.elites.len()), "{}", map.elites.len());
    }
    for (neat, words) in [
        (elites().grid(&[[0.0, 1.0]; 2], [20, 4, 2]), "one for each of the 2 axes"),
        (elites().grid(&[], [20, 0]), "diversity.cells = 0"),
        (elites().grid(&[], [10_000; 4]), "2^40"),
        (elites().grid(&[], [20, 4, 2]), "must have 3"),
    ] {
        let error = neat.run(between).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
