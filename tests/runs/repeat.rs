//! One seed, one run: on any threads, at any width, and across checkpoints.

use std::fs;

use crate::runs::common::*;
use neatwork::{Error, TaskName, load_genomes, math::Simd, prelude::*, save_genomes, tasks::Rules};

#[test]
fn threads_and_vectors_change_no_bit() {
    for (preset, &task) in
        PRESETS.into_iter().flat_map(|preset| TaskName::ALL.iter().map(move |task| (preset, task)))
    {
        // The later tasks take milliseconds for an evaluation.
        let is_quick = TaskName::ALL[..4].contains(&task);
        let sizes: &[_] =
            if is_quick { &[(None, 3000), (Some(2500), 12_000)] } else { &[(Some(40), 160)] };
        for &(population, evaluations) in sizes {
            let run = |threads, simd| {
                let neat = Neat::task(task)
                    .preset(preset)
                    .seed(3)
                    .max_evaluations(evaluations)
                    .threads(threads)
                    .simd(simd);
                neat.configure(|settings| {
                    (settings.run.population, settings.task.max_steps) = (population, Some(1000))
                })
                .solve()
                .unwrap()
            };
            let plain = run(1, Simd::Off);
            assert_eq!(
                [run(1, Simd::Auto), run(2, Simd::Baseline), run(5, Simd::Auto)],
                [(); 3].map(|()| plain.clone())
            );
        }
    }
}

/// These pin the bits on every platform. They change whenever a search changes, and only then.
#[test]
fn seeded_runs_are_pinned() {
    let wide = |net: &mut Network| {
        let inputs: Vec<f32> = (0..12u8).map(|i| f32::from(i) / 6.0 - 1.0).collect();
        -net.activate(&inputs)
            .iter()
            .zip([0.1, 0.6, 0.8])
            .map(|(output, wanted)| (output - wanted).abs())
            .sum::<f32>()
    };
    let mut pins = Vec::new();
    for preset in PRESETS {
        let tasks = [TaskName::Xor, TaskName::DoublePole, TaskName::DoublePoleHidden];
        let solved = tasks.map(|task| Neat::task(task).preset(preset).seed(1).solve().unwrap());
        assert!(solved.iter().all(|outcome| outcome.solved));
        let wide = Neat::new(12, 3).preset(preset).seed(1).max_evaluations(2000).run(wide).unwrap();
        let pin = |outcome: &Outcome| {
            (outcome.evaluations, crc32fast::hash(outcome.champion.to_json().as_bytes()))
        };
        pins.extend(solved.iter().chain([&wide]).map(pin));
    }
    assert_eq!(
        pins,
        [
            (33, 1789635595),
            (212, 309376636),
            (378, 3615512548),
            (2000, 3990115615),
            (11857, 1070925989),
            (1527, 735822751),
            (9000, 506828781),
            (2000, 1025098964)
        ]
    );
}

#[test]
fn a_saved_champion_scores_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    for preset in PRESETS {
        let outcome = Neat::task(TaskName::DoublePoleHidden)
            .preset(preset)
            .seed(2)
            .max_evaluations(9000)
            .solve()
            .unwrap();
        outcome.champion.save(folder.path().join("champion.json")).unwrap();
        let mut loaded = Network::load(folder.path().join("champion.json")).unwrap();
        assert_eq!(
            neatwork::tasks::HiddenPole::new()
                .score(&mut loaded, Seed(0), Rules::default())
                .fitness,
            outcome.fitness
        );
    }
}

#[test]
fn five_generations_a_save_a_load_and_ten_more_equal_fifteen() {
    for preset in PRESETS {
        let [mut straight, mut saved] = [(); 2].map(|()| neat(preset).start().unwrap());
        let history = advance(&mut straight, 15, xor);
        advance(&mut saved, 5, xor);
        let mut loaded = Evolution::from_bytes(&saved.to_bytes()).unwrap();
        for evolution in [&mut loaded, &mut saved] {
            assert_eq!(advance(evolution, 10, xor), history[5..]);
            assert_eq!(evolution.to_bytes(), straight.to_bytes());
        }
    }
}

#[test]
fn a_noisy_run_that_stops_and_fails_on_the_way_ends_like_an_unbroken_one() {
    let noisy = |net: &mut Network, trial: Trial| xor(net) + trial.seed.rng().within(0.2);
    for preset in PRESETS {
        let root = tempfile::tempdir().unwrap();
        let [whole, broken] = ["whole", "broken"].map(|name| root.path().join(name));
        let expected =
            neat(preset).max_evaluations(3000).save_to(&whole).run_seeded(noisy).unwrap();
        let stop =
            |record: &Record| if record.evaluations < 400 { Flow::Continue } else { Flow::Stop };
        neat(preset)
            .max_evaluations(3000)
            .observe(stop)
            .save_to(&broken)
            .run_seeded(noisy)
            .unwrap();
        let resumed = || Neat::resume(&broken).unwrap();
        for fatal in [1, 50, 151, 153, 333] {
            let mut calls = 1..;
            let failing = |net: &mut Network, trial| {
                (calls.next() != Some(fatal)).then(|| noisy(net, trial)).ok_or("unplugged")
            };
            assert!(resumed().run_local(failing).unwrap_err().best().is_some());
        }
        for _ in 0..2 {
            assert_eq!(resumed().threads(3).run_seeded(noisy).unwrap(), expected);
            assert!(files(&broken) == files(&whole));
        }
    }
}

#[test]
fn a_run_without_noise_that_is_given_more_ends_like_one_that_had_it() {
    for preset in PRESETS {
        let root = tempfile::tempdir().unwrap();
        let [whole, broken] = ["whole", "broken"].map(|name| root.path().join(name));
        let neat = || neat(preset).resume_or_save_to(&broken);
        let expected = neat().save_to(&whole).max_evaluations(9000).run(xor).unwrap();
        for budget in [7, 400, 401, 450] {
            assert_eq!(neat().max_evaluations(budget).run(xor).unwrap().evaluations, budget);
        }
        assert_eq!(neat().max_generations(50).run(xor).unwrap().generations, 50);
        assert_eq!(neat().max_evaluations(9000).run(xor).unwrap(), expected);
        assert!(files(&broken) == files(&whole));
    }
}

#[test]
fn a_folder_holds_one_run_and_one_process() {
    let folder = tempfile::tempdir().unwrap();
    let run = || neat(Preset::Classic).max_generations(3).save_to(folder.path()).run(xor);
    run().unwrap();
    let before = files(folder.path());
    assert!(matches!(run(), Err(Error::FolderTaken(_))));
    let held = Neat::resume(folder.path()).unwrap();
    assert!(matches!(Neat::resume(folder.path()), Err(Error::FolderBusy(_))));
    assert!(held.seed(2).run(xor).unwrap_err().to_string().contains("run.seed"));
    assert!(files(folder.path()) == before);
}

#[test]
fn a_run_starts_from_saved_genomes_or_a_champion() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("genomes.json");
    for (first, second) in
        PRESETS.into_iter().flat_map(|first| PRESETS.map(|second| (first, second)))
    {
        let earlier = neat(first).target(3.5).run(xor).unwrap();
        save_genomes(&path, std::slice::from_ref(&earlier.genome)).unwrap();
        for start in [
            neat(second).start_from(load_genomes(&path).unwrap()),
            neat(second).start_from_network(&earlier.champion),
        ] {
            let mut records = Vec::new();
            let outcome = start
                .target(3.99)
                .observe(|record: &Record| records.push(record.best))
                .run(xor)
                .unwrap();
            assert!(records[0] >= earlier.fitness && outcome.solved, "{first:?}, {second:?}");
        }
        let error = Neat::new(3, 1).start_from([earlier.genome]).run(xor).unwrap_err();
        assert_eq!(
            error.to_string(),
            "a starting genome has 2 inputs and 1 outputs, but the run has 3 and 1"
        );
    }
}

#[test]
fn settings_change_between_generations() {
    for preset in PRESETS {
        let mut evolution = neat(preset).population(30).start().unwrap();
        advance(&mut evolution, 2, xor);
        let before = evolution.to_bytes();
        assert!(
            evolution
                .configure(
                    |settings| (settings.run.population, settings.genome.max_links) = (Some(9), 1)
                )
                .is_err()
        );
        assert_eq!(evolution.to_bytes(), before);
        evolution.configure(|settings| settings.run.population = Some(77)).unwrap();
        assert_eq!(Evolution::from_bytes(&evolution.to_bytes()).unwrap().ask().networks.len(), 77);
    }
}

#[test]
fn two_runs_in_one_process_do_not_affect_each_other() {
    for preset in PRESETS {
        let [mut alone, mut mixed, mut other] =
            [1, 1, 2].map(|seed| neat(preset).seed(seed).start().unwrap());
        for record in advance(&mut alone, 40, xor) {
            advance(&mut other, 1, xor);
            assert_eq!(advance(&mut mixed, 1, xor), [record]);
        }
        assert_eq!(mixed.genomes(), alone.genomes());
    }
}

#[test]
fn a_curriculum_adds_stages_scores_afresh_and_survives_a_checkpoint() {
    // Each stage asks for one more case of XOR, and the worst of them counts.
    let fitness = |net: &mut Network, trial: Trial| {
        let cases = [([0., 1.], 1.), ([0., 0.], 0.), ([1., 0.], 1.), ([1., 1.], 0.)];
        cases[..=trial.stage]
            .iter()
            .map(|(x, y)| 1.0 - (net.activate(x)[0] - y).abs())
            .fold(1.0, f32::min)
    };
    for preset in PRESETS {
        let (folder, mut records) = (tempfile::tempdir().unwrap(), Vec::new());
        let staged = || neat(preset).curriculum(4, 0.8).target(0.7).max_evaluations(200_000);
        let whole = staged()
            .observe(|record: &Record| records.push(record.clone()))
            .run_seeded(fitness)
            .unwrap();
        assert!(
            whole.solved && xor(&mut whole.champion.clone()) > 2.8 && whole.stage_starts.len() == 3
        );
        for pair in records.windows(2) {
            let is_added = whole.stage_starts.contains(&pair[1].generation);
            assert_eq!(is_added, pair[0].generation_best >= 0.8 && pair[0].stage < 3);
            assert!(
                !is_added
                    || pair[1].stage == pair[0].stage + 1
                        && pair[1].mean_connections == pair[0].mean_connections
            );
        }
        staged()
            .max_generations(whole.stage_starts[1] - 1)
            .save_to(folder.path())
            .run_seeded(fitness)
            .unwrap();
        let resumed = Neat::resume(folder.path())
            .unwrap()
            .configure(|settings| settings.goal.max_generations = None);
        assert_eq!(resumed.run_seeded(fitness).unwrap(), whole);
    }
}

#[test]
fn body_genes_evolve_only_while_they_are_released() {
    let fitness =
        |net: &mut Network| 9.0 - (net.body()[0] - 1.0).abs() - (net.body()[1] + 2.0).abs();
    for preset in PRESETS {
        let mut evolution =
            neat(preset).configure(|settings| settings.genome.body_genes = 2).start().unwrap();
        advance(&mut evolution, 20, fitness);
        assert!(evolution.genomes().iter().all(|genome| genome.body() == [0.0; 2]));
        evolution.configure(|settings| settings.genome.evolve_body = true).unwrap();
        advance(&mut evolution, 150, fitness);
        let outcome = evolution.outcome().unwrap();
        assert!(
            outcome.fitness > 8.8
                && Network::from_json(&outcome.champion.to_json()).unwrap().body()
                    == outcome.genome.body()
        );

        evolution.configure(|settings| settings.genome.evolve_body = false).unwrap();
        let last: Vec<_> =
            evolution.genomes().iter().map(|genome| genome.body().to_vec()).collect();
        advance(&mut evolution, 1, fitness);
        let bodies: std::collections::BTreeSet<_> =
            evolution.genomes().iter().map(|genome| genome.body()[0].to_bits()).collect();
        assert!(
            bodies.len() <= 2
                || evolution.genomes().iter().all(|genome| last.contains(&genome.body().to_vec()))
        );
    }
}

#[test]
fn every_way_to_resume_refuses_a_maze_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (maze, saved) = (folder.path().join("maze.txt"), folder.path().join("run"));
    let draw = |goal| fs::write(&maze, format!("1\n20 20\n0\n{goal} 80\n0 0 100 0\n")).unwrap();
    let neat = || {
        let path = maze.to_str().unwrap().to_owned();
        Neat::task(TaskName::Maze).max_evaluations(50).configure(|all| all.task.maze = path)
    };
    draw(80);
    neat().save_to(&saved).solve().unwrap();
    // Its seed was drawn, so that of the saved run stands.
    assert!(neat().start().unwrap().resume_or_save_to(&saved).is_ok());
    draw(70);
    let mut loaded = Evolution::load(saved.join("checkpoint")).unwrap();
    let generation = loaded.ask();
    let errors = [
        Neat::resume(&saved).unwrap().solve().unwrap_err(),
        neat().resume_or_save_to(&saved).solve().unwrap_err(),
        neat().start().unwrap().resume_or_save_to(&saved).unwrap_err(),
        Evolution::resume(&saved).unwrap_err(),
        loaded.tell(&generation, vec![0.0; generation.networks.len()]).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("file has changed"), "{error}");
    }
}
