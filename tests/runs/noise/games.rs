//! Two games with a cap on their scores, and ways to play them.

use neatwork::prelude::*;

#[derive(Clone, Copy, Debug)]
pub enum Game {
    /// A bird flaps through gaps in pipes, in a gusty wind. The score is the frames that it lasts.
    Bird,
    /// A paddle returns balls that come at random angles. The score is the balls returned.
    Paddle,
}

pub const GAMES: [Game; 2] = [Game::Bird, Game::Paddle];

impl Game {
    pub fn neat<'a>(self, preset: Preset, seed: u64) -> Neat<'a> {
        Neat::new(3, 1).preset(preset).seed(seed).threads(1)
    }

    pub fn cap(self) -> f64 {
        match self {
            Self::Bird => 600.0,
            Self::Paddle => 20.0,
        }
    }

    pub fn play(self, net: &mut Network, seed: Seed) -> f64 {
        net.reset();
        match self {
            Self::Bird => bird(net, seed),
            Self::Paddle => paddle(net, seed),
        }
    }

    /// The mean and its standard error, over worlds that no run has met.
    pub fn truth(self, net: &Network, seed: u64) -> (f64, f64) {
        let mut net = net.clone();
        let scores = (0..200).map(|world| self.play(&mut net, Seed(!seed).derive(world)));
        let (sum, squares) =
            scores.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
        let mean = sum / 200.0;
        (mean, ((squares / 200.0 - mean * mean).max(0.0) / 200.0).sqrt())
    }
}

fn bird(net: &mut Network, seed: Seed) -> f64 {
    let (mut rng, mut gap, mut height, mut climb) = (seed.rng(), 0.0, 0.0f32, 0.0);
    for frame in 1..600u16 {
        let distance = (30 - frame % 30) % 30;
        let flaps =
            net.activate(&[gap - height, 10.0 * climb, f32::from(distance) / 30.0])[0] > 0.5;
        climb = if flaps { 0.04 } else { climb - 0.005 };
        height += climb + rng.within(0.02);
        if height.abs() > 1.0 || distance == 0 && (height - gap).abs() > 0.1 {
            return frame.into();
        }
        if distance == 0 {
            gap = rng.within(0.65);
        }
    }
    600.0
}

fn paddle(net: &mut Network, seed: Seed) -> f64 {
    let (mut rng, mut paddle) = (seed.rng(), 0.0f32);
    for ball in 0..20u8 {
        let (mut at, mut drift) = (rng.within(0.9), rng.within(0.08));
        for frame in 0..16u8 {
            let push = net.activate(&[at - paddle, 10.0 * drift, f32::from(frame) / 16.0])[0];
            paddle = (paddle + 0.2 * (push - 0.5)).clamp(-1.0, 1.0);
            at += drift;
            drift = if at.abs() > 1.0 { -drift } else { drift };
        }
        if (at - paddle).abs() > 0.15 {
            return f64::from(ball) + 1.0 / f64::from(1.0 + (at - paddle).abs());
        }
    }
    20.0
}

/// One generation of a game's own loop, in which all share a world. Returns its size.
pub fn round(run: &mut Evolution, mut fitness: impl FnMut(&mut Network, Seed) -> f64) -> usize {
    let mut generation = run.ask();
    let seed = generation.seed;
    let scores: Vec<f64> = generation.networks.iter_mut().map(|net| fitness(net, seed)).collect();
    run.tell(&generation, scores).unwrap();
    generation.networks.len()
}

/// A game's own loop, to its end.
pub fn own_loop(neat: Neat<'_>, mut fitness: impl FnMut(&mut Network, Seed) -> f64) -> Outcome {
    let mut run = neat.start().unwrap();
    let mut calls = 0;
    while run.stop_reason().is_none() {
        calls += round(&mut run, &mut fitness) as u64;
    }
    let outcome = run.outcome().unwrap();
    assert_eq!(outcome.evaluations, calls);
    outcome
}
