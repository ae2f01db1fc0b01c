//! A T-maze whose reward moves once, so that a network must learn within an episode.

use std::ops::RangeInclusive;

use neatwork::prelude::*;

use crate::Problem;

const VISITS: usize = 20;

/// A visit is a corridor, a choice of side and a step that shows the reward. The inputs say which
/// of those it is, and the reward. The score is the share of visits rewarded.
fn t_maze(net: &mut dyn Controller, seed: Seed, corridor: &RangeInclusive<usize>) -> f64 {
    let mut rng = seed.rng();
    let (starts_right, moves_at) = (rng.chance(0.5), 5 + rng.index(11));
    let is_rewarded = |&visit: &usize| {
        for _ in 0..corridor.start() + rng.index(corridor.clone().count()) {
            net.activate(&[1.0, 0.0, 0.0, 0.0]);
        }
        let goes_right = net.activate(&[0.0, 1.0, 0.0, 0.0])[0] > 0.5;
        let is_rewarded = goes_right == (starts_right == (visit < moves_at));
        net.activate(&[0.0, 0.0, 1.0, is_rewarded.into()]);
        is_rewarded
    };
    (0..VISITS).filter(is_rewarded).count() as f64 / VISITS as f64
}

/// Changes sides after a visit without reward.
fn script(inputs: &[f32], side: &mut f32) -> Vec<f32> {
    if inputs[2] > inputs[3] {
        *side = 1.0 - *side;
    }
    vec![*side]
}

pub fn problem() -> Problem {
    with_corridor("t-maze", 1..=1)
}

pub fn longer() -> [Problem; 3] {
    [
        with_corridor("t-maze-5", 5..=5),
        with_corridor("t-maze-10", 10..=10),
        with_corridor("t-maze-1-to-10", 1..=10),
    ]
}

/// Each visit draws its corridor's steps from a range.
fn with_corridor(name: &'static str, steps: RangeInclusive<usize>) -> Problem {
    Problem::closure(name, 10_000, [4, 1], move |net, seed| t_maze(net, seed, &steps))
        .with_memory()
        .with_script(script)
        .scored(0.5, 0.93)
}

#[cfg(test)]
mod tests {
    use neatwork::core::scripted;

    use super::*;
    use crate::script::Scripted;

    #[test]
    fn the_reward_moves_once_and_costs_the_script_one_visit() {
        for seed in (0..50).map(Seed) {
            let mut rewards = Vec::new();
            let always_left = |inputs: &[f32], _: &mut [f32]| {
                rewards.extend((inputs[2] == 1.0).then_some(inputs[3]));
            };
            t_maze(&mut scripted(1, always_left), seed, &(1..=10));
            let spells = Vec::from_iter(rewards.chunk_by(f32::eq).map(<[f32]>::len));
            assert!(matches!(spells[..], [first @ 5..=15, second] if first + second == VISITS));
            let wanted = if rewards[0] == 1.0 { 0.95 } else { 0.9 };
            assert_eq!(t_maze(&mut Scripted::new(script), seed, &(1..=10)), wanted);
        }
    }
}
