//! Taking an episode's luck out of its samples' scores, so that they can be ranked with other episodes'.
//!
//! Where samples do not share their luck, as in a chaotic gait, an episode's mean is only more noise.
//! So how far they share it is measured, as in an analysis of variance.

use serde::{Deserialize, Serialize};

use crate::ranking::{FAILED, finite, level};

/// Fading variances of the sums of mirrored pairs' scores. Without shared luck the two are alike.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Luck {
    between_episodes: f64,
    within_episodes: f64,
}

impl Luck {
    /// What is assumed until it has been measured.
    pub const SHARED: Self = Self { between_episodes: 0.3, within_episodes: 0.0 };

    /// Takes in the scores of a batch's episodes, and follows about the last `memory` batches.
    pub fn note(&mut self, episodes: &[impl AsRef<[f64]>], memory: f64) {
        let pairs = |scores: &[f64]| match *scores {
            [a, b, c, d] if a.min(b).min(c).min(d) > FAILED => Some([a + b, c + d]),
            _ => None,
        };
        let pairs = Vec::from_iter(episodes.iter().map(AsRef::as_ref).filter_map(pairs));
        let (count, square) = (pairs.len() as f64, |x: f64| x * x);
        let mean = pairs.iter().map(|[a, b]| a + b).sum::<f64>() / count;
        let between: f64 = pairs.iter().map(|[a, b]| square(a + b - mean)).sum();
        let within: f64 = pairs.iter().map(|[a, b]| square(a - b)).sum();
        // A batch counts whatever its scale, or one outlier would outweigh hundreds.
        let total = between + within;
        if pairs.len() > 1 && total.is_normal() {
            let fade = |old: &mut f64, new: f64| *old += (new - *old) / memory;
            fade(&mut self.between_episodes, between / total / (count - 1.0));
            fade(&mut self.within_episodes, within / total / count);
        }
    }

    /// How much of an episode's lead over the others is luck, from 0 to 1.
    pub fn share(self) -> f64 {
        (1.0 - self.within_episodes / self.between_episodes.max(f64::MIN_POSITIVE)).max(0.0)
    }

    pub fn is_sound(self) -> bool {
        [self.between_episodes, self.within_episodes].iter().all(|x| (0.0..=1.0).contains(x))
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
    fn share(shared: f64, episodes: usize) -> f64 {
        let (mut luck, mut rng) = (Luck::SHARED, Seed(1).rng());
        let mut episode = |_| {
            let common = shared * f64::from(rng.normal());
            Vec::from_iter((0..4).map(|_| common + f64::from(rng.normal())))
        };
        let batch = |_| {
            luck.note(&Vec::from_iter((0..episodes).map(&mut episode)), 8.0);
            luck.share() / 1000.0
        };
        (0..1000).map(batch).sum()
    }

    #[test]
    fn it_is_taken_out_as_far_as_samples_share_it() {
        // The best estimate of an episode's luck is s² / (s² + 1/4) of its lead.
        for (shared, episodes) in [0.0, 0.5, 1.0, 10.0].into_iter().flat_map(|s| [(s, 2), (s, 4)]) {
            let (found, best) =
                (share(shared, episodes), shared * shared / (shared * shared + 0.25));
            // Counting batches whatever their scale understates it, most where they have only two episodes.
            let allowed = if episodes == 2 { 0.25 } else { 0.2 };
            assert!((found - best).abs() < allowed, "{shared} in {episodes}: {found}, not {best}");
        }
    }

    #[test]
    fn ties_failures_and_lone_episodes_say_nothing() {
        let (mut luck, plain) = (Luck::SHARED, vec![1.0, 2.0, 3.0, 5.0]);
        for other in [vec![], vec![1.0, 2.0], vec![FAILED, 1.0, 2.0, 3.0]] {
            luck.note(&[plain.clone(), other], 1.0);
        }
        luck.note(&[vec![4.0; 4], vec![4.0; 4]], 1.0);
        assert_eq!([luck.between_episodes, luck.within_episodes, luck.share()], [0.3, 0.0, 1.0]);
    }
}
