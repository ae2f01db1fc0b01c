//! Holds what runs return against the truth, for docs/noise.md. It takes the first seed, or else 1.
//!
//!     cargo run --release -p neatwork-benches --bin honesty

mod champions;
mod collections;

use std::ops::Range;

use neatwork::experiment::statistics;

type Error = Box<dyn std::error::Error + Send + Sync>;

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    statistics::mean(&Vec::from_iter(values)).unwrap_or(f64::NAN)
}

/// One result for each seed.
fn runs<T>(
    seeds: Range<u64>,
    run: impl Fn(u64) -> Result<T, neatwork::Error>,
) -> Result<Vec<T>, Error> {
    Ok(seeds.map(run).collect::<Result<_, _>>()?)
}

fn main() -> Result<(), Error> {
    let first: u32 = std::env::args().nth(1).map_or(Ok(1), |text| text.parse())?;
    let seeds = |count| u64::from(first)..u64::from(first) + count;
    collections::fronts(seeds(20))?;
    collections::maps(seeds(20))?;
    collections::real_time(seeds(100))?;
    champions::jitter(seeds(41))?;
    champions::change(seeds(20))?;
    champions::crashes(seeds(200))?;
    champions::idle_inputs(seeds(20))?;
    champions::pendulum(seeds(41))?;
    champions::mountain_car(seeds(20))
}
