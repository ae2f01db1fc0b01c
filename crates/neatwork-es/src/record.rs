//! What is known of how good a start is.

use serde::{Deserialize, Serialize};

use crate::{
    groups::Group,
    noise::{Noise, NoiseShare},
    ranking::FAILED,
};

/// Its worth follows about the last one in this many of its trials.
const TRIAL_MEMORY: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Its best sample's score.
    pub best: Option<f64>,
    /// The fading mean of its best guess's trials.
    worth: Option<f64>,
    pub trials: f64,
    /// The fading mean of the best score in each episode.
    pub form: Option<f64>,
    /// How far the scores of its last batch lay from their mean.
    pub gap: f64,
}

impl Record {
    /// What starts are compared by.
    pub fn merit(&self, noise: Noise) -> (Option<f64>, Option<f64>) {
        (self.worth.filter(|_| noise.prevails()), self.best)
    }

    /// Takes in two trials of the best guess, which also show how much noise matters.
    pub fn note_trials(&mut self, pair: &Group, share: &mut NoiseShare) {
        let scores = pair.scores().map(|score| score.fitness).filter(|&score| score > FAILED);
        if let [first, second] = Vec::from_iter(scores)[..] {
            share.note((first - second).abs(), self.gap);
            let (rate, mean) =
                (TRIAL_MEMORY / (self.trials + TRIAL_MEMORY), first.midpoint(second));
            self.worth = Some(self.worth.map_or(mean, |worth| worth + rate * (mean - worth)));
            self.trials += 1.0;
        }
    }
}
