//! Axes: from values to shares of a length, with round ticks.

use neatwork::figures;

/// Values that span more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Linear,
    /// For values of one sign, which is given.
    Log(f64),
    /// Logarithmic beyond plus or minus the given value, and linear within.
    Symmetric(f64),
}

#[derive(Clone, Debug)]
pub(crate) struct Scale {
    kind: Kind,
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

/// The least and greatest finite value, held small enough to subtract.
fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|x| x.is_finite()).map(|x| x.clamp(-1e300, 1e300));
    finite.map(|x| [x, x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
}

impl Scale {
    /// An axis that covers the finite values, and ends on ticks.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = extent(values);
        let pad = if high - low > (1e-9 * high.abs()).max(1e-300) {
            0.0
        } else {
            (high.abs() * 0.1).max(0.5)
        };
        let step = round_step(high - low + 2.0 * pad);
        Self::stepped(
            ((low - pad) / step).floor() * step,
            ((high + pad) / step).ceil() * step,
            step,
        )
    }

    /// An axis from 0 to exactly `high`, with whole ticks.
    pub fn counting(high: f64) -> Self {
        Self::stepped(0.0, high.max(1.0), round_step(high.max(1.0)).max(1.0))
    }

    /// An axis from 0 to 1, with the given labels.
    pub fn labelled(ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { kind: Kind::Linear, low: 0.0, high: 1.0, ticks: ticks.into_iter().collect() }
    }

    pub fn percent() -> Self {
        Self::labelled(
            (0..=4).map(|quarter| (f64::from(quarter) / 4.0, format!("{}%", 25 * quarter))),
        )
    }

    /// Linear, unless the values span orders of magnitude.
    pub fn fitting(values: &[f64]) -> Self {
        let [low, high] = extent(values.iter().copied());
        let mut sizes: Vec<f64> =
            values.iter().filter(|x| x.is_normal()).map(|x| x.abs().min(1e300)).collect();
        sizes.sort_by(f64::total_cmp);
        let (Some(&least), Some(&most)) = (sizes.first(), sizes.last()) else {
            return Self::linear([low, high]);
        };
        let typical = sizes[sizes.len() / 4];
        if low * high.signum() > 0.0 && high != 0.0 && most > WIDE_SPAN * least {
            Self::logarithmic(low, high)
        } else if most > WIDE_SPAN * typical {
            let unit = power_of_ten(libm::log10(typical.max(most * 1e-12).min(1e290)).ceil());
            let powers =
                (0..14).map(|power| unit * power_of_ten(power.into())).flat_map(|x| [x, -x]);
            Self::curved(
                Kind::Symmetric(unit),
                low.min(0.0),
                high.max(0.0),
                powers.chain([0.0]).collect(),
            )
        } else {
            Self::linear([low, high])
        }
    }

    /// For values of one sign.
    pub fn logarithmic(low: f64, high: f64) -> Self {
        let sign = high.signum();
        let [small, large] = extent([low.abs().max(1e-300), high.abs().max(1e-300)]);
        let [first, last] = [libm::log10(small).floor() as i32, libm::log10(large).ceil() as i32];
        let factors: &[f64] = if large < 300.0 * small { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let round = (first - 1..=last + 1).flat_map(|power| {
            factors.iter().map(move |factor| factor * power_of_ten(power.into()))
        });
        let round: Vec<f64> = round.collect();
        let small = round.iter().copied().rfind(|&x| x <= small).unwrap_or(small);
        let large = round.iter().copied().find(|&x| x >= large && x > small).unwrap_or(large);
        let [low, high] = extent([sign * small, sign * large]);
        Self::curved(Kind::Log(sign), low, high, round.into_iter().map(|x| sign * x).collect())
    }

    fn stepped(low: f64, high: f64, step: f64) -> Self {
        let mut scale = Self { kind: Kind::Linear, low, high, ticks: Vec::new() };
        let values =
            (0..12).map(|index| low + f64::from(index) * step).filter(|&x| x <= high + step * 1e-6);
        scale.ticks = values.map(|x| (scale.share(x), tick_label(x, step))).collect();
        scale
    }

    /// Keeps as many of the round `values` as have room.
    fn curved(kind: Kind, low: f64, high: f64, mut values: Vec<f64>) -> Self {
        let mut scale = Self { kind, low, high, ticks: Vec::new() };
        values.retain(|x| (low..=high).contains(x));
        values.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        for value in values {
            let share = scale.share(value);
            if scale.ticks.iter().all(|(other, _)| (share - other).abs() > 0.115) {
                scale.ticks.push((share, tick_label(value, value.abs())));
            }
        }
        scale
    }

    /// Where a value lies, from 0 to 1. NaN stays NaN.
    pub fn share(&self, value: f64) -> f64 {
        let bend = |x: f64| match self.kind {
            Kind::Linear => x,
            Kind::Log(sign) => sign * libm::log(x * sign),
            Kind::Symmetric(unit) => libm::asinh(x / unit),
        };
        (bend(value.clamp(self.low, self.high)) - bend(self.low))
            / (bend(self.high) - bend(self.low))
    }

    /// An axis's name, with a word on its scale if that is not linear.
    pub fn name(&self, name: &str) -> String {
        match self.kind {
            Kind::Linear => name.into(),
            Kind::Log(_) => format!("{name} (log scale)"),
            Kind::Symmetric(_) => format!("{name} (signed log scale)"),
        }
    }
}

fn power_of_ten(power: f64) -> f64 {
    libm::pow(10.0, power)
}

/// 1, 2 or 5 times a power of ten, that cuts `span` into at most five parts.
fn round_step(span: f64) -> f64 {
    let unit = power_of_ten(libm::log10(span / 5.0).floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * unit)
        .into_iter()
        .find(|step| step * 5.0 >= span)
        .unwrap_or(10.0 * unit)
}

/// A value with the digits that tell it from one `step` away.
fn tick_label(value: f64, step: f64) -> String {
    let digits = |step: f64| (-libm::log10(step) - 1e-9).ceil().max(0.0) as usize;
    let sign = if value < 0.0 { "−" } else { "" };
    match value.abs() {
        size if size <= step * 1e-6 => "0".into(),
        size @ 1e6..1e9 if step >= 1e4 => format!("{sign}{:.*}M", digits(step / 1e6), size / 1e6),
        size @ 1e3..1e9 if step >= 1.0 => format!("{sign}{}", figures::count(size.round() as u64)),
        size @ 1e-4..1e9 => format!("{sign}{size:.*}", digits(step)),
        size => format!(
            "{sign}{size:.*e}",
            digits(step / power_of_ten((libm::log10(size) + 1e-9).floor()))
        ),
    }
}
