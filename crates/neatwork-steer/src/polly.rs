//! Horswill's Polly, which steers from the image alone.

use crate::{Error, Frame, Move, Supervisor};

/// A change of brightness by this share is texture.
const EDGE: f32 = 0.12;

/// The floor is plain, so texture is an obstacle; it is flat, so higher in the image is farther.
/// The lowest edge in each column gives a depth map, and the robot turns towards free space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Polly;

impl Polly {
    /// For each column, the share of its height that is free floor.
    pub fn depths(frame: &Frame) -> Vec<f32> {
        let (width, height) = frame.size();
        let level = |column: usize, rise: usize| {
            f32::from(frame.pixels()[(height - 1 - rise) * width + column])
        };
        // The constant keeps the sensor's own noise from counting in the dark.
        let differs = |a: f32, b: f32| (a - b).abs() > EDGE * a.max(b) + 2.0;
        let depth = |column: usize| {
            let beside = if column < width / 2 { column + 1 } else { column.saturating_sub(1) };
            let is_edge = |&rise: &usize| {
                differs(level(column, rise), level(column, rise + 1))
                    || differs(level(column, rise), level(beside, rise))
            };
            (0..height - 1).find(is_edge).unwrap_or(height) as f32 / height as f32
        };
        (0..width).map(depth).collect()
    }
}

impl Supervisor for Polly {
    fn advise(&mut self, frame: &Frame) -> Result<Move, Error> {
        let depths = Self::depths(frame);
        let side = |column: usize| (2 * column + 1) as f32 / depths.len() as f32 - 1.0;
        let moment: f32 =
            depths.iter().enumerate().map(|(column, depth)| side(column) * depth * depth).sum();
        let free: f32 = depths.iter().map(|depth| depth * depth).sum();
        Ok(Move::from_steering((2.5 * moment / free.max(1e-6)).into()))
    }
}
