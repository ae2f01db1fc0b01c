//! Seeds, and the random streams derived from them.

use core::{convert::Infallible, fmt};

use rand::{SeedableRng, TryRng, rngs::Xoshiro256PlusPlus};
use rand_distr::{Distribution, StandardNormal};
use serde::{Deserialize, Serialize};

/// Names a random stream, and any number of independent streams below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of sub-stream `index`. Different indices give different seeds.
    #[inline]
    #[must_use]
    pub fn derive(self, index: u64) -> Self {
        Self(scramble(scramble(self.0).wrapping_add(index)))
    }

    /// The stream itself.
    #[inline]
    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One step of Steele, Lea and Flood's SplitMix64, which is a bijection.
#[inline]
fn scramble(z: u64) -> u64 {
    let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A xoshiro256++ stream. It also works with everything in the `rand` crate.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

/// Draws from any generator of the `rand` crate, with the same bits on every machine.
pub trait Draws: rand::Rng {
    /// Uniform in [0, 1).
    #[inline]
    fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability: never at 0 and always at 1.
    #[inline]
    fn chance(&mut self, probability: f64) -> bool {
        Draws::unit(self) < probability
    }

    /// Uniform in `0..count`, or 0 if that is empty. The same on 32-bit and 64-bit targets.
    #[inline]
    fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    /// One of `items`, if there are any.
    #[inline]
    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(Draws::index(self, items.len()))
    }

    /// Uniform within ±`bound`.
    #[inline]
    fn within(&mut self, bound: f32) -> f32 {
        (self.next_u64() as i64 >> 39) as f32 / (1 << 24) as f32 * bound
    }

    /// A standard normal draw. Rounding to `f32` hides the last-bit differences between
    /// platforms' logarithms, which the sampler calls in its far tail.
    #[inline]
    fn normal(&mut self) -> f32 {
        StandardNormal.sample(self)
    }

    /// The seed of a new stream.
    #[inline]
    fn seed(&mut self) -> Seed {
        Seed(self.next_u64())
    }
}

impl<R: rand::Rng + ?Sized> Draws for R {}

/// The [`Draws`], which need no import here.
impl Rng {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        rand::Rng::next_u64(self)
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        Draws::unit(self)
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        Draws::chance(self, probability)
    }

    /// Uniform in `0..count`, or 0 if that is empty.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        Draws::index(self, count)
    }

    /// One of `items`, if there are any.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        Draws::pick(self, items)
    }

    /// Uniform within ±`bound`.
    #[inline]
    pub fn within(&mut self, bound: f32) -> f32 {
        Draws::within(self, bound)
    }

    /// A standard normal draw.
    #[inline]
    pub fn normal(&mut self) -> f32 {
        Draws::normal(self)
    }
}

/// A probability that is tested often. It gives the answers of [`Rng::chance`], sooner.
#[derive(Clone, Copy, Debug)]
pub struct Chance(u64);

impl Chance {
    /// A probability from 0 to 1.
    #[inline]
    pub fn new(probability: f64) -> Self {
        let scaled = probability * (1u64 << 53) as f64;
        let whole = scaled as i64;
        Self((whole.max(0) as u64).saturating_add(u64::from((whole.max(0) as f64) < scaled)))
    }

    /// Draws once.
    #[inline]
    pub fn occurs(self, rng: &mut (impl rand::Rng + ?Sized)) -> bool {
        rng.next_u64() >> 11 < self.0
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }
    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }
    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
