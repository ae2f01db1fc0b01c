//! Varied closures that are solved or not. A budget is about five times what solving takes.

mod control;
mod labelled;
mod memory;

use crate::{Problem, Seeding};

/// The exact tasks that are not built in. Each evaluation has its own seed.
pub fn suite() -> Vec<Problem> {
    let all = [labelled::problems(), control::problems(), memory::problems()].into_iter().flatten();
    all.map(|problem| problem.with_seeding(Seeding::Own)).collect()
}
