//! Prints a digest of each of some seeded runs. `.ci/platforms` compares them between platforms.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod host;
mod training;

use std::{array, hint::black_box};

use crc32fast::{Hasher, hash};
use host::say;
use neatwork::{
    Error, TaskName,
    genome::Start,
    math::Simd,
    net::{Activation, Aggregation},
    prelude::*,
};

const PRESETS: [Preset; 2] = [Preset::Default, Preset::Classic];

type Fitness = fn(&mut Network, Trial) -> Evaluation;

fn xor(net: &mut Network, _: Trial) -> Evaluation {
    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    (4.0 - cases.iter().map(|(x, y)| (net.activate(x)[0] - y).abs()).sum::<f32>()).into()
}

fn noisy(net: &mut Network, trial: Trial) -> Evaluation {
    (xor(net, trial).fitness + f64::from(trial.seed.rng().normal()) * 0.2).into()
}

/// The NaN is computed, so that its sign is the CPU's choice.
fn failing(net: &mut Network, trial: Trial) -> Evaluation {
    if trial.seed.rng().chance(0.1) { (black_box(0.0) / 0.0).into() } else { noisy(net, trial) }
}

fn behaving(net: &mut Network, trial: Trial) -> Evaluation {
    (xor(net, trial).fitness, [[0.5, 0.0], [0.5, 1.0]].map(|x| net.activate(&x)[0])).into()
}

/// A target for each output of a network of any shape, from inputs in large units.
fn ramp(net: &mut Network, _: Trial) -> Evaluation {
    let inputs = Vec::from_iter((0..net.inputs()).map(|at| at as f32 * 3.0 - 20.0));
    // A network lays out its dense layers on its second call.
    net.activate(&inputs);
    let outputs = net.activate(&inputs).iter().enumerate();
    (-outputs.map(|(at, output)| (output - 1.0 / (at + 2) as f32).abs()).sum::<f32>()).into()
}

/// Runs on `fitness`, or without one on the built-in task. Every generation's figures count.
fn pin(name: &str, neat: Neat, fitness: Option<Fitness>) -> Result<(), Error> {
    let mut history = Hasher::new();
    let neat = neat.observe(|record: &Record| history.update(format!("{record:?}").as_bytes()));
    let outcome = match fitness {
        Some(fitness) => neat.run_seeded(fitness)?,
        None => neat.solve()?,
    };
    let Outcome { evaluations, fitness, champion, settings, .. } = outcome;
    let digests = [history.finalize(), hash(champion.to_json().as_bytes())];
    say(&format!("{name}, {:?}: {evaluations} {fitness:?} {digests:08x?}", settings.run.preset));
    Ok(())
}

fn searches(preset: Preset) -> Result<(), Error> {
    let on = |neat: Neat<'static>| neat.preset(preset).seed(1).max_evaluations(1500).threads(3);
    let small = || on(Neat::new(2, 1));
    let poles = [TaskName::DoublePole, TaskName::DoublePoleHidden].map(|task| (task, 300));
    for (task, evaluations) in poles.into_iter().chain([(TaskName::Xor, 1500)]) {
        for simd in [Simd::Auto, Simd::Off] {
            let neat = on(Neat::task(task)).simd(simd).max_evaluations(evaluations);
            let short = neat.configure(|settings| settings.task.max_steps = Some(1000));
            pin(&format!("{task}, {simd:?}"), short, None)?;
        }
    }
    let walker = on(Neat::task(TaskName::WalkerHardcore)).max_evaluations(60);
    pin("a walker", walker.configure(|settings| settings.task.max_steps = Some(300)), None)?;
    pin("noise", small(), Some(noisy))?;
    pin("failures", small(), Some(failing))?;
    pin("a large population", small().population(2500).max_evaluations(6000), Some(xor))?;
    for search in [Reward::Novelty, Reward::Local, Reward::Elites] {
        pin(&format!("{search:?}"), small().search(search), Some(behaving))?;
    }
    pin("a front", small().search(Reward::Pareto), Some(xor))?;
    let activations = on(Neat::task(TaskName::Xor)).configure(|settings| {
        let genome = &mut settings.genome;
        (genome.start_hidden, genome.draw_activations) = (6, true);
        genome.hidden_activations = Activation::ALL.into();
    });
    pin("every activation", activations, None)?;
    for simd in [Simd::Auto, Simd::Off] {
        let neat = on(Neat::task(TaskName::DoublePoleHidden)).simd(simd).max_evaluations(300);
        let gated = neat.activation("softsign", |z| z / (1.0 + z.abs())).configure(|settings| {
            (settings.genome.gated_nodes, settings.genome.add_node) = (Some(0.5), 0.5);
            (settings.genome.time_constant, settings.task.max_steps) = (Some(0.5), Some(1000));
        });
        pin(&format!("gates and a table, {simd:?}"), gated, None)?;
    }
    pin("1,200 weights", on(Neat::new(99, 12)).max_evaluations(400), Some(ramp))?;
    let layers = [(6, 6), (8, 5), (3, 1)].map(|(columns, rows)| Layer::grid(columns, rows));
    pin("a substrate", on(Neat::new(36, 3)).substrate(layers).max_evaluations(300), Some(ramp))?;
    let dense = on(Neat::new(48, 20)).configure(|settings| {
        (settings.genome.start, settings.genome.start_hidden) = (Start::Layered, 40)
    });
    pin("dense layers", dense.population(20).max_evaluations(100), Some(ramp))
}

/// Asks and tells, from the bytes of a checkpoint to those of a later one.
fn carry_on(checkpoint: &[u8], generations: u32) -> Result<Vec<u8>, Error> {
    let mut evolution = Evolution::from_bytes(checkpoint)?;
    for _ in 0..generations {
        let mut generation = evolution.ask();
        let members = generation.networks.iter_mut().zip(&generation.trials);
        let scores = Vec::from_iter(members.map(|(net, &trial)| noisy(net, trial)));
        evolution.tell(&generation, scores)?;
    }
    Ok(evolution.to_bytes())
}

fn checkpoints() -> Result<(), Error> {
    for preset in PRESETS {
        let start = Neat::new(2, 1).preset(preset).seed(1).start()?.to_bytes();
        let resumed = carry_on(&carry_on(&start, 5)?, 10)?;
        assert!(resumed == carry_on(&start, 15)?, "a resume changed the run");
        say(&format!("a resume from bytes, {preset:?}: {:08x}", digest(&resumed)));
    }
    let released: [&[u8]; 2] = [
        include_bytes!("../../crates/neatwork/tests/fixtures/default-v1/checkpoint"),
        include_bytes!("../../crates/neatwork/tests/fixtures/classic-v1/checkpoint"),
    ];
    for checkpoint in released {
        say(&format!("a checkpoint of 0.1.0: {:08x}", digest(&carry_on(checkpoint, 10)?)));
    }
    Ok(())
}

/// A checkpoint ends in its own CRC, which would make the CRC of the whole a constant.
fn digest(file: &[u8]) -> u32 {
    hash(&file[..file.len() - 4])
}

fn aggregations() {
    let terms = [3.0, black_box(0.0) / 0.0, -1.0, 2.0, 0.5];
    let results = Aggregation::ALL.iter().map(|one| one.apply(&mut { terms }));
    say(&format!("aggregations with NaN: {:?}", Vec::from_iter(results)));
}

/// A layer of 784 by 16, on more rows than fill the lanes evenly.
fn dense_rows() -> Result<(), Error> {
    let mut network = Neat::new(784, 16)
        .seed(1)
        .population(2)
        .preset(Preset::Classic)
        .start()?
        .ask()
        .networks
        .remove(0);
    let mut rng = Seed(1).rng();
    let rows = Vec::from_iter((0..784 * 70).map(|_| rng.normal() * 0.01));
    let singly = Vec::from_iter(rows.chunks(784).flat_map(|row| network.activate(row).to_vec()));
    for (name, outputs) in [("activate", singly), ("activate_rows", network.activate_rows(&rows))] {
        let bytes = Vec::from_iter(outputs.iter().flat_map(|output| output.to_le_bytes()));
        say(&format!("784 by 16, {name}: {:?} {:08x}", &outputs[..2], hash(&bytes)));
    }
    Ok(())
}

fn main() {
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
    run().unwrap_or_else(|error| panic!("{error}"));
}

fn run() -> Result<(), Error> {
    PRESETS.into_iter().try_for_each(searches)?;
    checkpoints()?;
    dense_rows()?;
    aggregations();
    training::pin().expect("the cases can be learnt");
    let [first, second] = array::from_fn(|_| Settings::default().pin_seed());
    assert_ne!(first?, second?, "two runs without a seed drew the same");
    host::files()
}
