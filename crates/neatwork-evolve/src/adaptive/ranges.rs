//! Choosing the units in which a species searches, from the inputs that its networks have seen.

use std::collections::VecDeque;

use neatwork_core::{InputStats, Unit};
use serde::{Deserialize, Serialize};

/// The evaluations whose ranges are kept.
const KEPT: usize = 32;
/// This share of them reach beyond an input's extent, so that one wild episode cannot set it.
const OUTER: f64 = 0.1;
/// This share reach beyond its core, which is near where episodes start or come to rest.
const INNER: f64 = 0.75;
/// A core that is within this many half extents of 0 is taken to be at 0. Symmetry about 0 is
/// common, and an estimate would spoil it.
const NEAR_ZERO: f64 = 0.3;
/// The user's units are not worth trying if a core is more than this many half extents from 0, or
/// if one input is this many times the size of another.
const FAR_FROM_ZERO: f64 = 5.0;
const MAX_DISPARITY: f64 = 1000.0;
/// In the user's units, the largest input is brought within these sizes.
const ORDINARY_SIZES: [f64; 2] = [0.5, 10.0];

/// How a species scales its inputs. Neither way is always better, so both are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Scaling {
    /// All by one factor. Their proportions often say which matter, and which can be subtracted.
    Common,
    /// Each by its own centre and extent.
    Separate,
}

/// The ranges of the inputs in the latest watched evaluations.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ranges(VecDeque<InputStats>);

/// Where one input lies.
#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
    core: f64,
}

impl Extent {
    /// The unit in which it reaches 1, centred if it is over `near` half extents from 0.
    fn unit(self, near: f64) -> Unit {
        let half = (self.high - self.low) / 2.0;
        // A constant input serves as a bias.
        let centre = if half > 0.0 && self.core.abs() > near * half { self.core } else { 0.0 };
        Unit { centre, scale: (self.high - centre).max(centre - self.low) }
    }
}

impl Ranges {
    pub fn note(&mut self, stats: &InputStats) {
        if stats.ranges.iter().any(Option::is_some) {
            self.0.truncate(KEPT - 1);
            self.0.push_front(stats.clone());
        }
    }

    /// `None` for an input that has only ever been 0.
    fn extent(&self, input: usize) -> Option<Extent> {
        let ranges = self.0.iter().filter_map(|stats| *stats.ranges.get(input)?);
        let ranges = ranges.map(|range| (f64::from(range.low), f64::from(range.high)));
        let (mut lows, mut highs): (Vec<f64>, Vec<f64>) =
            ranges.filter(|(low, high)| (high - low).is_finite() && low <= high).unzip();
        lows.sort_by(f64::total_cmp);
        highs.sort_by(|a, b| b.total_cmp(a));
        let ends = |share: f64| {
            let rank = (share * lows.len() as f64) as usize;
            Some((*lows.get(rank)?, highs[rank]))
        };
        let (low, high) = ends(OUTER).filter(|(low, high)| low < high).or(ends(0.0))?;
        let core = ends(INNER).map(|(low, high)| low.midpoint(high))?;
        (low != 0.0 || high != 0.0).then_some(Extent { low, high, core })
    }

    /// The inputs' units. If they are scaled separately, each reaches about ±`reach`.
    pub fn units(&self, scaling: Scaling, reach: f64) -> Vec<Unit> {
        let inputs = self.0.front().map_or(0, |stats| stats.ranges.len());
        let extents: Vec<_> = (0..inputs).map(|input| self.extent(input)).collect();
        if scaling == Scaling::Common
            && let Some(scale) = common_scale(&extents)
        {
            return vec![Unit { centre: 0.0, scale }; inputs];
        }
        let unit = |extent: Extent| {
            let Unit { centre, scale } = extent.unit(NEAR_ZERO);
            Unit { centre, scale: scale / reach }
        };
        extents.into_iter().map(|extent| extent.map_or(Unit::RAW, unit)).collect()
    }
}

/// One scale for all inputs, unless their units are plainly arbitrary.
fn common_scale(extents: &[Option<Extent>]) -> Option<f64> {
    let units = || extents.iter().flatten().map(|extent| extent.unit(FAR_FROM_ZERO));
    let largest = units().map(|unit| unit.scale).reduce(f64::max)?;
    units()
        .all(|unit| unit.centre == 0.0 && unit.scale * MAX_DISPARITY > largest)
        .then(|| largest / largest.clamp(ORDINARY_SIZES[0], ORDINARY_SIZES[1]))
}
