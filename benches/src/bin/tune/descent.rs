//! Tuning many parameters at once, by simultaneous perturbation (Spall, 1992).

use neatwork::{evolve::es::Parameters, prelude::Seed};
use neatwork_benches::{Group, Problem, in_parallel};

use crate::{Error, variant};

/// How far a round moves a parameter whose effect is all noise, in units of its perturbation.
const RATE: f64 = 0.06;
/// A creature takes a hundred times as long as the rest, so it plays one round in this many, and
/// counts for the root of that.
const CREATURE_PERIOD: u64 = 4;

/// Each of `keys` is `NAME:FACTOR`. In a round, each problem is run twice from one seed, with every
/// parameter multiplied by its factor in one run and divided by it in the other.
pub fn descend(
    problems: &[Problem],
    base: &Parameters,
    keys: &str,
    seeds: std::ops::Range<u64>,
    threads: usize,
) -> Result<(), Error> {
    let values = serde_json::to_value(base)?;
    let key = |text: &str| {
        let (name, factor) = text.split_once(':')?;
        Some((name.to_owned(), values[name].as_f64()?, factor.parse::<f64>().ok()?))
    };
    let keys: Option<Vec<_>> = keys.split_whitespace().map(key).collect();
    let keys = keys.ok_or("give each parameter as NAME:FACTOR")?;
    let changes = |powers: &[f64]| {
        let change = |((name, value, factor), &power): (&(String, f64, f64), &f64)| {
            format!("{name}={:.2e}", value * libm::pow(*factor, power))
        };
        Vec::from_iter(keys.iter().zip(powers).map(change)).join(" ")
    };
    let (mut centre, mut average, mut variance) =
        (vec![0.0; keys.len()], vec![0.0; keys.len()], 0.0);
    for (seed, round) in seeds.clone().zip(1u32..) {
        let (mut rng, mut jobs) = (Seed(seed).rng(), Vec::new());
        for (problem, turn) in problems.iter().rev().zip(seed..) {
            let period = if problem.group == Group::Creature { CREATURE_PERIOD } else { 1 };
            let signs =
                Vec::from_iter(keys.iter().map(|_| if rng.chance(0.5) { 1.0 } else { -1.0 }));
            jobs.extend(turn.is_multiple_of(period).then_some((
                problem,
                (period as f64).sqrt(),
                signs,
            )));
        }
        let gains = in_parallel(
            &jobs,
            threads,
            || (),
            |(), (problem, weight, signs)| {
                let regret = |side: f64| {
                    let powers =
                        Vec::from_iter(centre.iter().zip(signs).map(|(x, sign)| x + side * sign));
                    variant::regret(problem, &variant::changed(base, &changes(&powers))?, seed)
                };
                Ok::<_, Error>(weight * (regret(-1.0)? - regret(1.0)?))
            },
        )?;
        variance +=
            (gains.iter().map(|gain| gain * gain).sum::<f64>() - variance) / f64::from(round);
        for ((.., signs), gain) in jobs.iter().zip(gains).filter(|&(_, gain)| gain != 0.0) {
            centre
                .iter_mut()
                .zip(signs)
                .for_each(|(x, sign)| *x += RATE * sign * gain / variance.sqrt());
        }
        let rate = (4.0 / f64::from(round)).min(1.0);
        average.iter_mut().zip(&centre).for_each(|(average, x)| *average += rate * (x - *average));
        if round.is_multiple_of(20) || seed + 1 == seeds.end {
            println!("{round}: {}", changes(&average));
        }
    }
    Ok(())
}
