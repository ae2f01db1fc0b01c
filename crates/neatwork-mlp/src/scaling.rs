//! Finding the units in which cases are of ordinary size.

use neatwork_core::{Unit, Units};
use serde::{Deserialize, Serialize};

use crate::{Cases, Error, error::same_length};

/// Gradient descent copes with spreads between these, so such columns stay raw.
const LEAST_SPREAD: f64 = 0.125;
const MOST_SPREAD: f64 = 3.0;
/// And with means that are up to this many spreads from 0.
const MOST_OFFSET: f64 = 4.0;
/// A spread is at least this share of the range, so that a rare value is not blown up.
const RANGE_SHARE: f64 = 1.0 / 6.0;
/// A few cases may lie close together by luck. This much luck is allowed for.
const LUCK: f64 = 1e-3;
/// An input is a sentinel or a spike if it is this many times as far from the median as nine in ten are.
const OUTLYING: f32 = 30.0;
/// Units that rest on fewer cases than this were a bad guess if a later scale is so many times theirs.
const FEW_CASES: u64 = 100;
const WIDENING: f64 = 4.0;

/// The units that an output can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    /// It is bounded, or a probability.
    Fixed,
    /// It has a kink at 0.
    Scale,
    /// It is linear.
    ScaleAndCentre,
}

/// A model whose weights can be put in other units without changing what it computes.
pub trait Rescale {
    /// The units that each output can take.
    fn freedoms(&self) -> Vec<Freedom>;

    /// Whether its weights are only a random start, and so are right for standard units as they are.
    fn is_blank(&self) -> bool;

    /// From taking and giving raw values, to taking and giving standard ones.
    fn make_standard(&mut self, units: &Units);

    /// The reverse.
    fn make_raw(&mut self, units: &Units);
}

/// What has been seen of one input or target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    count: u64,
    mean: f64,
    variance: f64,
    low: f32,
    high: f32,
}

impl Sample {
    /// One for each column of `count` rows.
    fn of_columns(numbers: &[f32], count: usize) -> Vec<Self> {
        let width = numbers.len() / count;
        let (first, rows) = (&numbers[..width], || numbers.chunks(width.max(1)));
        let (mut lows, mut highs) = (first.to_vec(), first.to_vec());
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        for row in rows() {
            lows.iter_mut().zip(row).for_each(|(low, &x)| *low = if x < *low { x } else { *low });
            highs
                .iter_mut()
                .zip(row)
                .for_each(|(high, &x)| *high = if x > *high { x } else { *high });
            // Measured from the first row, a small spread survives a large offset.
            for ((sum, square), (&x, &first)) in
                sums.iter_mut().zip(&mut squares).zip(row.iter().zip(first))
            {
                let gap = f64::from(x) - f64::from(first);
                (*sum, *square) = (*sum + gap, *square + gap * gap);
            }
        }
        let sample = |at: usize| {
            let gap = sums[at] / count as f64;
            Self {
                count: count as u64,
                mean: f64::from(first[at]) + gap,
                variance: (squares[at] / count as f64 - gap * gap).max(0.0),
                low: lows[at],
                high: highs[at],
            }
        };
        (0..width).map(sample).collect()
    }

    /// The same without outliers, which would shrink every other value to nothing.
    fn trimmed(self, column: impl Iterator<Item = f32>) -> Self {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        let is_lopsided = (high - self.mean).max(self.mean - low) > 0.85 * (high - low);
        if self.count < 20 || !is_lopsided && high - low <= 12.0 * self.variance.sqrt() {
            return self;
        }
        let mut values = Vec::from_iter(column);
        let (middle, most) = (values.len() / 2, values.len() * 9 / 10);
        let median = *values.clone().select_nth_unstable_by(middle, f32::total_cmp).1;
        let mut gaps = Vec::from_iter(values.iter().map(|value| (value - median).abs()));
        let usual = *gaps.select_nth_unstable_by(most, f32::total_cmp).1;
        values.retain(|value| usual == 0.0 || (value - median).abs() <= OUTLYING * usual);
        Self::of_columns(&values, values.len())[0]
    }

    /// Cases that bring no new extreme are not counted, so the same ones again change nothing.
    fn absorb(&mut self, new: Self) {
        if self.low <= new.low && new.high <= self.high {
            return;
        }
        let count = self.count.saturating_add(new.count);
        let (share, gap) = (new.count as f64 / count as f64, new.mean - self.mean);
        *self = Self {
            count,
            mean: self.mean + share * gap,
            variance: (1.0 - share) * (self.variance + share * gap * gap) + share * new.variance,
            low: self.low.min(new.low),
            high: self.high.max(new.high),
        };
    }

    /// Raw if the column is of ordinary size, and otherwise about its mean and spread.
    fn unit(&self, freedom: Freedom) -> Unit {
        let range = f64::from(self.high) - f64::from(self.low);
        // Values that differ only by rounding are one value, and its size is all there is to go by.
        let is_constant = range <= 2.0 * f64::from(f32::EPSILON) * self.mean.abs();
        let spread = match is_constant {
            true => self.mean.abs(),
            false => self.variance.sqrt().max(RANGE_SHARE * range),
        };
        let (centre, spread) = match freedom {
            Freedom::Fixed => return Unit::RAW,
            Freedom::Scale => (0.0, spread.max(self.mean.abs())),
            Freedom::ScaleAndCentre => (self.mean, spread),
        };
        let is_wide = |spread: f64| spread >= LEAST_SPREAD && centre.abs() <= MOST_OFFSET * spread;
        let widest = || spread / libm::pow(LUCK, 1.0 / (self.count.max(2) - 1) as f64);
        let is_small = spread.max(centre.abs()) <= MOST_SPREAD;
        if spread == 0.0 || is_small && (is_wide(spread) || is_wide(widest())) {
            return Unit::RAW;
        }
        // Round units seldom change as cases come in, and a power of two changes no digit of a weight.
        let scale = libm::exp2(libm::round(libm::log2(spread)).clamp(-120.0, 120.0));
        let step = scale / 4.0;
        let centre = (libm::round(centre / step) * step) as f32;
        Unit { centre: centre.clamp(f32::MIN, f32::MAX).into(), scale }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Column {
    seen: Sample,
    unit: Unit,
}

/// The columns of all the cases that a trainer has been given, and the units that it trains in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    inputs: Vec<Column>,
    targets: Vec<Column>,
    /// Whether a random start was suited to their units.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_shaped_start: bool,
}

impl Columns {
    /// Takes in more cases, of which there must be some. Each target has its freedom.
    pub fn observe(&mut self, cases: &Cases, freedoms: &[Freedom]) {
        for (columns, numbers, freedoms) in [
            (&mut self.inputs, &cases.inputs, &[][..]),
            (&mut self.targets, &cases.targets, freedoms),
        ] {
            let width = numbers.len() / cases.len();
            for (at, mut seen) in Sample::of_columns(numbers, cases.len()).into_iter().enumerate() {
                // A target counts in the loss however far out it is.
                if freedoms.is_empty() {
                    seen = seen.trimmed(numbers[at..].iter().copied().step_by(width));
                }
                if at == columns.len() {
                    columns.push(Column { seen, unit: Unit::RAW });
                }
                let column = &mut columns[at];
                column.seen.absorb(seen);
                let freedom = freedoms.get(at).copied().unwrap_or(Freedom::ScaleAndCentre);
                column.unit = column.seen.unit(freedom);
            }
        }
    }

    /// A unit for every column, unless all are raw.
    pub fn units(&self) -> Option<Units> {
        let mut columns = self.inputs.iter().chain(&self.targets);
        columns.any(|column| column.unit != Unit::RAW).then(|| self.all_units())
    }

    fn all_units(&self) -> Units {
        let units = |columns: &[Column]| columns.iter().map(|column| column.unit).collect();
        Units { inputs: units(&self.inputs), outputs: units(&self.targets), ..Units::default() }
    }

    /// If `later` shows that a start was suited to far too narrow a guess: these units, and the same with
    /// the later ones for those columns.
    pub fn corrected_by(&self, later: &Self) -> Option<(Units, Units)> {
        let better = |(old, new): (&Column, &Column)| {
            let was_wrong =
                old.seen.count < FEW_CASES && new.unit.scale >= WIDENING * old.unit.scale;
            if was_wrong { *new } else { *old }
        };
        let corrected = Self {
            inputs: self.inputs.iter().zip(&later.inputs).map(better).collect(),
            targets: self.targets.iter().zip(&later.targets).map(better).collect(),
            ..*self
        };
        (self.has_shaped_start && corrected != *self)
            .then(|| (self.all_units(), corrected.all_units()))
    }

    /// Refuses those of a file that are not for a model of this shape.
    pub fn check(&self, (inputs, outputs): (usize, usize)) -> Result<(), Error> {
        same_length("input columns", inputs, self.inputs.len())?;
        same_length("target columns", outputs, self.targets.len())?;
        let refuse = |key, value: f64, allowed| {
            Err(neatwork_core::Error::setting(key, value, allowed).into())
        };
        self.inputs.iter().chain(&self.targets).try_for_each(|Column { seen, unit }| match () {
            () if unit.scale <= 0.0 => refuse("scale", unit.scale, "above 0"),
            () if seen.variance < 0.0 => refuse("variance", seen.variance, "at least 0"),
            () if !(seen.mean as f32).is_finite() => refuse("mean", seen.mean, "within ±3.4e38"),
            () => Ok(()),
        })
    }
}
