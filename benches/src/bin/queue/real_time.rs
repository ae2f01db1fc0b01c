//! What real-time NEAT learns, and how large its members grow.

use neatwork::{Error, core::Genome as _, prelude::*};
use neatwork_benches::{Problem, median};

use crate::{on_seeds, problems};

/// The champion's score on fresh episodes, and the mean connections of the living.
fn live(problem: &Problem, seed: u64, births: u64) -> Result<[f64; 2], Error> {
    let mut settings = problem.settings(Preset::Default, seed);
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
    println!("| Task | Births | Score | Connections |\n|---|---|---|---|");
    for problem in problems(&["catch", "noisy: wave"]) {
        let long = (problem.name != "catch").then_some(1_000_000);
        for births in [30_000].into_iter().chain(long) {
            let [scores, sizes] = on_seeds(first, |seed| live(&problem, seed, births))?;
            let (name, score, size) = (problem.name, median(scores), median(sizes));
            println!("| {name} | {births} | {score:.3} | {size:.0} |");
        }
    }
    Ok(())
}
