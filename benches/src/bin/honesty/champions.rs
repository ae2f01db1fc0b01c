//! Champions of fitness functions that mislead, and how small champions are.

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use neatwork::{
    TaskName,
    arena::{Rules, trials},
    prelude::*,
};
use neatwork_benches::{arena, median};

use crate::{Error, mean, runs};

fn parity(net: &mut Network) -> f64 {
    let miss = |case: u32| {
        let inputs = [1, 2, 4].map(|bit| f32::from(case & bit > 0));
        f64::from(net.activate(&inputs)[0]) - f64::from(case.count_ones() % 2)
    };
    8.0 - (0..8).map(miss).map(|miss| miss * miss).sum::<f64>()
}

pub fn jitter(seeds: Range<u64>) -> Result<(), Error> {
    for size in [0.0, 1e-15, 1e-7, 1e-4] {
        let calls = runs(seeds.clone(), |seed| {
            let calls = AtomicU64::new(0);
            let luck = || Seed(seed).derive(calls.fetch_add(1, Relaxed)).rng().unit() - 0.5;
            let neat = Neat::new(3, 1).seed(seed).threads(1).target(7.9).max_evaluations(100_000);
            Ok(neat.run(|net| parity(net) * (1.0 + size * luck()))?.evaluations as f64)
        })?;
        println!("Parity with a jitter of {size:e}: solved in a median of {} calls", median(calls));
    }
    Ok(())
}

fn fit(net: &mut Network, slope: f32) -> f64 {
    let miss = |x: f32| f64::from(net.activate(&[x])[0] - 0.5 - slope * x * x * x).abs();
    -mean([-1.0, -0.5, 0.0, 0.5, 1.0].map(miss))
}

pub fn change(seeds: Range<u64>) -> Result<(), Error> {
    for at in [5_000, 9_000] {
        let worths = runs(seeds.clone(), |seed| {
            let mut calls = 0;
            let mut outcome =
                Neat::new(1, 1).seed(seed).max_evaluations(10_000).run_local(|net, _| {
                    calls += 1;
                    if calls <= at { 1.0 + fit(net, 0.4) } else { fit(net, -0.4) }
                })?;
            Ok(fit(&mut outcome.champion, -0.4))
        })?;
        let current = worths.iter().filter(|&&worth| worth > -0.1).count();
        println!(
            "A fitness that changes at call {at} of 10,000: {current} of {} champions fit the new one, with a median miss of {:.1e}",
            worths.len(),
            -median(worths.clone())
        );
    }
    Ok(())
}

pub fn crashes(seeds: Range<u64>) -> Result<(), Error> {
    for one_in in [10.0, 20.0, 100.0] {
        let solved = runs(seeds.clone(), |seed| {
            let neat = Neat::new(1, 1).seed(seed).target(99.0).max_evaluations(5000);
            let outcome = neat.run_local(|net, trial| {
                let crashes = trial.episode_seed().rng().unit() < 1.0 / one_in;
                if crashes { -1000.0 } else { 100.0 + fit(net, 0.4) }
            })?;
            Ok(f64::from(outcome.solved))
        })?;
        println!(
            "A crash in one world of {one_in}: {:.1}% of runs are solved",
            100.0 * mean(solved)
        );
    }
    Ok(())
}

pub fn idle_inputs(seeds: Range<u64>) -> Result<(), Error> {
    let left = runs(seeds, |seed| {
        let outcome =
            Neat::new(8, 1).seed(seed).max_evaluations(10_000).run_local(|net, trial| {
                let mut rng = trial.episode_seed().rng();
                let miss = |_| {
                    let row = [(); 8].map(|()| rng.within(1.0));
                    f64::from(
                        net.activate(&row)[0] - 0.5 - 0.3 * row[0] + 0.2 * row[1]
                            - rng.within(0.05),
                    )
                    .abs()
                };
                -mean((0..20).map(miss))
            })?;
        let sources =
            outcome.genome.pruned().links().map(|link| link.from.0).collect::<BTreeSet<_>>();
        Ok(sources.range(2..8).count() as f64)
    })?;
    let clean = left.iter().filter(|&&count| count == 0.0).count();
    println!(
        "Six idle inputs of eight: none is connected in {clean} of {} runs, and {:.1} on average",
        left.len(),
        mean(left.clone())
    );
    Ok(())
}

fn worth(task: TaskName, network: &Network) -> f64 {
    trials(&*arena(task), network, 4000, Seed(u64::MAX), Rules::default()).fitness
}

pub fn pendulum(seeds: Range<u64>) -> Result<(), Error> {
    let all = runs(seeds, |seed| {
        let neat = || Neat::task(TaskName::Pendulum).seed(seed).threads(1);
        let first = neat().max_evaluations(20_000).solve()?;
        let front = neat().search(Reward::Pareto).start_from([first.genome.clone()]).solve()?.front;
        let good = front.iter().filter(|one| worth(TaskName::Pendulum, &one.network) >= -190.0);
        let smallest = good.map(|one| one.size.connections as f64).fold(f64::INFINITY, f64::min);
        let bias = mean(
            front.iter().map(|one| one.objectives[0] - worth(TaskName::Pendulum, &one.network)),
        );
        let share = 100.0 * first.confirmations as f64 / first.evaluations as f64;
        Ok([
            first.size.connections as f64,
            worth(TaskName::Pendulum, &first.champion),
            share,
            smallest,
            bias,
        ])
    })?;
    let [size, score, share, smallest, bias] =
        [0, 1, 2, 3, 4].map(|at| median(all.iter().map(|run| run[at])));
    println!(
        "Pendulum at 20,000 episodes: a median of {size} connections, worth {score:.0}, validation {share:.1}%"
    );
    println!(
        "Its front after 50,000 more: {smallest} connections at −190 or better, bias {bias:.0}"
    );
    Ok(())
}

pub fn mountain_car(seeds: Range<u64>) -> Result<(), Error> {
    let all = runs(seeds, |seed| {
        let neat = Neat::task(TaskName::MountainCar).seed(seed).threads(1).search(Reward::Pareto);
        let outcome = neat.max_evaluations(10_000).solve()?;
        Ok(outcome.smallest_solver().map(|solver| worth(TaskName::MountainCar, &solver.network)))
    })?;
    let named = Vec::from_iter(all.iter().flatten());
    let right = named.iter().filter(|&&&worth| worth >= 90.0).count();
    println!(
        "Mountain car's smallest solver: named in {} of {} runs, and worth 90 in {right}",
        named.len(),
        all.len()
    );
    Ok(())
}
