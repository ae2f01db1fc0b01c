//! Where the true readings of one input lie, whatever spikes and sentinels are among them.

use neatwork_core::Unit;

/// Values that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 16.0 * f32::EPSILON as f64;
/// Values are outliers beyond a gap of this factor among the distances from the median.
const OUTLIER_GAP: f64 = 6.0;
/// Among few different values, such a gap must also be this unlikely to come by chance.
const ODDS: f64 = 5000.0;
/// An input of both signs lies about 0 if its mean is within this share of its reach from there.
const NEAR_ZERO: f64 = 0.5;
/// No true reading is more than this many units from the centre, however rare it is.
const MOST_UNITS: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub mean: f64,
    pub deviation: f64,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    pub fn constant(value: f64) -> Self {
        Self { mean: value, deviation: 0.0, low: value, high: value }
    }

    /// Of the values that are not outliers. `None` if there are none, or they are all alike.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let place = values.len().checked_sub(1)? / 2;
        let middle = *values.select_nth_unstable_by(place, f64::total_cmp).1;
        let offsets = values.iter().map(|value| value - middle);
        let reach =
            reach(offsets.filter(|offset| offset.abs() > ROUNDING * middle.abs()).collect())?;
        values.retain(|value| (value - middle).abs() <= reach);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let widen = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
        let (low, high) = values.iter().fold((mean, mean), widen);
        Some(Self { mean, deviation: (squares / count).sqrt(), low, high })
    }

    /// The greatest distance of a true reading from `centre`.
    pub fn reach(self, centre: f64) -> f64 {
        (self.high - centre).max(centre - self.low)
    }

    pub fn is_about_zero(self) -> bool {
        self.low < 0.0 && self.high > 0.0 && self.mean.abs() < NEAR_ZERO * self.reach(self.mean)
    }

    /// A constant is not centred, and so serves as a bias.
    pub fn unit(self) -> Unit {
        self.unit_about(if self.deviation == 0.0 { 0.0 } else { self.mean })
    }

    pub fn unit_about(self, centre: f64) -> Unit {
        let deviation = libm::hypot(self.deviation, self.mean - centre);
        Unit { centre, scale: deviation.max(self.reach(centre) / MOST_UNITS) }
    }
}

/// The greatest size of an offset that is no outlier's. A heavy tail has no gap, and so stays whole.
fn reach(mut offsets: Vec<f64>) -> Option<f64> {
    if let Some(last) = greatest_if_gapless(&offsets) {
        return Some(last);
    }
    offsets.sort_unstable_by_key(|offset| offset.to_bits().rotate_left(1));
    let (typical, last) =
        (offsets.get(offsets.len().checked_sub(1)? / 2)?.abs(), offsets.last()?.abs());
    offsets.dedup();
    let is_gap = |&(pair, count): &(&[f64], u32)| {
        let (near, far) = (pair[0].abs(), pair[1].abs());
        // Beyond it may lie all the signal of an input that rests with a tiny jitter. Unlike a
        // sentinel that varies, and unlike a spike it is nearer to 1 than the rest.
        let is_signal = near * far < 1.0 && far != last;
        near >= typical
            && far > OUTLIER_GAP * near
            && libm::pow(far / near, count.into()) > ODDS
            && !is_signal
    };
    Some(offsets.windows(2).zip(1..).find(is_gap).map_or(last, |(pair, _)| pair[0].abs()))
}

/// Settles most cases without a sort. A gap would leave a whole octave empty, above the median size.
fn greatest_if_gapless(offsets: &[f64]) -> Option<f64> {
    const _: () = assert!(OUTLIER_GAP >= 4.0);
    let octave = |size: f64| size.to_bits() >> (f64::MANTISSA_DIGITS - 1);
    let last = offsets.iter().map(|offset| offset.abs()).reduce(f64::max)?;
    let mut counts = [0; 32];
    for offset in offsets {
        if let Some(count) = counts.get_mut((octave(last) - octave(offset.abs())) as usize) {
            *count += 1;
        }
    }
    let unbroken: usize = counts.into_iter().take_while(|&count| count > 0).sum();
    (unbroken > offsets.len() / 2).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The unit of 0, 0.1, … 10, after a change of each, and some further values.
    fn unit(change: fn(f64) -> f64, more: &[f64]) -> Option<Unit> {
        let values = (0..=100).map(|tenths| change(f64::from(tenths) / 10.0));
        Spread::of(values.chain(more.iter().copied()).collect()).map(Spread::unit)
    }

    #[test]
    fn spikes_and_sentinels_change_nothing() {
        let is_plain = |unit: Option<Unit>, centre: f64, factor: f64| {
            let Unit { centre: found, scale } = unit.unwrap();
            // The deviation of 101 evenly spaced values is their step times √((101² − 1) / 12).
            (found - centre).abs() < 1e-9 && (scale / factor - 2.915_476).abs() < 1e-6
        };
        for outliers in [&[][..], &[1e4], &[1e9, -3e5, 400.0], &[1e4; 60]] {
            assert!(is_plain(unit(|x| x, outliers), 5.0, 1.0), "{outliers:?}");
        }
        assert!(is_plain(unit(|x| 290.0 + x, &[0.0]), 295.0, 1.0));
        assert!(is_plain(unit(|x| x * 1e-4, &[-1.0; 5]), 5e-4, 1e-4));
    }

    #[test]
    fn heavy_tails_and_rare_signals_are_kept() {
        assert!(unit(|x| libm::pow(10.0, -x), &[]).unwrap().scale > 0.1);
        assert!(unit(|x| x * 1e-7, &[0.3, 0.8]).unwrap().scale > 0.1);
        assert!((unit(|_| 0.0, &[500.0]).unwrap().scale - 99.0).abs() < 1.0);
    }

    #[test]
    fn among_few_values_only_a_vast_gap_counts() {
        let high = |third: f64| Spread::of([0.0, 1.0, third].repeat(9)).unwrap().high;
        assert_eq!([high(50.0), high(1e4)], [50.0, 1.0]);
    }

    #[test]
    fn offsets_are_called_gapless_only_if_they_are() {
        let (mut rng, mut gapless) = (neatwork_core::Seed(1).rng(), 0);
        for count in (1..40).cycle().take(4000) {
            let offsets = Vec::from_iter((0..count).map(|_| libm::exp(rng.within(5.0).into())));
            let Some(last) = greatest_if_gapless(&offsets) else { continue };
            let mut sorted = offsets;
            sorted.sort_by(f64::total_cmp);
            assert_eq!(last, sorted[count - 1]);
            assert!(sorted[(count - 1) / 2..].windows(2).all(|pair| pair[1] < 4.0 * pair[0]));
            gapless += 1;
        }
        assert!((500..3500).contains(&gapless), "{gapless}");
    }

    #[test]
    fn rounding_is_no_spread() {
        assert!(unit(|_| 9.81f32.into(), &[9.81f32.next_up().into()]).is_none());
    }
}
