//! The tasks on which the searches are tuned and compared.

mod built_in;
mod creatures;
mod problem;
mod script;
mod small;
mod suite;
mod units;

pub use problem::{Fitness, Group, Player, Problem, Seeding};
pub use script::Script;
pub use suite::suite;
pub use units::{InUnits, InputUnits, Moments};

/// Every task that the default search may be tuned on.
pub fn pool() -> Vec<Problem> {
    let parts =
        [suite(), built_in::exact(), small::problems(), built_in::control(), creatures::problems()];
    parts.into_iter().flatten().collect()
}
