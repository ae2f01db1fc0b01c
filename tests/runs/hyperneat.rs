//! HyperNEAT through the front door.

use std::fs;

use crate::runs::common::*;
use neatwork::{
    Closure, Error, OnSubstrate, Pattern, RunFolder, SettingsFile, TaskName, load_genomes,
    math::Simd,
    prelude::*,
    tasks::{Boxes, Rules, trials},
};

const CELLS: usize = 6;

/// How nearly each input turns on the output opposite, and no other.
fn mirror(net: &mut Network) -> f32 {
    let miss = |cell: usize| {
        let row: [f32; CELLS] = std::array::from_fn(|at| f32::from(u8::from(at == cell)));
        net.activate(&row).iter().rev().zip(row).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
    };
    -(0..CELLS).map(miss).sum::<f32>()
}

fn direct<'a>(preset: Preset) -> Neat<'a> {
    Neat::new(CELLS, CELLS).preset(preset).seed(1)
}

fn hyperneat<'a>(preset: Preset) -> Neat<'a> {
    direct(preset).substrate([Layer::grid(CELLS, 1), Layer::grid(CELLS, 1)])
}

#[test]
fn a_pattern_finds_the_boxes_and_keeps_them_at_three_times_the_resolution() {
    let error = |network: &Network, resolution| {
        -trials(&Boxes::new(resolution).unwrap(), network, 4, Seed(99), Rules::default()).fitness
    };
    for (preset, evaluations, seeds) in [(Preset::Default, 8000, 3), (Preset::Classic, 15_000, 1)] {
        let succeeds = |&seed: &u64| {
            let neat = Neat::task(TaskName::Boxes).preset(preset).seed(seed);
            let outcome = neat.max_evaluations(evaluations).solve().unwrap();
            let pattern = outcome.pattern.unwrap();
            assert_eq!(pattern.express(), outcome.champion);
            error(&outcome.champion, 11) < 0.3 && error(&pattern.express_at(33).unwrap(), 33) < 1.5
        };
        let has_majority = (1..=seeds).filter(succeeds).nth(seeds as usize / 2).is_some();
        assert!(has_majority, "{preset:?}");
    }
}

#[test]
fn either_preset_evolves_the_same_pattern_by_run_and_by_ask_and_tell() {
    for preset in PRESETS {
        let neat = || hyperneat(preset).max_evaluations(4000);
        let mut outcome = neat().threads(3).run(mirror).unwrap();
        // The best that ignores the inputs scores −5.
        assert!(outcome.fitness > -5.0, "{preset:?}: {}", outcome.fitness);
        assert_eq!(f64::from(mirror(&mut outcome.champion)), outcome.fitness);
        assert_eq!(outcome, neat().threads(1).simd(Simd::Off).run(mirror).unwrap());

        let mut evolution = neat().start().unwrap();
        assert_eq!(evolution.shape(), (CELLS, CELLS));
        while evolution.stop_reason().is_none() {
            advance(&mut evolution, 1, mirror);
        }
        assert_eq!(evolution.outcome().unwrap(), outcome);
    }
}

#[test]
fn a_saved_run_resumes_as_hyperneat_or_not_at_all() {
    for preset in PRESETS {
        let root = tempfile::tempdir().unwrap();
        let folder = RunFolder::new(root.path());
        hyperneat(preset).max_evaluations(400).save_to(root.path()).run(mirror).unwrap();
        let outcome = Neat::resume(root.path()).unwrap().max_evaluations(900).run(mirror).unwrap();
        assert_eq!(outcome, hyperneat(preset).max_evaluations(900).run(mirror).unwrap());
        assert_eq!(Network::load(folder.champion()).unwrap(), outcome.champion);
        assert_eq!(Pattern::load(folder.pattern()).ok(), outcome.pattern);

        let from_file = hyperneat(preset).start_from(load_genomes(folder.pattern()).unwrap());
        assert_eq!(from_file.max_evaluations(1).run(mirror).unwrap().fitness, outcome.fitness);

        let plain = direct(preset).settings(Settings::new(preset, None));
        let error = plain.resume_or_save_to(root.path()).run(mirror).unwrap_err();
        assert!(error.to_string().contains("substrate.layers"), "{error}");
        let config = fs::read_to_string(folder.config()).unwrap();
        fs::write(folder.config(), config.replace("layers = [[6,1],[6,1]]", "")).unwrap();
        let error = Neat::resume(root.path()).err().unwrap();
        assert!(error.to_string().contains("substrate.layers"), "{error}");

        folder.clear().unwrap();
        assert!(!folder.pattern().exists());
    }
}

#[test]
fn outputs_keep_to_their_range_behind_a_hidden_layer_from_a_file() {
    let text = "layers = [[[-1, 0], [1, 0.5]], [3, 3], [1, 1]]\noutput_range = [10, 20]";
    let settings = SettingsFile::parse(text).unwrap().settings(None, None);
    assert_eq!(SettingsFile::parse(&settings.to_toml()).unwrap().settings(None, None), settings);
    let neat = Neat::new(2, 1).settings(settings).seed(1).target(-0.01).max_evaluations(5000);
    let miss = |net: &mut Network| {
        let output = net.activate(&[1.0, 0.0])[0];
        assert!((10.0..=20.0).contains(&output));
        -(output - 17.0).abs()
    };
    let outcome = neat.run(miss).unwrap();
    assert!(outcome.solved && outcome.size.hidden_nodes == 9);
}

#[test]
fn fronts_and_archives_hold_the_substrates_networks() {
    let neat = |reward| hyperneat(Preset::Default).search(reward).max_evaluations(1500);
    let front = neat(Reward::Pareto).run(mirror).unwrap().front;
    assert!(!front.is_empty());
    for mut member in front {
        assert_eq!(f64::from(mirror(&mut member.network)), member.objectives[0]);
    }
    let behaving = |net: &mut Network| (mirror(net), net.activate(&[0.5; CELLS])[..2].to_vec());
    let findings = neat(Reward::Elites).grid(&[[0.0, 1.0]; 2], 5).run(behaving).unwrap().findings;
    for found in
        findings.records.iter().chain(&findings.archive).chain(&findings.map.unwrap().elites)
    {
        assert_eq!(f64::from(mirror(&mut found.network())), found.fitness);
    }
}

#[test]
fn an_evaluator_must_express_the_patterns() {
    let closure = || Closure::new(|| (), |(), net: &mut Network, _| mirror(net));
    let mut evolution = hyperneat(Preset::Default).max_evaluations(200).start().unwrap();
    assert!(evolution.run(&mut closure()).unwrap_err().to_string().contains("OnSubstrate"));
    let mut wrapped = OnSubstrate::new(closure(), evolution.substrate(), Simd::Auto);
    assert_eq!(evolution.run(&mut wrapped).unwrap().evaluations, 200);
}

#[test]
fn what_a_substrate_cannot_do_is_refused_at_the_start() {
    let neat = || hyperneat(Preset::Default);
    let wide =
        |side| Neat::new(side * side, side * side).substrate(vec![Layer::grid(side, side); 2]);
    for (neat, cause) in [
        (neat().recurrent(true), "genome.recurrent"),
        (neat().substrate([Layer::grid(2, 2), Layer::grid(CELLS, 1)]), "the run's 6 inputs"),
        (neat().output_range(1.0, 0.0), "genome.output_range"),
        (wide(1000), "use smaller layers"),
        (wide(50), "a population of at most 32"),
    ] {
        let error = neat.start().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(matches!(neat().real_time(), Err(Error::Core(_))));
}
