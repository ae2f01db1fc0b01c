//! The functions against `libm` in double precision, and lanes against scalars.

use neatwork_math::*;

fn sweep(bound: f32) -> impl Iterator<Item = f32> {
    (-100_000..=100_000).map(move |i| i as f32 / 100_000.0 * bound)
}

#[test]
fn exponentials_are_accurate_relative_to_their_size() {
    let check = |ours: fn(f32) -> f32, exact: fn(f64) -> f64, bound| {
        for x in sweep(bound).chain(sweep(1e-3)) {
            let expected = exact(x.into());
            assert!((f64::from(ours(x)) - expected).abs() <= 4e-7 * expected.abs(), "at {x}");
        }
    };
    check(exp, libm::exp, 87.0);
    check(sigmoid, |x| 1.0 / (1.0 + libm::exp(-x)), 40.0);
    check(tanh, libm::tanh, 30.0);
}

#[test]
fn sines_are_accurate() {
    let close = |ours: f32, exact: f64, error| (f64::from(ours) - exact).abs() < error;
    for x in sweep(10.0).chain(sweep(10_000.0)) {
        assert!(close(sin(x), libm::sin(x.into()), 1e-6), "sin {x}");
        assert!(close(cos(x), libm::cos(x.into()), 1e-6), "cos {x}");
    }
    for x in sweep(100.0) {
        let (s, c) = sin_cos(x);
        assert!(close(s, libm::sin(x.into()), 2e-6) && close(c, libm::cos(x.into()), 2e-6), "{x}");
    }
    for x in sweep(0.8) {
        let (s, c) = sin_cos_small(x);
        assert!(close(s, libm::sin(x.into()), 1e-7) && close(c, libm::cos(x.into()), 2e-7), "{x}");
    }
}

#[test]
fn extremes_stay_in_range_and_nan_stays_nan() {
    for x in sweep(f32::MAX).chain(sweep(100.0)) {
        assert!((0.0..=1.0).contains(&sigmoid(x)) && exp(x).is_normal(), "at {x}");
        assert!(tanh(x).abs() <= 1.0 && sin(x).abs() <= 1.0, "at {x}");
    }
    assert!([exp, sigmoid, tanh, sin, cos].iter().all(|f| f(f32::NAN).is_nan()));
}

struct Everything<'a>(&'a [f32]);

impl Kernel for Everything<'_> {
    type Output = Vec<Option<u32>>;

    #[inline(always)]
    fn run<L: Lanes>(self, mut x: L) -> Self::Output {
        let mut bits = Vec::new();
        for chunk in self.0.chunks(L::WIDTH) {
            x.lanes_mut().copy_from_slice(chunk);
            let root = x.within(3.0).select(x.sqrt(), x.abs());
            let held = [x.at_least(0.0), x.at_least(-0.0), x.at_most(0.0), x.at_most(-0.0)];
            let results = [exp(x), sigmoid(x), tanh(x), sin(x), cos(x), sin_cos_small(x).1, root];
            for lane in 0..L::WIDTH {
                let values = results.iter().chain(&held).map(|result| result.lanes()[lane]);
                bits.extend(values.map(|value| (!value.is_nan()).then(|| value.to_bits())));
            }
        }
        bits
    }
}

#[test]
fn every_width_gives_the_same_bits() {
    let mut rng = Seed(1).rng();
    let mut values = vec![0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY];
    values.extend((0..16_000).map(|_| f32::from_bits(rng.bits() as u32)));
    values.extend((0..15_996).map(|_| rng.within(20.0)));
    let scalar = Simd::Off.run(Everything(&values));
    assert!(scalar == Simd::Auto.run(Everything(&values)));
    assert!(scalar == Simd::Baseline.run(Everything(&values)));
}

#[test]
fn draws_from_derived_streams_have_the_right_moments() {
    let check = |draw: fn(&mut Rng) -> f64, mean: f64, variance: f64| {
        let draws: Vec<_> =
            (0..100_000).map(|i| draw(&mut Seed(7).derive(i).rng()) - mean).collect();
        assert!((draws.iter().sum::<f64>() / 1e5).abs() < 0.015 * variance.sqrt());
        assert!((draws.iter().map(|x| x * x).sum::<f64>() / 1e5 / variance - 1.0).abs() < 0.02);
    };
    check(Rng::unit, 0.5, 1.0 / 12.0);
    check(|rng| rng.within(3.0).into(), 0.0, 3.0);
    check(|rng| rng.normal().into(), 0.0, 1.0);
    check(|rng| rng.index(6) as f64, 2.5, 35.0 / 12.0);
}

#[test]
fn a_prepared_chance_agrees_with_a_plain_one_at_its_very_edge() {
    for seed in (0..1000).map(Seed) {
        let draw = seed.rng().unit();
        for probability in [0.0, draw.next_down(), draw, draw.next_up(), 1.0] {
            let prepared = neatwork_math::Chance::new(probability).occurs(&mut seed.rng());
            assert_eq!(prepared, seed.rng().chance(probability));
        }
    }
}
