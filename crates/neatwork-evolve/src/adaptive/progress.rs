//! Telling when a species has stopped getting anywhere.

use serde::{Deserialize, Serialize};

use super::scores::{finite, mean};

/// A series holds at most this many entries.
const MAX_ENTRIES: usize = 128;
/// √π / 2, which turns the mean gap between two normal draws into their standard deviation.
const GAP_TO_DEVIATION: f64 = 0.886;

/// Without noise, a species' recent batches: for each, its best score so far and the batch's median.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trend {
    /// Progress is judged over this many batches.
    pub window: usize,
    /// The first batch's median, from which all progress is measured.
    origin: Option<f64>,
    recent: Vec<(f64, f64)>,
}

impl Trend {
    pub fn new(window: usize) -> Self {
        Self { window: window.max(2), origin: None, recent: Vec::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.window);
    }

    pub fn note(&mut self, best: f64, median: f64) {
        let best = self.recent.last().map_or(best, |last| last.0.max(best));
        self.origin.get_or_insert(median);
        if self.recent.len() >= self.window {
            self.recent.remove(0);
        }
        self.recent.push((best, median));
    }

    /// Whether neither the best nor the median has lately gained `share` of all that it has gained.
    /// The median jitters, so it has to gain twice that.
    pub fn has_stalled(&self, share: f64) -> bool {
        let (Some(origin), [(earlier, _), .., (best, _)]) = (self.origin, &self.recent[..]) else {
            return false;
        };
        let (older, newer) = self.recent.split_at(self.recent.len() / 2);
        let (before, level) = (mean_median(older), mean_median(newer));
        self.recent.len() >= self.window
            && best - earlier <= share * (best - origin)
            && level - before <= 2.0 * share * (level - origin).abs()
    }
}

fn mean_median(batches: &[(f64, f64)]) -> f64 {
    batches.iter().map(|(_, median)| median / batches.len() as f64).sum()
}

/// A mean of noisy values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

impl Estimate {
    /// The error comes from the gaps between neighbours, which a slow drift hardly widens.
    fn of(values: &[f64]) -> Self {
        let gaps = values.windows(2).map(|pair| (pair[0] - pair[1]).abs());
        let gap: f64 = gaps.map(|gap| gap / (values.len() - 1) as f64).sum();
        let standard_error = GAP_TO_DEVIATION * gap / (values.len() as f64).sqrt();
        Self { mean: mean(values), standard_error }
    }
}

/// Noisy values over a species' life, in bounded memory: each entry is the mean of `2^halvings`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Series {
    entries: Vec<f64>,
    halvings: u8,
    /// The next entry so far, and the values that are in it.
    partial: (f64, u64),
}

/// How a series has risen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    /// The last third over the third before.
    pub recent: Estimate,
    /// The last third over the first entry.
    pub total: f64,
}

impl Series {
    pub fn push(&mut self, value: f64) {
        let (sum, count) = &mut self.partial;
        let stride = 1u64 << self.halvings.min(62);
        (*sum, *count) = (finite(*sum + value / stride as f64), count.saturating_add(1));
        if *count >= stride {
            self.entries.push(std::mem::take(&mut self.partial).0);
        }
        if self.entries.len() >= MAX_ENTRIES {
            self.entries = self.entries.chunks(2).map(mean).collect();
            self.halvings = self.halvings.saturating_add(1);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn last(&self) -> Option<f64> {
        self.entries.last().copied()
    }

    /// The mean of its last two fifths.
    pub fn recent(&self) -> Option<Estimate> {
        Some(&self.entries[3 * self.len() / 5..]).filter(|tail| !tail.is_empty()).map(Estimate::of)
    }

    pub fn gain(&self) -> Option<Gain> {
        let third = (self.len() / 3).max(2);
        let tail = &self.entries[self.len().checked_sub(2 * third)?..];
        let (before, now) = (mean(&tail[..third]), mean(&tail[third..]));
        // A difference of two halves has twice the error of the whole's mean.
        let standard_error = 2.0 * Estimate::of(tail).standard_error;
        let recent = Estimate { mean: now - before, standard_error };
        Some(Gain { recent, total: now - self.entries[0] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_stays_short_and_keeps_its_means() {
        let mut series = Series::default();
        (0..96 * 1024).for_each(|value| series.push(value.into()));
        assert_eq!(series.len(), 96);
        // On a straight line, thirds lie a third of the length apart.
        assert_eq!(series.gain().unwrap().recent.mean, 32.0 * 1024.0);
    }
}
