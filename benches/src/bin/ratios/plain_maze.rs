//! The maze as it is usually written: one robot, with trigonometry and branches.
#![allow(clippy::disallowed_methods, reason = "the peer uses the platform's functions")]

use std::hint::black_box;

use neatwork::{
    prelude::*,
    tasks::{Maze, Wall},
};

fn range(walls: &[Wall], [x, y]: [f32; 2], degrees: f32) -> f32 {
    let ((dy, dx), mut nearest) = (degrees.to_radians().sin_cos(), 100.0);
    for Wall([x1, y1], [x2, y2]) in walls {
        let (ax, ay, ex, ey) = (x1 - x, y1 - y, x2 - x1, y2 - y1);
        let cross = dx * ey - dy * ex;
        let (distance, along) = ((ax * ey - ay * ex) / cross, (ax * dy - ay * dx) / cross);
        if (0.0..nearest).contains(&distance) && (0.0..=1.0).contains(&along) {
            nearest = distance;
        }
    }
    nearest / 100.0
}

fn touches(Wall([x1, y1], [x2, y2]): &Wall, [x, y]: [f32; 2]) -> bool {
    let (ax, ay, ex, ey) = (x - x1, y - y1, x2 - x1, y2 - y1);
    let along = ((ax * ex + ay * ey) / (ex * ex + ey * ey)).clamp(0.0, 1.0);
    let (gx, gy) = (ax - along * ex, ay - along * ey);
    (gx * gx + gy * gy).sqrt() < 8.0
}

/// Plays an episode, and returns its steps.
pub fn episode(maze: &Maze, network: &mut Network) -> u64 {
    let [mut at, goal] = maze.ends();
    let (mut heading, mut turn, mut speed) = (0.0f32, 0.0f32, 0.0f32);
    for _ in 0..400 {
        let mut inputs = [0.0; 10];
        for (input, angle) in inputs.iter_mut().zip([-90.0, -45.0, 0.0, 45.0, 90.0, 180.0]) {
            *input = range(maze.walls(), at, heading + angle);
        }
        let bearing = (goal[1] - at[1]).atan2(goal[0] - at[0]).to_degrees() - heading;
        inputs[6 + (bearing + 45.0).rem_euclid(360.0) as usize / 90 % 4] = 1.0;
        let outputs = network.activate(&inputs);
        turn = (turn + outputs[0] - 0.5).clamp(-3.0, 3.0);
        speed = (speed + outputs[1] - 0.5).clamp(-3.0, 3.0);
        let (sin, cos) = heading.to_radians().sin_cos();
        let moved = [at[0] + speed * cos, at[1] + speed * sin];
        if !maze.walls().iter().any(|wall| touches(wall, moved)) {
            at = moved;
        }
        heading = (heading + turn).rem_euclid(360.0);
    }
    black_box(at);
    400
}
