//! Outputs in a range of the user's choice.

use neatwork_core::Error as SettingError;
use neatwork_net::Activation;
use serde::{Deserialize, Serialize};

use crate::{Error, Readout};

/// An end of this size is open. Files hold it in place of infinity, which JSON lacks.
const OPEN: f64 = 1e30;

/// The least and greatest value of every output, made from `[low, high]`. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]")]
pub struct OutputRange([f64; 2]);

impl From<[f64; 2]> for OutputRange {
    fn from(ends: [f64; 2]) -> Self {
        Self(ends.map(|end| end.clamp(-OPEN, OPEN)))
    }
}

impl OutputRange {
    pub(crate) fn check(self) -> Result<(), Error> {
        let Self([low, high]) = self;
        if (low as f32) < high as f32 {
            return Ok(());
        }
        let allowed = "two numbers, the lower first";
        Err(SettingError::setting("genome.output_range", format!("[{low}, {high}]"), allowed)
            .into())
    }

    /// An activation, with the offset and the scale that map its values onto the range. Between two
    /// ends it is `usual` if that is the sigmoid, and otherwise tanh.
    pub fn nodes(self, usual: Activation) -> Result<(Activation, f32, f32), Error> {
        self.check().map(|()| self.mapping(usual))
    }

    /// The activation of output nodes, and how to read them.
    pub(crate) fn output(self, usual: Activation) -> (Activation, Readout) {
        match self.mapping(usual) {
            (activation, 0.0, 1.0) => (activation, Readout::Plain),
            (Activation::Tanh, 0.5, 0.5) => (Activation::Tanh, Readout::Unit),
            (activation, offset, scale) => (activation, Readout::Scaled { offset, scale }),
        }
    }

    fn mapping(self, usual: Activation) -> (Activation, f32, f32) {
        let [low, high] = self.0.map(|end| end as f32);
        match self.0.map(|end| end.abs() < OPEN) {
            [false, false] => (Activation::Identity, 0.0, 1.0),
            [true, false] => (Activation::Relu, low, 1.0),
            [false, true] => (Activation::Relu, high, -1.0),
            [true, true] if usual == Activation::Sigmoid => (usual, low, reach(low, high)),
            [true, true] => {
                let middle = low.midpoint(high);
                (Activation::Tanh, middle, reach(middle, high).min(reach(-middle, -low)))
            }
        }
    }
}

/// The distance from `start` up to `end`, shortened so that rounding never carries a sum past it.
fn reach(start: f32, end: f32) -> f32 {
    let distance = end - start;
    if start + distance > end { distance.next_down() } else { distance }
}
