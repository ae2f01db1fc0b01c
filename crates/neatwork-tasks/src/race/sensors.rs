//! The car's six wall sensors, whose angles and reaches can be genes.

use neatwork_core::Point;
use neatwork_math::{Lanes, Mask, exp};

use super::{
    car::{HALF_LENGTH, HALF_WIDTH},
    index::WallIndex,
};
use crate::{geometry::crossing, robot};

pub(super) const MAX_REACH: f32 = 200.0;
pub(super) const COUNT: usize = 6;
/// The angle to the left, in degrees, and the reach of each, when its genes are 0.
const LAYOUT: [(f32, f32); COUNT] =
    [(0.0, 200.0), (35.0, 200.0), (-35.0, 200.0), (180.0, 200.0), (90.0, 100.0), (-90.0, 100.0)];
/// What a gene of 1 does: it turns a sensor by so many degrees, or multiplies its reach by e to this.
const PER_GENE: (f32, f32) = (30.0, 0.5);

#[derive(Clone, Copy, Debug)]
pub(super) struct Sensor {
    /// A unit vector, for a car that heads along x.
    pub direction: Point,
    /// From the centre to the hull, where the reach begins.
    pub hull: f32,
    pub reach: f32,
}

/// The sensors of a body, which has an angle and a reach gene for each.
pub(super) fn sensors(body: &[f32]) -> [Sensor; COUNT] {
    std::array::from_fn(|index| {
        let gene = |offset: usize| body.get(2 * index + offset).copied().unwrap_or(0.0);
        let direction =
            robot::direction(LAYOUT[index].0 + PER_GENE.0 * gene(0).clamp(-100.0, 100.0));
        let reach = (LAYOUT[index].1 * exp(PER_GENE.1 * gene(1))).clamp(1.0, MAX_REACH);
        Sensor {
            direction,
            hull: HALF_WIDTH + (HALF_LENGTH - HALF_WIDTH) * direction[0].abs(),
            reach,
        }
    })
}

impl Sensor {
    /// Its direction on a car whose heading has this cosine and sine.
    #[inline(always)]
    pub fn aim(&self, [cos, sin]: Point) -> Point {
        let [ahead, left] = self.direction;
        [ahead * cos - left * sin, ahead * sin + left * cos]
    }
}

/// Each sensor's reading without noise: 0 for nothing in reach, rising to 1 at contact. The lanes
/// here are walls.
#[inline(always)]
pub(super) fn read<L: Lanes>(
    zero: L,
    sensors: &[Sensor; COUNT],
    walls: &WallIndex,
    [x, y]: Point,
    heading: Point,
) -> [f32; COUNT] {
    let (aims, mut nearness) = (sensors.map(|sensor| sensor.aim(heading)), [zero; COUNT]);
    walls.visit_near(
        zero,
        [x, y],
        #[inline(always)]
        |[x1, y1, x2, y2]: [L; 4]| {
            let (ax, ay, bx, by) = (x1 - x, y1 - y, x2 - x, y2 - y);
            let per_area = zero.splat(1.0) / (ax * by - ay * bx);
            for (nearest, [dx, dy]) in nearness.iter_mut().zip(aims) {
                let seen = crossing(ay * dx - ax * dy, by * dx - bx * dy, per_area);
                *nearest = nearest.below(seen).select(seen, *nearest);
            }
        },
    );
    let mut readings = [0.0; COUNT];
    for ((reading, nearness), sensor) in readings.iter_mut().zip(nearness).zip(sensors) {
        *reading = (1.0 - (1.0 / nearness.greatest() - sensor.hull) / sensor.reach).clamp(0.0, 1.0);
    }
    readings
}
