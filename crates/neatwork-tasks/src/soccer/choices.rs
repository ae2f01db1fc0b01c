//! What the ball holder can do, and what it knows about each choice.

use neatwork_core::{Controller, Point, scripted};

use super::pitch::{GOAL_POST, HALF, KICK, REACH, RUN, forwards, goal_of, on_pitch};
use crate::{Wall, geometry::distance};

pub const COUNT: usize = 12;
pub const FEATURES: [&str; 9] = [
    "is dribble",
    "is shot",
    "is pass",
    "safety",
    "gain",
    "length",
    "space there",
    "pressure",
    "from goal",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Dribble,
    Shoot,
    /// To this player.
    Pass(usize),
}

/// Three dribbles, a shot, and four passing points about each teammate.
pub fn choices(players: &[Point; 6], holder: usize) -> [(Action, Point); COUNT] {
    let (team, ahead) = (holder / 3, forwards(holder / 3));
    let near = |[x, y]: Point, [dx, dy]: Point| on_pitch([x + ahead * dx, y + ahead * dy]);
    std::array::from_fn(|index| match index {
        0..3 => {
            (Action::Dribble, near(players[holder], [[8.0, 0.0], [5.0, 6.0], [5.0, -6.0]][index]))
        }
        3 => {
            let posts = [-1.0, 1.0].map(|side| [ahead * (HALF[0] + 1.0), side * (GOAL_POST - 1.5)]);
            let [left, right] = posts.map(|post| safety(players, holder, post));
            (Action::Shoot, posts[usize::from(right > left)])
        }
        _ => {
            let mate = 3 * team + (holder + index / 4) % 3;
            (
                Action::Pass(mate),
                near(players[mate], [[0.0, 0.0], [9.0, 0.0], [5.0, 7.0], [5.0, -7.0]][index % 4]),
            )
        }
    })
}

fn opponents(players: &[Point; 6], holder: usize) -> &[Point] {
    &players[3 * (1 - holder / 3)..][..3]
}

/// By how much the best placed opponent would miss a kick at `target`; negative if it intercepts.
fn safety(players: &[Point; 6], holder: usize, target: Point) -> f32 {
    let from = players[holder];
    let margin = |&[x, y]: &Point| {
        let [dx, dy] = Wall(from, target).offset(x, y);
        (dx * dx + dy * dy).sqrt() - REACH - RUN * distance(from, [x - dx, y - dy]) / KICK
    };
    opponents(players, holder).iter().map(margin).fold(f32::MAX, f32::min)
}

pub fn describe(
    players: &[Point; 6],
    holder: usize,
    (action, target): (Action, Point),
) -> [f32; FEATURES.len()] {
    let (from, goal) = (players[holder], goal_of(1 - holder / 3));
    let space = |point: Point| {
        opponents(players, holder).iter().map(|&other| distance(point, other)).fold(20.0, f32::min)
            / 20.0
    };
    [
        (action == Action::Dribble).into(),
        (action == Action::Shoot).into(),
        matches!(action, Action::Pass(_)).into(),
        (safety(players, holder, target) / 5.0).clamp(-1.0, 1.0),
        (distance(from, goal) - distance(target, goal)) / 50.0,
        distance(from, target) / 50.0,
        space(target),
        1.0 - space(from),
        distance(from, goal) / 50.0,
    ]
}

/// The scripted team's worth of a choice.
pub fn worth(features: &[f32]) -> f32 {
    let &[dribble, shot, _, safety, gain, length, space, pressure, _] = features else {
        return 0.0;
    };
    if shot > 0.0 {
        // Shoot from close in, or from further if the way is clear.
        return if length < 0.3 || length < 0.6 && safety > -0.3 { 3.0 } else { -3.0 };
    }
    safety.min(0.3) + 1.5 * gain + 0.5 * space + dribble * (0.7 - pressure)
}

/// The ball holder of the scripted team, which scores each choice by whether an opponent can
/// intercept it and by how much nearer the goal it gets.
pub fn scripted_holder() -> impl Controller {
    scripted(1, |features, outputs| outputs[0] = worth(features))
}
