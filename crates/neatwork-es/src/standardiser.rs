//! Choosing the units in which to search, from the inputs that networks have seen.

use std::collections::VecDeque;

use neatwork_core::{InputStats, Unit, Units};
use serde::{Deserialize, Serialize};

use crate::{Parameters, spread::Spread, vectors::add_scaled};

/// The user's units are not worth trying if an input lies more than this many times its reach from
/// 0, or if one is this many times the size of another.
const FAR_FROM_ZERO: f64 = 5.0;
const MAX_DISPARITY: f64 = 600.0;
/// In the user's units, the largest input is brought within these sizes.
const ORDINARY_SIZES: [f64; 2] = [0.5, 10.0];
/// Whitening costs each sample the square of the inputs, so more than this are only standardised.
const MOST_WHITENED: usize = 32;

/// How inputs are scaled. No way is always best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scaling {
    /// All by one factor, since their proportions often say which matter and which can be
    /// subtracted. Where their units are plainly arbitrary, this is `Separate`, but an input that
    /// lies about 0 is not centred.
    Common,
    /// Each by its own mean and standard deviation.
    Separate,
    /// The same, and then inputs that move together are told apart.
    Whitened,
}

/// Finds units for the inputs of the latest evaluations that were watched. Spikes and sentinels
/// are left out, and an input that varies only by rounding counts as constant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Standardiser {
    seen: VecDeque<InputStats>,
}

impl Standardiser {
    /// The evaluations whose inputs are kept.
    pub const KEPT: usize = 64;

    /// Takes in what a network saw, unless a number in it is not finite.
    pub fn note(&mut self, stats: &InputStats) {
        let ends = stats.ranges.iter().flatten().flat_map(|range| [&range.low, &range.high]);
        let is_finite = ends.chain(stats.rows.iter().flatten()).all(|value| value.is_finite());
        if is_finite && stats.ranges.iter().any(Option::is_some) {
            self.seen.truncate(Self::KEPT - 1);
            self.seen.push_front(stats.clone());
        }
    }

    /// Whether it has seen no inputs.
    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    /// The units in which those inputs are of ordinary size.
    pub fn units(&self, scaling: Scaling) -> Units {
        self.units_with(scaling, &Parameters::default())
    }

    pub(crate) fn units_with(&self, scaling: Scaling, parameters: &Parameters) -> Units {
        let inputs = self.seen.front().map_or(0, |stats| stats.ranges.len());
        let rows = self.seen.iter().flat_map(|stats| &stats.rows);
        let rows = Vec::from_iter(rows.map(Vec::as_slice).filter(|row| row.len() == inputs));
        let sampled = |input: usize| Spread::of(numbers(rows.iter().map(|row| row[input])));
        let sampled = Vec::from_iter((0..inputs).map(sampled));
        let spread = |input: usize| sampled[input].or_else(|| self.spread_of_ranges(input));
        let spreads = Vec::from_iter((0..inputs).map(spread));
        if scaling == Scaling::Common
            && let Some(scale) = common_scale(&spreads)
        {
            return Units { inputs: vec![Unit { centre: 0.0, scale }; inputs], ..Units::default() };
        }
        let unit = |spread: &Option<Spread>| match *spread {
            None => Unit::RAW,
            // Symmetry about 0 is common, and an estimate of the mean would spoil it.
            Some(spread) if scaling == Scaling::Common && spread.is_about_zero() => {
                spread.unit_about(0.0)
            }
            Some(spread) => spread.unit(),
        };
        let mut units = Units { inputs: spreads.iter().map(unit).collect(), ..Units::default() };
        if scaling == Scaling::Whitened && (2..=MOST_WHITENED).contains(&inputs) {
            // The more inputs, the more of their small differences are mere noise. From about twenty, little
            // whitening is left.
            let floor = parameters.eigenvalue_floor * libm::pow(inputs as f64 / 4.0, 4.0);
            // Each input in its unit has this deviation, which whitening keeps. A rare one's is under 1.
            let size = |(spread, unit): (&Option<Spread>, &Unit)| {
                spread.map_or(1.0, |spread| spread.deviation / unit.scale)
            };
            let sizes = Vec::from_iter(sampled.iter().zip(&units.inputs).map(size));
            let correlations = correlations(&rows, &sampled);
            units.whitening = whitening(correlations, inputs, floor, parameters.collinearity);
            for (index, entry) in units.whitening.iter_mut().enumerate() {
                *entry *= sizes[index / inputs] / sizes[index % inputs];
            }
        }
        units
    }

    /// For an input that is constant in the sample, which may have missed what is rare. `None` if it
    /// has only ever been 0.
    fn spread_of_ranges(&self, input: usize) -> Option<Spread> {
        let ranges = self.seen.iter().filter_map(|stats| *stats.ranges.get(input)?);
        let ends = numbers(ranges.flat_map(|range| [range.low, range.high]));
        let constant = ends.first().copied().filter(|&value| value != 0.0);
        Spread::of(ends).or(constant.map(Spread::constant))
    }
}

fn numbers(values: impl Iterator<Item = f32>) -> Vec<f64> {
    values.filter(|value| value.abs() < f32::MAX).map(f64::from).collect()
}

/// One scale for all inputs, unless their units are plainly arbitrary.
fn common_scale(spreads: &[Option<Spread>]) -> Option<f64> {
    let spreads = || spreads.iter().flatten();
    let largest = spreads().map(|spread| spread.reach(0.0)).reduce(f64::max)?;
    let is_natural = |spread: &Spread| {
        let is_near = spread.mean.abs() <= FAR_FROM_ZERO * spread.reach(spread.mean);
        (is_near || spread.deviation == 0.0) && spread.reach(0.0) * MAX_DISPARITY > largest
    };
    spreads().all(is_natural).then(|| largest / largest.clamp(ORDINARY_SIZES[0], ORDINARY_SIZES[1]))
}

/// What lies below the diagonal of their square matrix, row after row. Outliers count as the mean.
fn correlations(rows: &[&[f32]], spreads: &[Option<Spread>]) -> Vec<f64> {
    let standard = |(&value, spread): (&f32, &Option<Spread>)| match (f64::from(value), *spread) {
        (value, Some(Spread { mean, deviation, low, high })) if (low..=high).contains(&value) => {
            (value - mean) / deviation
        }
        _ => 0.0,
    };
    let size = spreads.len();
    let (mut sums, mut values) = (vec![0.0; size * size], Vec::new());
    for row in rows {
        values.clear();
        values.extend(row.iter().zip(spreads).map(standard));
        for (index, (sums, value)) in sums.chunks_mut(size).zip(&values).enumerate() {
            add_scaled(&mut sums[..index], &values, value / rows.len() as f64);
        }
    }
    sums
}

/// The inverse of the Cholesky factor of these correlations. `floor` is first added to their
/// eigenvalues, so that a tiny difference between two inputs is not magnified without bound.
fn whitening(mut factor: Vec<f64>, size: usize, floor: f64, collinearity: f64) -> Vec<f64> {
    let (mut inverse, at) = (vec![0.0; size * size], |row, column| row * size + column);
    for row in 0..size {
        for column in 0..=row {
            let known: f64 = (0..column).map(|k| factor[at(row, k)] * factor[at(column, k)]).sum();
            factor[at(row, column)] = if column < row {
                (factor[at(row, column)] / (1.0 + floor) - known) / factor[at(column, column)]
            } else {
                (1.0 - known).max(floor / (1.0 + floor)).sqrt()
            };
        }
        for column in 0..=row {
            let known: f64 =
                (column..row).map(|k| factor[at(row, k)] * inverse[at(k, column)]).sum();
            inverse[at(row, column)] = (f64::from(column == row) - known) / factor[at(row, row)];
        }
    }
    // Mild correlations mostly come of how the networks behave, and whitening them does harm.
    for row in 0..size {
        let ratio = factor[at(row, row)] * factor[at(row, row)] / collinearity;
        let share = 1.0 / (1.0 + ratio * ratio);
        for column in 0..=row {
            let entry = &mut inverse[at(row, column)];
            *entry = share * *entry + (1.0 - share) * f64::from(column == row);
        }
    }
    inverse
}
