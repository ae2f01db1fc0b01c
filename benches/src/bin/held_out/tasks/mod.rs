//! Tasks that the default search is never tuned on. One that guides a change to the search must
//! move to the suite, and be replaced here.

mod choices;
mod memory;
mod motion;
mod units;

use choices::{Blackjack, Catch, Dispatch};
use memory::{Bandit, Homing};
use motion::{Arm, Beam, Dock, Lander};
use units::{Braking, Kiln, Stock};

use crate::problem::{Problem, Training};

pub fn held_out() -> Vec<Problem> {
    vec![
        Problem::new("lander", Lander, 400).with_script(Lander::script),
        Problem::new("arm", Arm, 3_000).with_script(Arm::script),
        Problem::new("dock", Dock, 1_000).with_script(Dock::script),
        Problem::new("beam", Beam, 3_000).with_script(Beam::script),
        Problem::new("catch", Catch, 2_000).with_script(Catch::script),
        Problem::new("dispatch", Dispatch, 300).with_script(Dispatch::script),
        Problem::new("blackjack", Blackjack, 2_000).with_script(Blackjack::script),
        Problem::new("bandit", Bandit, 5_000).with_script(Bandit::script),
        Problem::new("homing", Homing, 10_000).with_script(Homing::script),
        Problem::new("kiln", Kiln, 2_000).with_script(Kiln::script),
        Problem::new("stock", Stock, 2_000)
            .with_script(Stock::script)
            .with_output_range(0.0, Stock::LARGEST_ORDER),
        Problem::new("braking", Braking, 3_000)
            .with_script(Braking::script)
            .with_output_range(f64::NEG_INFINITY, f64::INFINITY)
            .with_training(Training::Fixed),
    ]
}

/// An output from 0 to 1 as a command from −1 to 1.
fn command(output: f32) -> f32 {
    (2.0 * output - 1.0).clamp(-1.0, 1.0)
}

/// The index of the first largest output.
fn choice(outputs: &[f32]) -> usize {
    (1..outputs.len()).fold(0, |best, next| if outputs[next] > outputs[best] { next } else { best })
}
