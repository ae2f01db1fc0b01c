//! Inputs in raw units, under every reward and on copies that are scored elsewhere.

use neatwork::{Breeder, Error, SettingsFile, prelude::*};

/// How a sensor gives a value that lies between −1 and 1: `offset + gain × value`.
#[derive(Clone, Copy, Debug)]
struct Sensor {
    offset: f32,
    gain: f32,
    /// What it gives when it fails.
    sentinel: Option<f32>,
}

const PLAIN: Sensor = Sensor { offset: 0.0, gain: 1.0, sentinel: None };
const PIXELS: Sensor = Sensor { offset: 320.0, gain: 320.0, ..PLAIN };
const KELVIN: Sensor = Sensor { offset: 295.0, gain: 5.0, ..PLAIN };
const PASCALS: Sensor = Sensor { offset: 95_000.0, gain: 6000.0, ..PLAIN };
const MICROVOLTS: Sensor = Sensor { gain: 1e-6, ..PLAIN };
const DROPOUTS: Sensor = Sensor { sentinel: Some(0.0), ..KELVIN };
const SPIKES: Sensor = Sensor { sentinel: Some(1e9), ..PIXELS };

const SEARCHES: [(Reward, Breeder); 9] = [
    (Reward::Elites, Breeder::Auto),
    (Reward::Pareto, Breeder::Auto),
    (Reward::Novelty, Breeder::Auto),
    (Reward::Blend, Breeder::Auto),
    (Reward::Local, Breeder::Auto),
    (Reward::Random, Breeder::Auto),
    (Reward::Objective, Breeder::Species),
    (Reward::Objective, Breeder::Plus),
    (Reward::Objective, Breeder::Steady),
];

impl Sensor {
    /// The mean miss of a soft step in two readings. The behaviour is the answer to two of them.
    fn fit(self, net: &mut Network) -> Evaluation {
        let (mut miss, mut answers) = (0.0, Vec::new());
        for case in 0..25u8 {
            let [x, y] = [case % 5, case / 5].map(|step| f32::from(step) / 2.0 - 1.0);
            let answer = net.activate(&[x, y].map(|value| self.offset + self.gain * value))[0];
            miss += (answer - 1.0 / (1.0 + neatwork::math::exp(y - 2.0 * x - 0.5))).abs() / 25.0;
            answers.push(answer);
        }
        if let Some(sentinel) = self.sentinel {
            net.activate(&[sentinel, self.offset]);
        }
        Evaluation::new(-f64::from(miss)).with_behaviour([answers[8], answers[16]])
    }
}

fn search<'a>((reward, breeder): (Reward, Breeder), seed: u64) -> Neat<'a> {
    let neat = Neat::new(2, 1).seed(seed).threads(1).target(-0.03).max_evaluations(6000);
    neat.search(reward).configure(move |settings| settings.run.strategy = breeder)
}

fn copy(net: &Network) -> Network {
    Network::from_json(&net.to_json()).unwrap()
}

/// Asks and tells to the end, and scores each network by `score`.
fn tell_all(mut run: Evolution, score: impl Fn(&mut Network, Trial) -> Evaluation) -> Outcome {
    while run.stop_reason().is_none() {
        let mut generation = run.ask();
        let members = generation.networks.iter_mut().zip(&generation.trials);
        let scores = Vec::from_iter(members.map(|(net, &trial)| score(net, trial)));
        run.tell(&generation, scores).unwrap();
    }
    run.outcome().unwrap()
}

/// A fit in kelvin on a copy, whose readings come back through JSON.
fn job(net: &mut Network, trial: Trial) -> Evaluation {
    let mut net = copy(net);
    let watch = trial.is_watched.then(|| net.watch());
    let evaluation = KELVIN.fit(&mut net).with_inputs(watch.map(|watch| watch.stats()));
    serde_json::from_str(&serde_json::to_string(&evaluation).unwrap()).unwrap()
}

#[test]
fn every_reward_fits_in_any_units() {
    for one in SEARCHES {
        let sensors = [PIXELS, KELVIN, PASCALS, MICROVOLTS, DROPOUTS, SPIKES];
        let run = |sensor: Sensor| search(one, 1).max_evaluations(3000).run(|net| sensor.fit(net));
        let misses = sensors.map(|sensor| -run(sensor).unwrap().fitness);
        // The best constant misses by 0.25, and without units the sum is from 0.77 to 1.3.
        assert!(misses.iter().all(|&miss| miss < 0.15), "{one:?}: {misses:?}");
        assert!(misses.iter().sum::<f64>() < 0.6, "{one:?}: {misses:?}");
    }
}

#[test]
fn units_come_from_many_episodes() {
    let miss =
        |net: &mut Network, x: f32| (net.activate(&[295.0 + 5.0 * x])[0] - 0.5 - 0.3 * x).abs();
    let neat = Neat::new(1, 1).search(Reward::Pareto).seed(1).minimize().max_evaluations(3000);
    let outcome = neat.run_seeded(|net, trial| miss(net, trial.episode_seed().rng().within(1.0)));
    let mut champion = outcome.unwrap().champion;
    let misses = [-0.8, 0.0, 0.8].map(|x| miss(&mut champion, x));
    assert!(misses.iter().all(|&miss| miss < 0.12), "{misses:?}");
}

#[test]
fn ordinary_inputs_a_mutation_and_classic_are_left_alone() {
    let is_left = |neat: &dyn Fn() -> Neat<'static>, sensor: Sensor| {
        // Pruning watches inputs too.
        let neat = || neat().configure(|all| all.goal.prune = false);
        let seen = neat().max_evaluations(600).run(|net| sensor.fit(net)).unwrap();
        let unseen = neat().max_evaluations(600).run(|net| sensor.fit(&mut copy(net))).unwrap();
        (seen.champion, seen.last) == (unseen.champion, unseen.last)
    };
    for one in SEARCHES {
        assert!(is_left(&|| search(one, 1), PLAIN) && !is_left(&|| search(one, 1), KELVIN));
        assert!(is_left(&|| search(one, 1).preset(Preset::Classic), KELVIN));
    }
    let own = search(SEARCHES[0], 1).mutation(|_, _, _| {});
    assert!(own.start().unwrap().ask().trials.iter().all(|trial| !trial.is_watched));
}

#[test]
fn all_that_is_kept_takes_raw_inputs_and_has_its_true_size() {
    for reward in [Reward::Elites, Reward::Novelty, Reward::Pareto] {
        let neat = search((reward, Breeder::Auto), 1).recurrent(true).max_evaluations(2000);
        let neat = neat.keep_going().configure(|settings| settings.genome.toggle_link = 0.2);
        let Outcome { findings, front, .. } = neat.run(|net| KELVIN.fit(net)).unwrap();
        let elites = findings.map.into_iter().flat_map(|map| map.elites);
        let found = Vec::from_iter(findings.archive.into_iter().chain(elites));
        assert!(found.len() + front.len() > 2);
        for one in found {
            assert_eq!(KELVIN.fit(&mut one.network()).fitness, one.fitness);
        }
        for mut member in front {
            let fitness = KELVIN.fit(&mut member.network).fitness;
            assert_eq!(member.objectives, [fitness, -(member.size.connections as f64)]);
        }
    }
}

#[test]
fn a_run_in_raw_units_goes_on_from_a_save_and_follows_new_settings() {
    for one in SEARCHES {
        let neat = || search(one, 1).keep_going().max_evaluations(900);
        let whole = neat().run(|net| KELVIN.fit(net)).unwrap();
        let mut run = neat().start().unwrap();
        for budget in [7, 160, 400] {
            run.configure(|settings| settings.goal.max_evaluations = Some(budget)).unwrap();
            while run.stop_reason().is_none() {
                let mut generation = run.ask();
                let scores = Vec::from_iter(generation.networks.iter_mut().map(|n| KELVIN.fit(n)));
                run.tell(&generation, scores).unwrap();
            }
            run = Evolution::from_bytes(&run.to_bytes()).unwrap();
        }
        let resumed = Neat::from(run).max_evaluations(900).run(|net| KELVIN.fit(net));
        assert!(resumed.unwrap() == whole, "{one:?}");

        let mut run = neat().start().unwrap();
        run.configure(|settings| settings.run.population = Some(20)).unwrap();
        let outcome = Neat::from(run).inspect(|run, record| {
            assert!(record.generation == 1 || run.genomes().len() < 40, "{one:?}");
        });
        outcome.run(|net| KELVIN.fit(net)).unwrap();
    }
}

#[test]
fn a_starting_network_keeps_its_worth_in_the_new_units() {
    let earlier = search(SEARCHES[1], 1).run(|net| KELVIN.fit(net)).unwrap();
    for one in SEARCHES {
        let neat = search(one, 2).start_from_network(&earlier.champion).keep_going();
        let mut bests = Vec::new();
        let neat = neat.observe(|record: &Record| bests.push(record.generation_best));
        neat.configure(|settings| settings.goal.noise = neatwork::evolve::Noise::Absent)
            .max_generations(3)
            .run(|net| KELVIN.fit(net))
            .unwrap();
        assert!(bests[1] > earlier.fitness - 1e-4, "{one:?}: {bests:?}");
    }
}

#[test]
fn copies_need_their_ranges_or_their_readings() {
    for one in [(Reward::Objective, Breeder::Auto), SEARCHES[1]] {
        let blind = |net: &mut Network, _| KELVIN.fit(&mut copy(net));
        let ranged = || search(one, 1).input_ranges(&[[290.0, 300.0]; 2]);
        let watched = search(one, 1).run_seeded(|net, _| KELVIN.fit(net)).unwrap();
        for outcome in [
            search(one, 1).run_seeded(job).unwrap(),
            tell_all(search(one, 1).start().unwrap(), job),
        ] {
            assert!(outcome.solved && !outcome.saw_no_inputs);
            assert_eq!(outcome.champion, watched.champion);
        }
        let loaded = Evolution::from_bytes(&ranged().start().unwrap().to_bytes()).unwrap();
        for outcome in [ranged().run_seeded(blind).unwrap(), tell_all(loaded, blind)] {
            assert!(outcome.solved && !outcome.to_string().contains("inputs"), "{outcome}");
        }
    }
}

#[test]
fn the_outcome_says_if_the_search_saw_no_inputs() {
    let blind =
        |neat: Neat| neat.max_evaluations(200).run(|net| KELVIN.fit(&mut copy(net))).unwrap();
    for one in [(Reward::Objective, Breeder::Auto), SEARCHES[0]] {
        let outcome = blind(search(one, 1));
        assert!(outcome.saw_no_inputs && outcome.to_string().contains("give input_ranges"));
        assert!(!blind(search(one, 1).preset(Preset::Classic)).saw_no_inputs);
        let layers = [Layer::grid(2, 1), Layer::grid(1, 1)];
        assert!(!blind(search(one, 1).substrate(layers)).saw_no_inputs);
    }
}

#[test]
fn wrong_ranges_are_named_and_right_ones_are_saved() {
    let start = |ranges: &[[f32; 2]]| Neat::new(2, 1).seed(1).input_ranges(ranges).start();
    for (ranges, words) in [
        (&[[0.0, 1.0]][..], "a list of 2, with one [low, high] for each input"),
        (&[[0.0, 1.0], [3.0, 2.0]], "[3, 2] for input 1"),
        (&[[f32::NAN, 1.0], [0.0, 1.0]], "[NaN, 1] for input 0"),
        (&[[0.0, f32::INFINITY], [0.0, 1.0]], "two finite numbers"),
    ] {
        let error = start(ranges).unwrap_err();
        assert!(matches!(error, Error::Core(_)) && error.to_string().contains(words), "{error}");
    }
    for ranges in [[[0.1, 0.1], [0.0, 0.0]], [[f32::MIN, f32::MAX], [0.0, 1e-45]]] {
        let run = start(&ranges).unwrap();
        let file = SettingsFile::parse(&run.settings().to_toml()).unwrap();
        assert_eq!(&file.settings(None, None), run.settings());
        let neat = search(SEARCHES[0], 1).input_ranges(&ranges).max_evaluations(200);
        neat.run(|net| PLAIN.fit(&mut copy(net))).unwrap();
    }
}

#[test]
fn only_the_default_search_takes_ranges_late() {
    let late = |one, ranges: &[[f32; 2]]| {
        let blind = |net: &mut Network, _| KELVIN.fit(&mut copy(net));
        let mut run = search(one, 1).max_evaluations(200).start().unwrap();
        run.run(&mut neatwork::LocalClosure::new(blind)).unwrap();
        Neat::from(run).input_ranges(ranges).max_evaluations(2000).run_seeded(blind)
    };
    let (default, ranges) = ((Reward::Objective, Breeder::Auto), [[290.0, 300.0]; 2]);
    let outcome = late(default, &ranges).unwrap();
    assert!(outcome.solved && !outcome.saw_no_inputs, "{outcome}");
    assert!(late(default, &ranges[1..]).unwrap_err().to_string().contains("a list of 2"));
    assert!(late(SEARCHES[1], &ranges).unwrap_err().to_string().contains("the run began with"));
}

#[test]
fn watching_of_ones_own_changes_nothing() {
    let start = search(SEARCHES[1], 1).max_evaluations(200).run(|net| KELVIN.fit(net)).unwrap();
    let neat = || {
        let neat = search((Reward::Objective, Breeder::Auto), 1).population(50);
        neat.start_from_network(&start.champion).keep_going().max_evaluations(500)
    };
    let plain = neat().run(|net| KELVIN.fit(net)).unwrap();
    let unsent = neat().run(|net| {
        net.watch();
        KELVIN.fit(net)
    });
    let sent = neat().run(|net| {
        let watch = net.watch();
        KELVIN.fit(net).with_inputs(watch.stats())
    });
    assert!([unsent, sent].into_iter().all(|run| run.unwrap().champion == plain.champion));
}

#[test]
fn readings_of_another_network_are_refused() {
    let mut other = Neat::new(3, 1).seed(1).start().unwrap().ask().networks.remove(0);
    let watch = other.watch();
    other.activate(&[1.0, 2.0, 3.0]);
    let error = search(SEARCHES[1], 1).run(|net| KELVIN.fit(net).with_inputs(watch.stats()));
    assert!(error.unwrap_err().to_string().contains("readings of 3 inputs, but the network has 2"));
}
