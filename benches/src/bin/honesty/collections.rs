//! Fronts, maps and a living population, under noise of a known size.

use std::ops::Range;

use neatwork::{evolve::hypervolume, prelude::*};
use neatwork_benches::with_margin;

use crate::{Error, mean, runs};

const NOISE: f64 = 0.1;

fn share(outcome: &Outcome) -> f64 {
    100.0 * outcome.confirmations as f64 / outcome.evaluations as f64
}

fn trade_off(net: &mut Network) -> [f64; 2] {
    let outputs = Vec::from_iter(net.activate(&[1.0]).iter().map(|&x| f64::from(x)));
    let miss: f64 = outputs[1..].iter().map(|x| (x - 0.3) * (x - 0.3)).sum();
    [outputs[0] - miss, 1.0 - outputs[0] * outputs[0] - miss]
}

pub fn fronts(seeds: Range<u64>) -> Result<(), Error> {
    for (preset, budget) in
        [(Preset::Default, 3_000), (Preset::Default, 10_000), (Preset::Classic, 10_000)]
    {
        let all = runs(seeds.clone(), |seed| {
            let neat = Neat::new(1, 4).preset(preset).seed(seed).search(Reward::Pareto);
            let mut outcome = neat.max_evaluations(budget).run_local(|net, trial| {
                let mut rng = trial.seed.rng();
                trade_off(net).map(|value| value + NOISE * f64::from(rng.normal()))
            })?;
            let truths =
                Vec::from_iter(outcome.front.iter_mut().map(|one| trade_off(&mut one.network)));
            let claims = outcome.front.iter().flat_map(|one| &one.objectives);
            let bias = mean(claims.zip(truths.as_flattened()).map(|(claim, truth)| claim - truth));
            Ok([bias, truths.len() as f64, hypervolume(&truths, &[0.0, 0.0]), share(&outcome)])
        })?;
        let bias = with_margin(&Vec::from_iter(all.iter().map(|run| run[0])), 3);
        let [members, volume, share] = [1, 2, 3].map(|at| mean(all.iter().map(|run| run[at])));
        println!(
            "Front, {preset:?}, {budget} calls: bias {bias}, {members:.0} members, true hypervolume {volume:.3} of 0.667, validation {share:.1}%"
        );
    }
    Ok(())
}

fn placed(net: &mut Network) -> (f64, [f32; 2]) {
    let outputs = net.activate(&[1.0]);
    let miss: f32 = outputs[2..].iter().map(|x| (x - outputs[0]).abs()).sum();
    (f64::from(1.0 - miss / 2.0), [outputs[0], outputs[1]])
}

pub fn maps(seeds: Range<u64>) -> Result<(), Error> {
    for (preset, side, budget) in [
        (Preset::Default, 20, 3_000),
        (Preset::Default, 20, 20_000),
        (Preset::Default, 8, 20_000),
        (Preset::Classic, 20, 20_000),
    ] {
        let all = runs(seeds.clone(), |seed| {
            let neat = Neat::new(1, 4).preset(preset).seed(seed).search(Reward::Elites);
            let neat = neat.grid(&[[0.0, 1.0]; 2], side).max_evaluations(budget);
            let outcome = neat.run_local(|net, trial| {
                let (fitness, place) = placed(net);
                (fitness + NOISE * f64::from(trial.seed.rng().normal()), place)
            })?;
            let elites = outcome.findings.map.iter().flat_map(|map| &map.elites);
            let truths = elites.clone().map(|one| placed(&mut one.network()).0);
            let truth = mean(truths);
            Ok([
                mean(elites.clone().map(|one| one.fitness)) - truth,
                elites.count() as f64,
                truth,
                share(&outcome),
            ])
        })?;
        let bias = with_margin(&Vec::from_iter(all.iter().map(|run| run[0])), 3);
        let [elites, truth, share] = [1, 2, 3].map(|at| mean(all.iter().map(|run| run[at])));
        println!(
            "Map, {preset:?}, {budget} calls: bias {bias}, {elites:.0} elites, worth {truth:.3} of 1, validation {share:.1}%"
        );
    }
    Ok(())
}

pub fn real_time(seeds: Range<u64>) -> Result<(), Error> {
    let worth = |mut net: Network| -f64::from((net.activate(&[1.0])[0] - 0.3).abs());
    let biases = runs(seeds, |seed| {
        let (mut world, mut rng) =
            (Neat::new(1, 1).seed(seed).population(50).real_time()?, Seed(seed).rng());
        for _ in 0..3000 {
            let newborn = world.members().filter(|one| one.fitness.is_none());
            for (id, worth) in
                Vec::from_iter(newborn.map(|one| (one.id, worth(one.genome.network()))))
            {
                world.score(id, worth + NOISE * f64::from(rng.normal()))?;
            }
            world.replace();
        }
        let champion =
            world.champion().and_then(|one| Some(one.fitness? - worth(one.genome.network())));
        Ok(champion.unwrap_or(f64::NAN))
    })?;
    println!("Real time's champion after 3,000 births: bias {}", with_margin(&biases, 3));
    Ok(())
}
