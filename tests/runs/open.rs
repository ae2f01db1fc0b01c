//! The run loop is open: other encodings, mutations, observers and loops get what `Neat` has.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex},
};

use crate::runs::common::*;
use neatwork::{
    Error, InArena, RunFolder, TaskName,
    core::{Genome, Rng, Weights},
    evolve::{MuPlusLambda, SpeciesId},
    net::{Activation, Aggregation, Express, Node, Source, Timing, Wiring},
    prelude::*,
    tasks::{Rules, single_pole},
};
use serde::{Deserialize, Serialize};

/// An indirect encoding: the weight of input `i` is a cubic in `i`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Cubic([f32; 4]);

impl Genome for Cubic {
    type Context = ();

    fn random((): &mut (), rng: &mut Rng) -> Self {
        Self([0; 4].map(|_| rng.normal()))
    }

    fn mutate(&mut self, (): &(), rng: &mut Rng) {
        self.0 = self.0.map(|coefficient| coefficient + 0.3 * rng.normal());
    }
}

impl Express for Cubic {
    fn wire(&self, wiring: &mut Wiring) {
        let mut builder = wiring.rebuild(4, 1);
        for from in 0..4 {
            let at = from as f32 / 1.5 - 1.0;
            let weight = self.0.iter().fold(0.0, |sum, coefficient| sum * at + coefficient);
            builder.link(Source { timing: Timing::Direct, from }, weight);
        }
        let (activation, aggregation) = (Activation::Sigmoid, Aggregation::Sum);
        builder.node(Node { activation, aggregation, gain: 5.0, bias: 0.0 });
        builder.finish([4]);
    }
}

#[test]
fn an_indirect_encoding_runs_in_lanes_and_saves_a_champion_that_runs() {
    let (folder, arena) = (tempfile::tempdir().unwrap(), single_pole());
    let mut settings = Settings::default();
    settings.run.seed = Some(Seed(1));
    let mut run = Run::<_>::new(MuPlusLambda::<Cubic>::new((), 5, 30).unwrap(), settings).unwrap();
    run.save_to(folder.path()).unwrap();
    let rules = Rules { max_steps: 2000, ..Rules::default() };
    let mut goal = run.settings().goal.clone();
    goal.max_evaluations = Some(600);
    run.set_goal(goal).unwrap();
    let outcome = run.run(&mut InArena::new(&arena, rules)).unwrap();

    let mut saved = Network::load(RunFolder::new(folder.path()).champion()).unwrap();
    assert_eq!(saved, outcome.genome.network());
    assert_eq!(arena.score(&mut saved, Seed(7), rules).steps, 2000);

    drop(run);
    let error = Neat::resume(folder.path()).err().unwrap().to_string();
    assert!(error.contains("another strategy"), "{error}");
    let error = Run::<_>::new(MuPlusLambda::<Cubic>::hill_climbing(()), Settings::default())
        .and_then(|mut run| run.run(&mut InArena::new(&neatwork::tasks::Xor, rules)));
    assert!(error.unwrap_err().to_string().contains("2 inputs"));
}

#[test]
fn a_mutation_of_ones_own_reaches_every_child_and_is_needed_to_resume() {
    let folder = tempfile::tempdir().unwrap();
    let whole_numbers = |neat: Neat<'static>| {
        neat.mutation(|genome, pool, rng| {
            genome.set_weights(&Vec::from_iter(genome.weights().iter().map(|one| one.round())));
            if rng.chance(0.1) {
                genome.add_node(pool, rng);
            }
        })
    };
    let start = || whole_numbers(neat(Preset::Classic)).configure(|all| all.genome.add_link = 0.0);
    let expected = start().max_generations(30).run(xor).unwrap();
    assert!(
        expected.found_in > 1 && expected.genome.weights().iter().all(|one| one.fract() == 0.0)
    );

    start().max_generations(10).save_to(folder.path()).run(xor).unwrap();
    let resumed = || Neat::resume(folder.path()).unwrap().max_generations(30);
    assert!(resumed().run(xor).unwrap_err().to_string().starts_with("mutation = (not set)"));
    let is_refused = |error: neatwork::Error| error.to_string().starts_with("mutation = (not set)");
    assert!(is_refused(Evolution::resume(folder.path()).unwrap_err()));
    let plain = neat(Preset::Classic).configure(|all| all.genome.add_link = 0.0).start().unwrap();
    assert!(is_refused(plain.resume_or_save_to(folder.path()).unwrap_err()));
    let mut loaded = Evolution::load(folder.path().join("checkpoint")).unwrap();
    let generation = loaded.ask();
    assert!(is_refused(loaded.tell(&generation, [0.0; 150]).unwrap_err()));
    let mut loaded = Evolution::load(folder.path().join("checkpoint")).unwrap();
    loaded.restore_mutation(|_, _, _| ()).unwrap();
    let generation = loaded.ask();
    loaded.tell(&generation, [0.0; 150]).unwrap();

    let run = start().max_generations(20).start().unwrap();
    let mut run = run.resume_or_save_to(folder.path()).unwrap();
    advance(&mut run, 10, xor);
    assert_eq!(run.stop_reason(), Some(StopReason::Generations));
    drop(run);
    assert_eq!(whole_numbers(resumed()).threads(3).run(xor).unwrap(), expected);
    assert!(whole_numbers(neat(Preset::Default)).run(xor).is_err());
}

#[test]
fn an_observer_sees_the_champion_and_each_members_species() {
    for preset in PRESETS {
        let outcome = neat(preset).population(60).inspect(|run, record| {
            let species = run.species();
            assert_eq!((species.len(), run.genomes().len()), (60, 60));
            for size in &record.species {
                let is_member = |id: &&SpeciesId| **id == size.id;
                assert_eq!(species.iter().filter(is_member).count(), size.members);
            }
            let fitness = f64::from(xor(&mut run.champion().unwrap()));
            assert_eq!(fitness, record.best);
            if fitness > 2.9 { Flow::Stop } else { Flow::Continue }
        });
        let outcome = outcome.run(xor).unwrap();
        assert!(outcome.stop == StopReason::Requested && outcome.fitness > 2.9);
    }
}

#[test]
fn an_own_loop_keeps_the_folder_that_run_keeps() {
    fn is_shareable(_: &(impl Send + Sync + 'static)) {}
    for preset in PRESETS {
        let [own, ran] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let neat = || neat(preset).max_evaluations(3000);
        let expected = neat().save_to(ran.path()).run(xor).unwrap();

        let seen = Arc::new(Mutex::new(Vec::new()));
        for generations in [3, usize::MAX] {
            let (mut run, seen) =
                (neat().resume_or_save_to(own.path()).start().unwrap(), seen.clone());
            is_shareable(&run);
            run.observe(move |record: &Record| seen.lock().unwrap().push(record.generation));
            for _ in 0..generations {
                if run.stop_reason().is_some() {
                    assert_eq!(run.outcome().unwrap(), expected);
                    break;
                }
                advance(&mut run, 1, xor);
            }
        }
        assert_eq!(*seen.lock().unwrap(), Vec::from_iter(1..=expected.generations));
        assert!(files(own.path()) == files(ran.path()));
    }
}

#[test]
fn a_panic_saves_the_run_and_reaches_the_caller() {
    for preset in PRESETS {
        let [broken, whole] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let neat = || neat(preset).max_evaluations(3000);
        let mut calls = 0;
        let failing = |net: &mut Network, _| {
            calls += 1;
            assert!(calls < 2000, "the simulator broke");
            xor(net)
        };
        let run = AssertUnwindSafe(|| neat().save_to(broken.path()).run_local(failing));
        assert!(catch_unwind(run).is_err());
        let resumed = Neat::resume(broken.path()).unwrap();
        assert!(resumed.resumed().unwrap().search().evaluations() >= 1800);
        resumed.save_to(broken.path()).run(xor).unwrap();
        neat().save_to(whole.path()).run(xor).unwrap();
        assert!(files(broken.path()) == files(whole.path()));
    }
}

#[test]
fn edits_to_the_folders_settings_are_applied_or_refused_by_name() {
    let root = tempfile::tempdir().unwrap();
    let folder = RunFolder::new(root.path());
    neat(Preset::Classic).max_generations(3).save_to(root.path()).run(xor).unwrap();
    let edit = |from: &str, to: &str| {
        let text = fs::read_to_string(folder.config()).unwrap();
        assert!(text.contains(from));
        fs::write(folder.config(), text.replace(from, to)).unwrap();
        files(root.path())
    };
    edit("max_generations = 3", "max_generations = 5 # a little more");
    let edited = edit("population = 150", "population = 20");
    let outcome = Neat::resume(root.path()).unwrap().run(xor).unwrap();
    assert_eq!((outcome.generations, outcome.evaluations), (5, 3 * 150 + 2 * 20));
    assert_eq!(files(root.path())[2], edited[2]);

    let edited = edit("population = 20", "population = 30");
    let again = neat(Preset::Classic).population(20).resume_or_save_to(root.path()).run(xor);
    assert!(again.unwrap_err().to_string().contains("run.population = 30"));
    assert!(files(root.path()) == edited);

    let edited = edit("seed = 1", "seed = 2");
    let error = Neat::resume(root.path()).err().unwrap().to_string();
    assert!(error.contains("config.toml") && error.contains("run.seed = 2"), "{error}");
    assert!(files(root.path()) == edited);
}

#[test]
fn a_finished_run_is_judged_by_its_new_target_and_takes_a_new_kind_of_budget() {
    for preset in PRESETS {
        let folder = tempfile::tempdir().unwrap();
        let first = neat(preset).target(4.5).max_evaluations(900).save_to(folder.path());
        assert!(!first.run(xor).unwrap().solved);
        let resumed = || Neat::resume(folder.path()).unwrap();
        let lowered = resumed().target(2.0).run(xor).unwrap();
        assert_eq!(
            (lowered.solved, lowered.stop, lowered.evaluations),
            (true, StopReason::Solved, 900)
        );
        let raised = resumed().target(4.5).max_generations(200).run(xor).unwrap();
        assert_eq!((raised.solved, raised.generations), (false, 200));
    }
}

#[test]
fn a_run_that_keeps_going_says_when_it_was_solved() {
    for preset in PRESETS {
        let neat = || Neat::task(TaskName::Xor).preset(preset).seed(1).max_evaluations(20_000);
        let (first, kept) = (neat().solve().unwrap(), neat().keep_going().solve().unwrap());
        assert_eq!((kept.solved_at, kept.evaluations), (Some(first.evaluations), 20_000));
    }
}

#[test]
fn a_run_with_nan_and_infinity_lives_in_a_games_own_save_file() {
    for preset in PRESETS {
        let mut run = neat(preset).population(20).start().unwrap();
        let generation = run.ask();
        let scores = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.0].into_iter().cycle().take(20);
        run.tell(&generation, scores).unwrap();
        let copies: [Evolution; 3] = [
            serde_json::from_str(&serde_json::to_string(&run).unwrap()).unwrap(),
            ron::from_str(&ron::to_string(&run).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_stdvec(&run).unwrap()).unwrap(),
        ];
        assert!(copies.iter().all(|copy| copy.to_bytes() == run.to_bytes()));
    }
}

#[test]
fn every_way_to_say_the_same_gives_the_same_settings() -> Result<(), Error> {
    let of = |neat: Neat<'_>| neat.seed(1).start().map(|run| run.settings().clone());
    let novelty = of(Neat::new(2, 1).search(Reward::Novelty))?;
    assert_eq!(of(Neat::new(2, 1).configure(|all| all.run.search = Reward::Novelty))?, novelty);
    assert_eq!(of(Neat::new(2, 1).settings(Settings::default()).search(Reward::Novelty))?, novelty);

    let hidden = neatwork::tasks::HiddenPole::new();
    assert!(Neat::new(3, 1).max_evaluations(9).run_in(&hidden)?.settings.genome.recurrent);
    let race = Settings::new(Preset::Default, Some(TaskName::Race)).task.arena()?;
    assert_eq!(of(Neat::fitting(&*race))?.genome.body_genes, race.spec().body);
    let flock = neatwork::tasks::Flock::default().arena().variants(3);
    assert_eq!(of(Neat::fitting(&flock))?.goal.stages, 3);

    let folder = tempfile::tempdir().unwrap();
    let again = || {
        let neat = Neat::fitting(&hidden).settings(Settings::default()).search(Reward::Novelty);
        of(neat.resume_or_save_to(folder.path()))
    };
    assert_eq!(again()?, again()?);

    let wide = Neat::new(10_000, 10).max_evaluations(5).run(|net| net.activate(&[0.5; 10_000])[0]);
    assert_eq!(wide?.evaluations, 5);
    Ok(())
}
