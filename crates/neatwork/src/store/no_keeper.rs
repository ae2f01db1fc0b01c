//! Without the `files` feature a run has no folder, so this type has no values.

use std::time::Duration;

use neatwork_evolve::Record;

use crate::{Error, SerdeStrategy, run::State};

pub(crate) enum Keeper {}

#[expect(clippy::extra_unused_type_parameters, reason = "as with the feature")]
impl Keeper {
    pub fn interval(&self) -> Duration {
        match *self {}
    }

    pub fn is_behind(&self) -> bool {
        match *self {}
    }

    pub fn note<S: SerdeStrategy, P>(
        &mut self,
        _: &State<S>,
        _: Option<&Record>,
    ) -> Result<(), Error> {
        match *self {}
    }

    pub fn save<S: SerdeStrategy, P>(&mut self, _: &State<S>) -> Result<(), Error> {
        match *self {}
    }

    pub fn finish<S: SerdeStrategy, P>(&mut self, _: &State<S>) -> Result<(), Error> {
        match *self {}
    }
}
