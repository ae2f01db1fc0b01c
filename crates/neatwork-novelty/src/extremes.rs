//! The outermost values seen along one axis, which tell outliers from growth.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::MAX_VALUE;

/// More distinct values than this, at one end of an axis, are growth.
const MOST_OUTLIERS: usize = 12;
/// An outlier is forgotten after this many behaviours, so that glitches do not add up to growth.
const MEMORY: u64 = 400;
/// More than one in this many behaviours are growth too.
const RARITY: u64 = 4;
/// So are more than two values that each come this often. One or two may be sentinels.
const OFTEN: u64 = 8;
const MOST_SENTINELS: usize = 2;
/// Fewer behaviours than this do not show what is usual.
const FEWEST_BEHAVIOURS: u64 = 8;
/// The distinct values that are kept, half at each end.
const KEPT: usize = 4 * MOST_OUTLIERS;
/// Outliers lie beyond a gap of this many times the mean gap between the other kept values. Once
/// all are there, that is about a tenth of the axis.
const GAP: f32 = 4.0;
/// It is also this many times the outermost of those gaps.
const STEP: f32 = 1.5;
/// A learnt bound lies this share of its axis beyond the behaviour that moved it. More would leave
/// the outer cells empty, and less would move the cells more often, which costs elites.
const MARGIN: f32 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "(f32, u64, u64)", into = "(f32, u64, u64)")]
struct Seen {
    value: f32,
    /// The serial number of the last behaviour that had it.
    last: u64,
    repeats: u64,
}

// Names for the fields would be most of a saved map of many axes.
impl From<(f32, u64, u64)> for Seen {
    fn from((value, last, repeats): (f32, u64, u64)) -> Self {
        Self { value, last, repeats }
    }
}

impl From<Seen> for (f32, u64, u64) {
    fn from(seen: Seen) -> Self {
        (seen.value, seen.last, seen.repeats)
    }
}

/// The least and the greatest distinct values of an axis.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extremes {
    /// In rising order.
    values: Vec<Seen>,
    behaviours: u64,
    /// The behaviours that had outliers which are forgotten.
    forgotten: u64,
}

impl Extremes {
    /// Drops the values outside the bounds that have not come for long.
    pub fn forget_outliers(&mut self, [low, high]: [f32; 2]) {
        let since = self.behaviours.saturating_sub(MEMORY);
        let is_old = |seen: &mut Seen| seen.last < since && !(low..=high).contains(&seen.value);
        for seen in self.values.extract_if(.., is_old) {
            self.forgotten = self.forgotten.saturating_add(seen.repeats).saturating_add(1);
        }
    }

    /// Takes in a checked value.
    pub fn note(&mut self, value: f32) {
        self.behaviours = self.behaviours.saturating_add(1);
        let place = self.values.partition_point(|seen| seen.value < value);
        match self.values.get_mut(place) {
            Some(seen) if seen.value == value => {
                (seen.last, seen.repeats) = (self.behaviours, seen.repeats.saturating_add(1));
            }
            _ => self.values.insert(place, Seen { value, last: self.behaviours, repeats: 0 }),
        }
        if self.values.len() > KEPT {
            self.values.remove(KEPT / 2);
        }
    }

    fn beyond(&self, [low, high]: [f32; 2]) -> impl Iterator<Item = &Seen> + Clone {
        self.values.iter().filter(move |seen| !(low..=high).contains(&seen.value))
    }

    /// The bounds, moved only if they must be to hold every value but the outliers.
    pub fn fit(&self, mut bounds: [f32; 2]) -> [f32; 2] {
        let Some([first, last]) = self.usual() else { return bounds };
        let (least, most) = (self.values[first].value, self.values[last].value);
        let outliers = self.values[..first].iter().chain(&self.values[last + 1..]);
        let margin = MARGIN * (most - least);
        let snug = [least - margin, most + margin].map(allowed);
        // An outlier that came early could not be told from the rest, and stretched them. Values that have
        // come often keep their cells.
        let held = outliers.filter(|seen| (bounds[0]..=bounds[1]).contains(&seen.value));
        let held = held.fold(0, |count, seen| seen.repeats.saturating_add(count).saturating_add(1));
        if (1..=MOST_OUTLIERS as u64).contains(&held) {
            return snug;
        }
        if least < bounds[0] {
            bounds[0] = snug[0];
        }
        if most > bounds[1] {
            bounds[1] = snug[1];
        }
        bounds
    }

    /// The places of the first and the last value that are not outliers, if there are any values.
    fn usual(&self) -> Option<[usize; 2]> {
        let end = self.values.len().checked_sub(1)?;
        let mut first = self.suspects(self.values.iter()).min(end);
        let mut last = (end - self.suspects(self.values.iter().rev()).min(end)).max(first);
        let gap =
            |from: usize, to: usize| Some(self.values.get(to)?.value - self.values[from].value);
        // The nearest suspect is cleared, again and again, until a wide gap is met.
        loop {
            let reach = match last - first {
                0 => f32::MAX,
                // A count goes on in steps like its last, however close the other values lie.
                gaps => {
                    let step = gap(first, first + 1)?.max(gap(last - 1, last)?);
                    (GAP * gap(first, last)? / gaps as f32).max(STEP * step)
                }
            };
            let below = first.checked_sub(1).and_then(|before| gap(before, first));
            let [below, above] = [below, gap(last, last + 1)].map(|x| x.unwrap_or(f32::INFINITY));
            if below.min(above) > reach {
                return Some([first, last]);
            }
            if below < above { first -= 1 } else { last += 1 }
        }
    }

    /// How many values, from one end inwards, are few and rare enough to be outliers.
    fn suspects<'a>(&self, inwards: impl Iterator<Item = &'a Seen>) -> usize {
        if self.behaviours < FEWEST_BEHAVIOURS {
            return 0;
        }
        let (mut total, mut sentinels) = (0u64, 0);
        let is_suspect = |seen: &&Seen| {
            total = total.saturating_add(seen.repeats).saturating_add(1);
            sentinels += usize::from(seen.repeats >= OFTEN);
            total <= self.behaviours / RARITY && sentinels <= MOST_SENTINELS
        };
        inwards.take(MOST_OUTLIERS).take_while(is_suspect).count()
    }

    /// Whether [`Extremes::note`] could have made it.
    pub fn is_sound(&self) -> bool {
        self.values.len() <= KEPT
            && self.values.is_sorted_by(|a, b| a.value < b.value)
            && self.beyond([-MAX_VALUE, MAX_VALUE]).next().is_none()
    }
}

/// The most behaviours so far that can lie outside fitted bounds. It is exact unless one repeats
/// outliers on several axes, or has had them forgotten.
pub(crate) fn most_outside(axes: &[Extremes], bounds: &[[f32; 2]]) -> u64 {
    let outliers = axes.iter().zip(bounds).flat_map(|(axis, &bounds)| axis.beyond(bounds));
    let lasts = BTreeSet::from_iter(outliers.clone().map(|seen| seen.last));
    let others = outliers.map(|seen| seen.repeats).chain(axes.iter().map(|axis| axis.forgotten));
    others.fold(lasts.len() as u64, u64::saturating_add)
}

/// The narrowest bounds that hold one checked value.
pub(crate) fn bounds_around(value: f32) -> [f32; 2] {
    [value.next_down(), value.next_up()].map(allowed)
}

fn allowed(value: f32) -> f32 {
    value.clamp(-MAX_VALUE, MAX_VALUE)
}
