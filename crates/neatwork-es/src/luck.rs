//! Taking an episode's luck out of its samples' scores, so that they can be ranked with other episodes'.
//!
//! Where samples do not share their luck, as in a chaotic gait, an episode's mean is only more noise.
//! So how far they share it is measured, as in an analysis of variance.

use serde::{Deserialize, Serialize};

use crate::ranking::{FAILED, finite, level};

/// At this share of the variance luck is taken out whole. Half is what chance alone gives.
const CLEAR_SHARE: f64 = 0.83;

/// The fading share of the variance among mirrored pairs that lies between episodes, not within them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Luck(f64);

impl Luck {
    /// What is assumed until it has been measured.
    pub const SHARED: Self = Self(1.0);

    /// Takes in the scores of a batch's episodes, and follows about the last `memory` batches.
    pub fn note(&mut self, episodes: &[Vec<f64>], memory: f64) {
        let pairs = |scores: &Vec<f64>| match scores[..] {
            [a, b, c, d] if a.min(b).min(c).min(d) > FAILED => Some([a + b, c + d]),
            _ => None,
        };
        let pairs = Vec::from_iter(episodes.iter().filter_map(pairs));
        let (count, square) = (pairs.len() as f64, |x: f64| x * x);
        let mean = pairs.iter().map(|[a, b]| a + b).sum::<f64>() / count;
        let between = pairs.iter().map(|[a, b]| square(a + b - mean)).sum::<f64>() / (count - 1.0);
        let within = pairs.iter().map(|[a, b]| square(a - b)).sum::<f64>() / count;
        let share = between / (between + within);
        if share.is_finite() {
            self.0 += (share - self.0) / memory;
        }
    }

    /// How much of an episode's lead over the others is luck, from 0 to 1.
    pub fn share(self) -> f64 {
        ((self.0 - 0.5) / (CLEAR_SHARE - 0.5)).clamp(0.0, 1.0)
    }
}

/// Takes `share` of their episode's lead over `usual` out of its scores.
pub(crate) fn remove_luck(scores: &mut [f64], usual: f64, share: f64) {
    if scores.len() < 2 || share == 0.0 {
        return;
    }
    let is_flat = scores.iter().all(|&score| score == scores[0]);
    let luck = level(scores.iter().copied()).map_or(0.0, |level| level - usual);
    for score in scores.iter_mut().filter(|score| **score > FAILED) {
        // A tie says nothing of its samples, whatever its level.
        *score = if is_flat && share > 0.5 { usual } else { finite(*score - share * luck) };
    }
}

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;

    /// The mean share, when each score is its own normal draw plus `shared` times its episode's.
    fn share(shared: f64) -> f64 {
        let (mut luck, mut rng) = (Luck::SHARED, Seed(1).rng());
        let mut episode = |_| {
            let common = shared * f64::from(rng.normal());
            Vec::from_iter((0..4).map(|_| common + f64::from(rng.normal())))
        };
        let batch = |_| {
            luck.note(&Vec::from_iter((0..4).map(&mut episode)), 8.0);
            luck.share() / 1000.0
        };
        (0..1000).map(batch).sum()
    }

    #[test]
    fn it_is_taken_out_as_far_as_samples_share_it() {
        // The best estimate of an episode's luck is s² / (s² + 1/4) of its lead.
        for shared in [0.0, 0.5, 1.0, 10.0] {
            let (found, best) = (share(shared), shared * shared / (shared * shared + 0.25));
            assert!((found - best).abs() < 0.2, "{shared}: {found}, not {best}");
        }
    }

    #[test]
    fn ties_failures_and_lone_episodes_say_nothing() {
        let (mut luck, plain) = (Luck(0.7), vec![1.0, 2.0, 3.0, 5.0]);
        for other in [vec![], vec![1.0, 2.0], vec![FAILED, 1.0, 2.0, 3.0]] {
            luck.note(&[plain.clone(), other], 1.0);
        }
        luck.note(&[vec![4.0; 4], vec![4.0; 4]], 1.0);
        assert_eq!(luck.0, 0.7);
    }
}
