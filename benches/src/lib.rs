//! A varied suite of tasks that are not built in, on which the searches are compared.

mod control;
mod labelled;
mod memory;

use neatwork::{Error, prelude::*};

/// A task of the suite: it runs a search with the given settings on one thread.
pub type Problem = Box<dyn Fn(Settings) -> Result<Outcome, Error> + Sync>;

/// Every task, by name.
pub fn suite() -> Vec<(&'static str, Problem)> {
    [labelled::problems(), control::problems(), memory::problems()].into_iter().flatten().collect()
}

fn neat(inputs: usize, outputs: usize, settings: Settings) -> Neat<'static> {
    Neat::new(inputs, outputs).settings(settings).threads(1)
}
