//! Without the `files` feature a run has no folder, so this type has no values.

use std::{convert::Infallible, marker::PhantomData, time::Duration};

use neatwork_evolve::Record;

use crate::{Error, SerdeStrategy, Settings, run::State};

pub(crate) struct Keeper<S>(Infallible, PhantomData<fn(S)>);

impl<S: SerdeStrategy> Keeper<S> {
    pub fn interval(&self) -> Duration {
        match self.0 {}
    }

    pub fn is_behind(&self) -> bool {
        match self.0 {}
    }

    pub fn refuse_to_undo_edits(&self, _: &Settings, _: &Settings) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn note(&mut self, _: &State<S>, _: Option<&Record>) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn save(&mut self, _: &State<S>) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn finish(&mut self, _: &State<S>) -> Result<(), Error> {
        match self.0 {}
    }
}
