//! What the archive's results say of how good each entry is.

use neatwork_core::rank_key;

use super::archive::Archive;

/// Ratings settle within this many passes, even where few results are known.
const PASSES: usize = 16;
/// A champion is judged by its results against this share of its rivals, with whom it does worst.
const HARDEST: f64 = 0.25;

/// Numbers whose differences fit the mean results best, by least squares (Massey, 1997).
pub(super) struct Ratings<'a> {
    archive: &'a Archive,
    /// NaN for an entry that has no results.
    pub values: Vec<f64>,
    /// The variance of one meeting's result about its pair's mean, and that of those means about what
    /// ratings predict. The second is large in a game that cycles.
    luck: f64,
    upsets: f64,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

/// The mean of the worst of these results.
fn hardest(mut results: Vec<f64>) -> f64 {
    results.sort_by(f64::total_cmp);
    let count = (HARDEST * results.len() as f64).ceil() as usize;
    mean(results.into_iter().take(count))
}

/// A candidate's score: its mean result, moved this `share` of the way to its worst ones.
pub(super) fn cautious_mean(mut results: Vec<f64>, share: f64) -> f64 {
    results.retain(|result| !result.is_nan());
    let mean = mean(results.iter().copied());
    mean + share * (hardest(results) - mean)
}

impl<'a> Ratings<'a> {
    pub fn of(archive: &'a Archive) -> Self {
        let row = |own| {
            let known = |rival| Some((rival, archive.results(own, rival).mean()?));
            Vec::from_iter(archive.rivals(own).filter_map(known))
        };
        let rows = Vec::from_iter((0..archive.entries.len()).map(row));
        let mut values = vec![0.0; rows.len()];
        for (own, row) in (0..PASSES).flat_map(|_| rows.iter().enumerate()) {
            values[own] = mean(row.iter().map(|&(rival, result)| result + values[rival]));
        }
        let cells = || {
            let pairs = rows
                .iter()
                .enumerate()
                .flat_map(|(own, row)| row.iter().map(move |cell| (own, cell)));
            pairs.map(|(own, &(rival, result))| {
                (archive.results(own, rival), result - values[own] + values[rival])
            })
        };
        let repeats: f64 = cells().map(|(results, _)| (results.count - 1) as f64).sum();
        let luck = cells().map(|(results, _)| results.squares / repeats).sum::<f64>();
        let upsets = mean(cells().map(|(results, miss)| miss * miss - luck / results.count as f64));
        Self { archive, values, luck, upsets }
    }

    /// How far one bad result shows a weakness, and not luck, from 0 to 1.
    pub fn reliability(&self) -> f64 {
        if self.upsets > 0.0 { self.upsets / (self.upsets + self.luck) } else { 0.0 }
    }

    /// The likely mean result of one entry against another. Their own results count as far as they can
    /// be told from luck, and their ratings for the rest.
    fn expected(&self, own: usize, rival: usize) -> f64 {
        let (results, rated) =
            (self.archive.results(own, rival), self.values[own] - self.values[rival]);
        match results.mean().filter(|_| self.upsets > 0.0) {
            Some(mean) => {
                rated
                    + (mean - rated) * self.upsets
                        / (self.upsets + self.luck / results.count as f64)
            }
            None => rated,
        }
    }

    /// What an entry gets from its hardest rivals. In a game that cycles, one that takes risks can have as good a
    /// mean as the best play has.
    fn security(&self, own: usize) -> f64 {
        let rivals = self.archive.rivals(own);
        let results = Vec::from_iter(
            rivals.map(|rival| self.expected(own, rival)).filter(|one| !one.is_nan()),
        );
        hardest(results)
    }

    /// These entries, the best first. The newer of equals comes first.
    pub fn ranked(&self, entries: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_cached_key(|&at| (rank_key(self.security(at)), std::cmp::Reverse(at)));
        entries
    }
}
