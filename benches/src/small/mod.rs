//! Closures of the sort that users write: noisy, short, and in their own units.

mod choices;
mod memory;
mod misleading;
mod moon;
mod motion;
mod snake;
mod sparse;
mod together;
mod units;

use neatwork::prelude::Episodes;

use choices::{Blackjack, Catch, Dispatch};
use memory::{Bandit, Homing};
use moon::Moon;
use motion::{Arm, Beam, Dock, Lander};
use snake::Snake;
use units::{Braking, Kiln, Stock};

use crate::{Problem, Seeding, memory::t_maze};

pub fn problems() -> Vec<Problem> {
    let snake = |name, budget| {
        Problem::playing(name, budget, Snake).with_script(Snake::script).scored(0.0, 50.0)
    };
    let mut problems = vec![
        Problem::playing("lander", 400, Lander).with_script(Lander::script).scored(-10.8, 87.0),
        Problem::in_arena("moon", 3_000, Box::new(Episodes::new(Moon)))
            .with_script(Moon::script)
            .scored(-110.0, 290.0),
        Problem::playing("arm", 3_000, Arm).with_script(Arm::script).scored(-19.6, -2.1),
        Problem::playing("dock", 1_000, Dock).with_script(Dock::script).scored(0.0, 100.0),
        Problem::playing("beam", 3_000, Beam).with_script(Beam::script).scored(25.6, 58.0),
        Problem::playing("catch", 2_000, Catch).with_script(Catch::script).scored(7.4, 100.0),
        Problem::playing("dispatch", 300, Dispatch)
            .with_script(Dispatch::script)
            .scored(-40.5, -2.6),
        Problem::playing("blackjack", 2_000, Blackjack)
            .with_script(Blackjack::script)
            .scored(-17.6, -3.0),
        Problem::playing("bandit", 5_000, Bandit).with_script(Bandit::script).scored(49.8, 67.5),
        Problem::playing("homing", 10_000, Homing).with_script(Homing::script).scored(-3.95, -0.3),
        Problem::playing("kiln", 2_000, Kiln).with_script(Kiln::script).scored(-32.9, -3.5),
        Problem::playing("stock", 2_000, Stock)
            .with_script(Stock::script)
            .with_output_range(0.0, Stock::LARGEST_ORDER)
            .scored(-429.0, 90.0),
        Problem::playing("braking", 3_000, Braking)
            .with_script(Braking::script)
            .with_output_range(f64::NEG_INFINITY, f64::INFINITY)
            .with_seeding(Seeding::Fixed)
            .scored(-181.0, 0.0),
        snake("snake-3k", 3_000).with_seeding(Seeding::Own),
        snake("snake-20k", 20_000),
        t_maze::problem(),
    ];
    let rest = [together::problems(), sparse::problems(), misleading::problems()];
    problems.extend(rest.into_iter().flatten());
    problems
}
