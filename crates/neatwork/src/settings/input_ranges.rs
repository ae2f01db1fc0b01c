//! What settings say of the inputs' units.

use neatwork_core::{InputRange, InputStats};

use super::{Preset, Settings};
use crate::Error;

const KEY: &str = "run.input_ranges";

impl Settings {
    /// Whether the built-in search finds units for its inputs.
    pub(crate) fn learns_units(&self) -> bool {
        self.run.preset == Preset::Default && self.is_direct()
    }

    pub(super) fn check_input_ranges(&self) -> Result<(), Error> {
        for (input, &[low, high]) in self.run.input_ranges.iter().enumerate() {
            if !(low.is_finite() && high.is_finite() && low <= high) {
                let value = format!("[{low}, {high}] for input {input}");
                return Err(Error::setting(KEY, value, "two finite numbers, the lower first"));
            }
        }
        Ok(())
    }

    /// The readings that the ranges stand for, in a network of this many inputs. A pattern network's
    /// inputs are coordinates, whatever the ranges say.
    pub(crate) fn assumed_inputs(&self, inputs: usize) -> Result<Option<InputStats>, Error> {
        let ranges =
            if self.is_direct() { &self.run.input_ranges } else { &vec![[-1.0, 1.0]; inputs] };
        if ranges.is_empty() {
            return Ok(None);
        }
        if ranges.len() != inputs {
            let value = format!("(a list of {})", ranges.len());
            let allowed = format!("a list of {inputs}, with one [low, high] for each input");
            return Err(Error::setting(KEY, value, allowed));
        }
        let ranges = ranges.iter().map(|&[low, high]| Some(InputRange { low, high })).collect();
        Ok(Some(InputStats { ranges, rows: Vec::new() }))
    }
}
