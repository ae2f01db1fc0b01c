//! Tasks that the default search is never tuned on. Their budgets were fixed from trials of the
//! other searches. One that guides a change to the default must move to the pool, and be replaced.

mod choices;
mod estimates;
mod machines;
mod memory;
mod vehicles;

use crate::Problem;

/// The tasks on which the default search is judged.
pub fn held_out() -> Vec<Problem> {
    let parts = [
        machines::problems(),
        vehicles::problems(),
        choices::problems(),
        memory::problems(),
        estimates::problems(),
    ];
    parts.into_iter().flatten().collect()
}
