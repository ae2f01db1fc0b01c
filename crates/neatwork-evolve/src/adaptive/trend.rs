//! Telling when a species has stopped getting anywhere.

use serde::{Deserialize, Serialize};

/// A species' recent lessons: for each, its best score so far and that lesson's median.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trend {
    window: usize,
    /// The first lesson's median, from which all progress is measured.
    origin: Option<f64>,
    recent: Vec<(f64, f64)>,
}

impl Trend {
    /// Progress is judged over this many lessons.
    pub fn new(window: usize) -> Self {
        Self { window: window.max(2), origin: None, recent: Vec::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.window);
    }

    pub fn note(&mut self, best: f64, median: f64) {
        // Finite stand-ins keep NaN and infinities out of the differences.
        let tame = |score: f64| if score.is_nan() { -1e300 } else { score.clamp(-1e300, 1e300) };
        let best = self.recent.last().map_or(tame(best), |last| last.0.max(tame(best)));
        self.origin.get_or_insert(tame(median));
        if self.recent.len() >= self.window {
            self.recent.remove(0);
        }
        self.recent.push((best, tame(median)));
    }

    /// The recent medians' mean, which luck moves little.
    fn level(&self) -> f64 {
        mean_median(&self.recent[self.recent.len() / 2..])
    }

    /// Whether neither the best nor the median has lately gained `share` of all that it has gained.
    /// The median jitters, so it has to gain twice that.
    pub fn has_stalled(&self, share: f64) -> bool {
        let (Some(origin), [(earlier, _), .., (best, _)]) = (self.origin, &self.recent[..]) else {
            return false;
        };
        let (before, level) = (mean_median(&self.recent[..self.recent.len() / 2]), self.level());
        self.recent.len() >= self.window
            && best - earlier <= share * (best - origin)
            && level - before <= 2.0 * share * (level - origin).abs()
    }
}

fn mean_median(lessons: &[(f64, f64)]) -> f64 {
    lessons.iter().map(|(_, median)| median / lessons.len() as f64).sum()
}
