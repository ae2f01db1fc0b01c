//! A task with its budget, as every search meets it.

use neatwork::{
    core::{play, scripted},
    prelude::*,
};

/// The episodes that judge a champion. No search plays them.
const FRESH_EPISODES: u64 = 200;
const FRESH_SEED: Seed = Seed(u64::MAX);

/// A hand-written policy: the outputs for some inputs, with one number of memory that starts at 0.
pub type Script = fn(&[f32], &mut f32) -> Vec<f32>;

/// Which episodes a search learns from.
#[derive(Clone, Copy, PartialEq)]
pub enum Training {
    /// New ones all the time, so scores are noisy.
    Varied,
    /// Always the same one, as with a table of data.
    Fixed,
}

type Player = dyn Fn(&mut dyn Controller, Seed) -> f64;

pub struct Problem {
    pub name: &'static str,
    pub spec: Spec,
    /// The episodes that a search may play.
    pub budget: u64,
    /// Either both ends are finite, or neither is. Without one, outputs lie between 0 and 1.
    pub output_range: Option<[f64; 2]>,
    pub training: Training,
    script: Option<Script>,
    player: Box<Player>,
}

impl Problem {
    pub fn new(name: &'static str, task: impl Task + 'static, budget: u64) -> Self {
        Self {
            name,
            spec: task.spec(),
            budget,
            output_range: None,
            training: Training::Varied,
            script: None,
            player: Box::new(move |controller, seed| play(&task, controller, seed).fitness),
        }
    }

    pub fn with_script(self, script: Script) -> Self {
        Self { script: Some(script), ..self }
    }

    pub fn with_output_range(self, low: f64, high: f64) -> Self {
        Self { output_range: Some([low, high]), ..self }
    }

    pub fn with_training(self, training: Training) -> Self {
        Self { training, ..self }
    }

    /// The score of one training episode.
    pub fn fitness(&self, controller: &mut dyn Controller, seed: Seed) -> f64 {
        match self.training {
            Training::Varied => (self.player)(controller, seed),
            Training::Fixed => (self.player)(controller, Seed(0)),
        }
    }

    /// The mean score on fresh episodes.
    pub fn judge(&self, controller: &mut dyn Controller) -> f64 {
        fresh_mean(|seed| (self.player)(controller, seed))
    }

    /// The same for its script, if it has one.
    pub fn judge_script(&self) -> Option<f64> {
        let script = self.script?;
        Some(fresh_mean(|seed| {
            let mut memory = 0.0;
            let mut controller = scripted(self.spec.outputs, |inputs, outputs| {
                outputs.copy_from_slice(&script(inputs, &mut memory));
            });
            (self.player)(&mut controller, seed)
        }))
    }
}

fn fresh_mean(episode: impl FnMut(Seed) -> f64) -> f64 {
    let seeds = (0..FRESH_EPISODES).map(|index| FRESH_SEED.derive(index));
    seeds.map(episode).sum::<f64>() / FRESH_EPISODES as f64
}
