//! A winding ring road.

use std::f32::consts::TAU;

use neatwork_core::{Point, Rng};
use neatwork_math::{cos, sin};

/// In metres, as are all lengths here.
pub const HALF_WIDTH: f32 = 0.8;
const MEAN_RADIUS: f32 = 12.0;
const SAMPLES: usize = 2048;

/// A centre line whose distance from the origin wavers with the bearing.
#[derive(Clone, Debug)]
pub struct Road {
    /// By [`bearing`]: the centre line's point and direction.
    line: Vec<(Point, Point)>,
}

/// A cheap stand-in for the angle of a point, which rises from 0 to 1 in a turn.
pub fn bearing([x, y]: Point) -> f32 {
    let share = x / (x.abs() + y.abs()).max(1e-9);
    if y >= 0.0 { 0.25 - 0.25 * share } else { 0.75 + 0.25 * share }
}

impl Road {
    pub fn new(rng: &mut Rng) -> Self {
        let waves = [2.0, 3.0, 5.0, 7.0]
            .map(|count: f32| (count, (2.4 + rng.within(1.2)) / count, rng.within(TAU)));
        let at = |angle: f32| {
            let radius = MEAN_RADIUS
                + waves
                    .iter()
                    .map(|(count, height, phase)| height * sin(count * angle + phase))
                    .sum::<f32>();
            [radius * cos(angle), radius * sin(angle)]
        };
        let mut line = Vec::new();
        for angle in (0..8 * SAMPLES).map(|step| TAU * step as f32 / (8 * SAMPLES) as f32) {
            let (point, next) = (at(angle), at(angle + 0.001));
            let [dx, dy] = [next[0] - point[0], next[1] - point[1]];
            let length = (dx * dx + dy * dy).sqrt();
            line.resize(
                line.len().max(1 + (bearing(point) * SAMPLES as f32) as usize),
                (point, [dx / length, dy / length]),
            );
        }
        Self { line }
    }

    /// The centre line's point and anticlockwise direction at a bearing.
    pub fn centre(&self, bearing: f32) -> (Point, Point) {
        self.line[((bearing * SAMPLES as f32) as usize).min(self.line.len() - 1)]
    }

    pub fn holds(&self, point: Point) -> bool {
        self.offset(point) < HALF_WIDTH
    }

    /// How far a point is from the centre line.
    pub fn offset(&self, point: Point) -> f32 {
        let ([x, y], [dx, dy]) = self.centre(bearing(point));
        ((point[0] - x) * dy - (point[1] - y) * dx).abs()
    }

    /// The closed line that is `offset` outside the centre line.
    pub fn edge(&self, offset: f32) -> impl Iterator<Item = Point> {
        self.line
            .iter()
            .step_by(8)
            .chain(&self.line[..1])
            .map(move |([x, y], [dx, dy])| [x + offset * dy, y - offset * dx])
    }
}
