//! The default search with other parameters.

use neatwork::{
    InArena, LocalClosure,
    evolve::{AdaptationSettings, Adaptive, es::Parameters},
    genome::{GenePool, Genome},
    math::Simd,
    prelude::*,
};
use neatwork_benches::{Player, Problem};
use serde_json::Value;

use crate::Error;

/// `base` with changes such as `stall=0 mirrored=false`.
pub fn changed(base: &Parameters, changes: &str) -> Result<Parameters, Error> {
    let mut values = serde_json::to_value(base)?;
    for change in changes.split_whitespace() {
        let (key, value) = change.split_once('=').ok_or(format!("{change} is not KEY=VALUE"))?;
        values[key] = value.parse::<Value>()?;
    }
    Ok(serde_json::from_value(values)?)
}

/// The regret of one run.
pub fn regret(problem: &Problem, parameters: &Parameters, seed: u64) -> Result<f64, Error> {
    let settings = problem.settings(Preset::Default, seed);
    let Parameters { step, stall, full_covariance, max_weight, .. } = *parameters;
    let adaptation = AdaptationSettings { step, stall, full_covariance, max_weight };
    let pool = GenePool::new(problem.spec.inputs, problem.spec.outputs, settings.genome.clone())?;
    let strategy =
        Adaptive::<Genome>::new(pool, None, adaptation)?.with_parameters(parameters.clone())?;
    let rules = settings.task.rules(Simd::Auto);
    let mut run: Run<_> = Run::new(strategy, settings)?;
    run.set_threads(1)?;
    let outcome = match &problem.player {
        Player::Closure(fitness) => run.run(&mut LocalClosure::new(|net: &mut Network, trial| {
            fitness(net, problem.seed_of(trial))
        })),
        Player::Arena(arena) => run.run(&mut InArena::new(&**arena, rules)),
    };
    Ok(problem.regret(&outcome?))
}
