//! A track: walls, a ring of waypoints and a start.

use neatwork_core::Point;

use super::{car::HALF_LENGTH, index::WallIndex, sensors::MAX_REACH};
use crate::{Error, Wall};

/// A place to race.
#[derive(Clone, Debug)]
pub struct Track {
    pub(super) walls: Vec<Wall>,
    /// In the order that they are to be passed. The last is the finish.
    pub(super) waypoints: Vec<Point>,
    pub(super) start: Point,
    /// In degrees.
    pub(super) heading: f32,
    pub(super) steps: u64,
    /// The walls that a sensor could see, and those that the car could touch.
    pub(super) in_sight: WallIndex,
    pub(super) at_hand: WallIndex,
}

/// A car passes a waypoint within this distance of it.
pub(super) const WAYPOINT_RADIUS: f32 = 30.0;
/// How far a start may be jittered along each axis.
pub(super) const JITTER: f32 = 3.0;

impl Track {
    /// `line` is the start's, for errors.
    pub(super) fn new(
        walls: Vec<Wall>,
        waypoints: Vec<Point>,
        (start, heading): (Point, f32),
        steps: u64,
        line: usize,
    ) -> Result<Self, Error> {
        let room = HALF_LENGTH + 1.5 * JITTER;
        if walls.iter().any(|wall| wall.squared_distance(start[0], start[1]) < room * room) {
            return Err(Error::Line {
                line,
                fault: format!("the start is inside a wall; keep it {room} away from all of them"),
            });
        }
        let index = |reach| {
            WallIndex::new(&walls, reach).ok_or(Error::Line { line, fault: "the track is too large; keep it within 150,000 pixels a side and 100,000 short walls".into() })
        };
        let (in_sight, at_hand) = (index(MAX_REACH + HALF_LENGTH)?, index(HALF_LENGTH)?);
        Ok(Self {
            walls,
            waypoints,
            start,
            heading: (heading + 180.0).rem_euclid(360.0) - 180.0,
            steps,
            in_sight,
            at_hand,
        })
    }

    /// Its walls.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// Its waypoints in order, of which the last is the finish.
    pub fn waypoints(&self) -> &[Point] {
        &self.waypoints
    }

    /// Every number that defines it, for telling whether two tracks are the same.
    pub fn numbers(&self) -> Vec<f32> {
        let points = [self.start, [self.heading, self.steps as f32]]
            .into_iter()
            .chain(self.waypoints.iter().copied());
        points.chain(self.walls.iter().flat_map(|wall| [wall.0, wall.1])).flatten().collect()
    }
}
