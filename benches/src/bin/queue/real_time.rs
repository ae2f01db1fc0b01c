//! What real-time NEAT learns, and how large its members grow.

use neatwork::{Error, core::Genome as _, prelude::*};
use neatwork_benches::Problem;

use crate::{median, on_seeds, problems};

/// The champion's score on fresh episodes, and the mean connections of the living.
fn live(problem: &Problem, preset: Preset, seed: u64, births: u64) -> Result<[f64; 2], Error> {
    let mut settings = problem.settings(preset, seed);
    (settings.goal.max_evaluations, settings.goal.target) = (Some(births), None);
    let mut world = problem.neat(settings).real_time()?;
    let mut luck = Seed(seed).rng();
    while world.evolution().stop_reason().is_none() {
        let unscored = world.members().filter(|member| member.fitness.is_none());
        let scores = Vec::from_iter(unscored.map(|member| {
            let episode = problem.seeding.choose(Seed(luck.bits()), Seed(luck.bits()));
            (member.id, problem.play(&mut member.genome.network(), episode).fitness)
        }));
        scores.into_iter().try_for_each(|(id, score)| world.score(id, score))?;
        world.replace();
    }
    let connections: usize = world.members().map(|member| member.genome.size().connections).sum();
    let champion = world.evolution().champion().expect("some score is a number");
    Ok([problem.judge(&champion), connections as f64 / world.members().len() as f64])
}

pub fn table(first: u64) -> Result<(), Error> {
    println!("| Task | Preset | Births | Score | Connections |\n|---|---|---|---|---|");
    let words = std::env::var("TASKS").unwrap_or("pendulum-5k".into());
    for problem in problems(&Vec::from_iter(words.split(','))) {
        for preset in [Preset::Default, Preset::Classic] {
            for births in std::env::var("BIRTHS")
                .unwrap_or("20000".into())
                .split(',')
                .map(|x| x.parse().unwrap())
            {
                let [scores, sizes] = on_seeds(first, |seed| live(&problem, preset, seed, births))?;
                let (name, score, size) = (problem.name, median(scores), median(sizes));
                println!("| {name} | {preset:?} | {births} | {score:.2} | {size:.0} |");
            }
        }
    }
    Ok(())
}
