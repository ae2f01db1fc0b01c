//! A small car with poor grip. Lengths are in pixels, and times in steps.

use neatwork_core::Point;
use neatwork_math::{Lanes, Mask};

use super::index::WallIndex;
use crate::{LaneState, Wall, geometry::squared_distance, robot};

/// The hull is three discs in a row, which make it 20 long and 10 wide.
pub(super) const HALF_LENGTH: f32 = 10.0;
pub(super) const HALF_WIDTH: f32 = 5.0;
const THRUST: f32 = 0.12;
const REVERSE: f32 = 0.08;
/// With the thrust, this gives a top speed of 3.
const DRAG: f32 = 0.04;
/// Degrees turned for each pixel rolled, and the most in a step.
const STEERING: f32 = 3.5;
const MAX_TURN: f32 = 6.5;
/// The share of its speed into a wall that it comes back with, and of that along it that it keeps.
const BOUNCE: f32 = 0.3;
const SCRAPE: f32 = 0.4;
/// A step is never as long as the hull is thick, so no wall can be jumped.
const SPEED_LIMIT: f32 = 3.4;

/// Where the car's variables are in the state. The pose is x, y, the heading and its cosine and sine.
pub(super) const POSE: usize = 0;
pub(super) const VELOCITY: usize = 5;
const LAST_POSE: usize = 7;
pub(super) const VARIABLES: usize = 12;

/// An output cut into thirds, as −1, 0 or 1.
#[inline(always)]
fn three_way<L: Lanes>(output: L) -> L {
    let (command, one) = (robot::command(output), output.splat(1.0));
    command
        .within(1.0 / 6.0)
        .select(output.splat(0.0), command.below(output.splat(0.0)).select(-one, one))
}

/// Moves the car as if there were no walls. Low outputs are reverse and left. Sideways speed beyond
/// the `grip` is a skid.
#[inline(always)]
pub(super) fn roll<L: Lanes>(state: &mut [L], outputs: &[L], grip: f32) {
    state.copy_within(POSE..VELOCITY, LAST_POSE);
    let [x, y, heading, cos, sin, vx, vy, ..] = state else {
        unreachable!("the state starts with the car")
    };
    let (drive, steer) = (three_way(outputs[0]), three_way(outputs[1]));
    let turn = ((*vx * *cos + *vy * *sin) * STEERING).at_least(-MAX_TURN).at_most(MAX_TURN);
    *heading = robot::turned(*heading, -steer * turn);
    [*cos, *sin] = robot::direction(*heading);

    let (ahead, aside) = (*vx * *cos + *vy * *sin, *vy * *cos - *vx * *sin);
    let ahead = ahead * (1.0 - DRAG) + (drive * THRUST).at_least(-REVERSE);
    let aside = (aside - aside.at_least(-grip).at_most(grip)) * (1.0 - DRAG);
    let (ahead, aside) = (
        ahead.at_least(-SPEED_LIMIT).at_most(SPEED_LIMIT),
        aside.at_least(-SPEED_LIMIT).at_most(SPEED_LIMIT),
    );
    (*vx, *vy) = (ahead * *cos - aside * *sin, ahead * *sin + aside * *cos);
    (*x, *y) = (*x + *vx, *y + *vy);
}

/// Takes back a move that ended in a wall, and bounces.
#[inline(always)]
pub(super) fn collide<L: Lanes>(state: &mut LaneState<'_, L>, walls: &WallIndex) {
    let ([x, y, _, cos, sin], zero) =
        (std::array::from_fn(|index| state[POSE + index]), state.zero());
    let mut deepest: Option<(f32, Point)> = None;
    walls.visit_near(
        zero,
        [x, y],
        #[inline(always)]
        |ends: [L; 4]| {
            let near = squared_distance(ends, zero + x, zero + y)
                .below(zero + HALF_LENGTH * HALF_LENGTH)
                .bits();
            for lane in neatwork_math::lanes_of(near) {
                let [x1, y1, x2, y2] = std::array::from_fn(|index| ends[index].lanes()[lane]);
                for along in [-1.0, 0.0, 1.0].map(|disc| disc * (HALF_LENGTH - HALF_WIDTH)) {
                    let away @ [dx, dy] =
                        Wall([x1, y1], [x2, y2]).offset(x + along * cos, y + along * sin);
                    if dx * dx + dy * dy
                        < deepest.map_or(HALF_WIDTH * HALF_WIDTH, |(squared, _)| squared)
                    {
                        deepest = Some((dx * dx + dy * dy, away));
                    }
                }
            }
        },
    );
    let Some((squared, away)) = deepest else { return };
    (0..VELOCITY).for_each(|index| state[POSE + index] = state[LAST_POSE + index]);
    let normal = away.map(|value| value / squared.sqrt().max(1e-6));
    let inwards = (state[VELOCITY] * normal[0] + state[VELOCITY + 1] * normal[1]).min(0.0);
    for (axis, normal) in normal.into_iter().enumerate() {
        state[VELOCITY + axis] =
            SCRAPE * (state[VELOCITY + axis] - inwards * normal) - BOUNCE * inwards * normal;
    }
}
