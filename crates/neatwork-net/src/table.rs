//! A user's activation, as samples that a network carries.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use neatwork_math::{Lanes, Mask};
use serde::{Deserialize, Serialize};

use crate::Error;

#[cfg(target_has_atomic = "ptr")]
type Shared<T> = alloc::sync::Arc<T>;
#[cfg(not(target_has_atomic = "ptr"))]
type Shared<T> = alloc::boxed::Box<T>;

/// The most tables that a network may carry.
pub const MAX_TABLES: usize = 256;
const MAX_NAME: usize = 100;
/// Leaves room for the difference of two samples.
const MAX_VALUE: f32 = 1e37;
/// An end is straight if its last two slopes agree to this share.
const STRAIGHT: f32 = 1e-3;

/// A place among a network's [tables](crate::Wiring::tables).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TableId(pub u8);

impl TableId {
    /// The place of `table` among `tables`, to which it is added if it is new and there is room.
    pub fn joining(tables: &mut Vec<Table>, table: &Table) -> Option<Self> {
        let index = tables.iter().position(|known| known == table).unwrap_or(tables.len());
        let id = Self(index.try_into().ok()?);
        tables.extend((index == tables.len()).then(|| table.clone()));
        Some(id)
    }
}

/// A function that was sampled once. It runs wherever its network goes, with the same bits.
///
/// There are 2,049 samples from −64 to 64, with straight lines between them. They are 1/80 apart at
/// 0, 1/20 at ±16 and 0.31 at the ends. So where the second derivative is at most 1 in size, the error is under
/// 0.0001 within ±4, 0.0004 within ±16 and 0.013 within ±64. A jump becomes a ramp between two samples.
/// Beyond ±64, an end that is a straight line goes on, and any other stays level.
///
/// ```
/// let swish = neatwork_net::Table::sample("swish", |z| z / (1.0 + libm::expf(-z)))?;
/// assert!((swish.apply(1.0) - 0.731_06).abs() < 1e-4);
/// assert!((swish.apply(1000.0) - 1000.0).abs() < 1e-2);
/// # Ok::<(), neatwork_net::Error>(())
/// ```
#[derive(Clone)]
pub struct Table(Shared<Samples>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Samples {
    name: String,
    /// Of the lines below and above the samples.
    slopes: [f32; 2],
    values: Vec<f32>,
}

impl Table {
    /// The samples on each side of the one at 0.
    pub const SIDE: usize = 1024;
    /// They span plus or minus this.
    pub const RANGE: f32 = 64.0;
    /// z lies `STEPS × |z| / (KNEE + |z|)` samples from the middle.
    pub const STEPS: f32 = 1280.0;
    /// See [`Table::STEPS`].
    pub const KNEE: f32 = 16.0;

    /// Samples `function`. It is refused if it gives NaN, or a number beyond ±1e37.
    pub fn sample(name: &str, function: impl FnMut(f32) -> f32) -> Result<Self, Error> {
        let values = Vec::from_iter((0..=2 * Self::SIDE).map(point).map(function));
        let slope = |a: usize, b: usize| (values[a] - values[b]) / (point(a) - point(b));
        // Those at about ±64, ±48 and ±32.
        let slopes = [[0, 64, 171], [2048, 1984, 1877]].map(|[end, middle, inner]| {
            let (outer, inner) = (slope(end, middle), slope(middle, inner));
            if (outer - inner).abs() <= STRAIGHT * outer.abs() { outer + 0.0 } else { 0.0 }
        });
        Self::checked(Samples { name: name.into(), slopes, values })
    }

    fn checked(samples: Samples) -> Result<Self, Error> {
        let Samples { name, slopes, values } = &samples;
        let refuse = |fault| Err(Error::Table { name: format!("{name:.MAX_NAME$}"), fault });
        let is_wild = |value: &f32| !value.within(MAX_VALUE);
        if !(1..=MAX_NAME).contains(&name.chars().count()) {
            return refuse(format!("needs a name of 1 to {MAX_NAME} characters"));
        }
        if values.len() != 2 * Self::SIDE + 1 {
            return refuse(format!("has {} values, and needs 2049", values.len()));
        }
        let wild = (0..values.len()).filter(|&index| is_wild(&values[index]));
        if let Some(index) = wild.min_by_key(|index| index.abs_diff(Self::SIDE)) {
            return refuse(format!(
                "gives {:?} at {}; it must give a number within ±1e37 everywhere from -64 to 64, so clamp its argument or its result",
                values[index],
                point(index)
            ));
        }
        if slopes.iter().any(is_wild) {
            return refuse("has a slope beyond ±1e37".into());
        }
        Ok(Self(Shared::new(samples)))
    }

    /// What its user calls it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The samples, from −64 up.
    pub fn values(&self) -> &[f32] {
        &self.0.values
    }

    /// The slopes below −64 and above 64.
    pub fn slopes(&self) -> [f32; 2] {
        self.0.slopes
    }

    /// Applies it to a number, or to every lane.
    #[inline(always)]
    pub fn apply<L: Lanes>(&self, z: L) -> L {
        let (zero, size) = (z.splat(0.0), z.abs().at_most(Self::RANGE));
        let place = size * Self::STEPS / (size + Self::KNEE);
        let (mut whole, mut near, mut far) = (place, zero, zero);
        self.look_up(z.lanes(), whole.lanes_mut(), near.lanes_mut(), far.lanes_mut());
        let value = near + (place - whole) * (far - near);
        let [below, above] = self.0.slopes;
        let slope = z.below(zero).select(z.splat(-below), z.splat(above));
        // An infinite z times a slope of 0 would be NaN.
        value + slope * (z.abs().at_most(f32::MAX) - size)
    }

    /// Rounds each place down, and finds the samples on either side of it.
    #[inline]
    fn look_up(&self, z: &[f32], places: &mut [f32], near: &mut [f32], far: &mut [f32]) {
        let values = &self.0.values[..=2 * Self::SIDE];
        for (((&z, place), near), far) in z.iter().zip(places).zip(near).zip(far) {
            let steps = (*place as u16).min(Self::SIDE as u16 - 1);
            let outwards = core::hint::select_unpredictable(z < 0.0, -1, 1);
            let index = Self::SIDE.wrapping_add_signed(outwards * steps as isize);
            (*near, *far) = (values[index], values[index.wrapping_add_signed(outwards)]);
            *place = steps.into();
        }
    }
}

/// Where the sample at `index` is taken.
fn point(index: usize) -> f32 {
    let steps = index as f32 - Table::SIDE as f32;
    Table::KNEE * steps / (Table::STEPS - steps.abs())
}

impl PartialEq for Table {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(&*self.0, &*other.0) || self.0 == other.0
    }
}

// Its numbers are finite.
impl Eq for Table {}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Table").field(&self.name()).finish_non_exhaustive()
    }
}

impl Serialize for Table {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(Samples::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
