//! Several objectives through the front door.

use std::fs;

use crate::runs::common::*;
use neatwork::{
    RunFolder, TaskName, core::Genome as _, evolve::hypervolume, math::Simd, prelude::*,
    tasks::Rules,
};

fn zdt2(net: &mut Network) -> [f64; 2] {
    let x = Vec::from_iter(net.activate(&[1.0]).iter().copied().map(f64::from));
    let distance = 1.0 + x[1..].iter().sum::<f64>();
    [x[0], distance - x[0] * x[0] / distance]
}

fn on_zdt2<'a>(preset: Preset) -> Neat<'a> {
    Neat::new(1, 10).preset(preset).search(Reward::Pareto).minimize().seed(1).population(100)
}

#[test]
fn ten_outputs_find_the_front_of_zdt2_and_nothing_scored_dominates_it() {
    let mut scored = Vec::new();
    let logged = |net: &mut Network, _| {
        let objectives = zdt2(net);
        scored.push(objectives);
        objectives
    };
    let mut outcome = on_zdt2(Preset::Default).max_evaluations(25_000).run_local(logged).unwrap();
    assert_eq!((scored.len(), outcome.front.len()), (25_000, 100));
    assert!(outcome.front.is_sorted_by_key(|member| member.objectives[0]));
    assert_eq!(outcome.fitness, outcome.front[0].objectives[0]);
    let mut negated = Vec::new();
    for member in &mut outcome.front {
        let point @ [a, b] = zdt2(&mut member.network);
        assert_eq!(member.objectives, point);
        assert!(!scored.iter().any(|other| other[0] <= a && other[1] <= b && *other != point));
        negated.push([-a, -b]);
    }
    assert!(hypervolume(&negated, &[-1.1, -1.1]) > 0.52);
}

#[test]
fn a_single_fitness_is_traded_against_connections() {
    for (task, most) in [(TaskName::Xor, 7), (TaskName::DoublePole, 6)] {
        let neat = Neat::task(task).search(Reward::Pareto).seed(1).max_evaluations(8000);
        let outcome = neat.solve().unwrap();
        assert_eq!(outcome.evaluations, 8000);
        assert!(outcome.smallest_solver().unwrap().size.connections <= most);
        let arena = outcome.settings.task.arena().unwrap();
        for mut member in outcome.front {
            let score = arena.score(&mut member.network, Seed(0), Rules::default());
            let connections = member.genome.pruned().size().connections as f64;
            assert_eq!(member.objectives, [score.fitness, -connections]);
            assert_eq!(member.solved, score.is_solved());
        }
    }
}

#[test]
fn minimising_a_fitness_still_seeks_few_connections() {
    let neat = || neat(Preset::Default).search(Reward::Pareto).max_evaluations(3000);
    let most = neat().run(xor).unwrap().front;
    let least = neat().minimize().run(|net| -xor(net)).unwrap().front;
    assert!(most.len() > 2 && most.len() == least.len());
    for (a, b) in most.iter().zip(least) {
        assert_eq!(b.objectives, [-a.objectives[0], a.size.connections as f64]);
    }
}

#[test]
fn threads_lanes_and_ask_tell_change_no_bit() {
    for preset in PRESETS {
        let on_xor = || Neat::task(TaskName::Xor).preset(preset).search(Reward::Pareto).seed(2);
        let [plain, wide] = [(1, Simd::Off), (3, Simd::Auto)].map(|(threads, simd)| {
            on_xor().max_evaluations(2000).threads(threads).simd(simd).solve().unwrap()
        });
        assert_eq!(plain, wide);

        let mut evolution = on_zdt2(preset).max_evaluations(1550).start().unwrap();
        while evolution.stop_reason().is_none() {
            let mut generation = evolution.ask();
            let results: Vec<_> = generation.networks.iter_mut().map(zdt2).collect();
            evolution.tell(&generation, results).unwrap();
            evolution = Evolution::from_bytes(&evolution.to_bytes()).unwrap();
        }
        let whole = on_zdt2(preset).max_evaluations(1550).run(zdt2).unwrap();
        assert_eq!(evolution.outcome().unwrap(), whole);
    }
}

#[test]
fn a_resumed_run_saves_the_front_that_an_unbroken_one_has() {
    for preset in PRESETS {
        let root = tempfile::tempdir().unwrap();
        let folder = RunFolder::new(root.path());
        let saved = || on_zdt2(preset).resume_or_save_to(root.path());
        saved().max_evaluations(1234).run(zdt2).unwrap();
        fs::write(folder.front().join("999.json"), "left by a larger front").unwrap();
        let outcome = saved().max_evaluations(3000).run(zdt2).unwrap();
        assert_eq!(outcome, on_zdt2(preset).max_evaluations(3000).run(zdt2).unwrap());

        assert_eq!(fs::read_dir(folder.front()).unwrap().count(), outcome.front.len());
        let table = fs::read_to_string(folder.front_table()).unwrap();
        assert_eq!(table.lines().count(), 1 + outcome.front.len());
        for row in table.lines().skip(1).map(|row| Vec::from_iter(row.split(','))) {
            let mut network = Network::load(folder.front().join(row[0])).unwrap();
            assert_eq!(zdt2(&mut network), [row[4], row[5]].map(|x| x.parse::<f64>().unwrap()));
        }
        folder.clear().unwrap();
        assert!(fs::read_dir(folder.front()).unwrap().next().is_none() && !folder.is_taken());
    }
}

#[test]
fn a_new_stage_starts_a_new_front() {
    for preset in PRESETS {
        let harder = |net: &mut Network, trial: Trial| zdt2(net).map(|x| x + trial.stage as f64);
        let neat = on_zdt2(preset).curriculum(2, 0.01).max_evaluations(2000);
        let outcome = neat.run_seeded(harder).unwrap();
        assert!(outcome.stage_starts.len() == 1 && !outcome.front.is_empty());
        assert!(outcome.front.iter().all(|member| member.objectives[0] >= 1.0));
    }
}

#[test]
fn objectives_without_the_pareto_search_are_refused() {
    let error = Neat::new(1, 10).seed(1).run(zdt2).unwrap_err().to_string();
    assert!(error.contains("2 objectives") && error.contains("Pareto"), "{error}");
}

#[test]
fn a_lone_infinity_ranks_last_in_every_objective() {
    for preset in PRESETS {
        let run = |failure: &Evaluation| {
            // The very first results fail, before the number of objectives is known.
            let mut calls = 0;
            let outcome = on_zdt2(preset).max_evaluations(1500).run_local(|net, _| {
                calls += 1;
                let point = zdt2(net);
                if calls < 120 || point[0] > 0.6 { failure.clone() } else { point.into() }
            });
            let Outcome { front, failures, .. } = outcome.unwrap();
            (Vec::from_iter(front.into_iter().map(|member| member.objectives)), failures)
        };
        let expected = run(&[f64::NAN; 2].into());
        assert!(!expected.0.is_empty() && expected.1 >= 119);
        for failure in [f64::INFINITY.into(), f64::NEG_INFINITY.into(), [f64::INFINITY].into()] {
            assert_eq!(run(&failure), expected, "{failure:?}");
        }
    }
    let episodes = [[1.0, 2.0].into(), f64::INFINITY.into()];
    assert_eq!(Evaluation::mean(episodes).objectives(), [f64::INFINITY; 2]);
}
