//! Reading a number from a table's row or from a picture.

use neatwork::{math::exp, prelude::*};

use crate::{
    Problem, Seeding,
    script::{choice, command},
};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("rents", 4_000, [5, 1], rents)
            .with_script(|flat, _| vec![fair_rent(flat)])
            .with_output_range(f64::NEG_INFINITY, f64::INFINITY)
            .with_seeding(Seeding::Fixed)
            .scored(-177.0, -8.0),
        Problem::closure("line-camera", 600, [PIXELS, 1], line_camera)
            .with_script(line_camera_script)
            .scored(23.0, 96.5),
    ]
}

/// For a week, from the area in m², the km to the centre, the year built, the floor and a lift.
fn fair_rent(flat: &[f32]) -> f32 {
    let stairs = flat[3] * if flat[4] > 0.0 { 3.0 } else { -6.0 };
    flat[0] * (1.5 + 2.5 * exp(-flat[1] / 5.0)) + 0.4 * (flat[2] - 1_960.0) + stairs
}

/// Predict the rents of a table of 100 flats. The score is minus the root of the mean squared error.
fn rents(net: &mut dyn Controller, seed: Seed) -> f32 {
    const FLATS: u16 = 100;
    let mut rng = seed.rng();
    let squared_error = |_| {
        let (area, distance) = (75.0 + rng.within(45.0), 8.0 + rng.within(7.5));
        let (year, floor) = (1_900 + rng.index(125), rng.index(7));
        let flat = [area, distance, year as f32, floor as f32, rng.chance(0.4).into()];
        let error = net.activate(&flat)[0] - fair_rent(&flat) - 8.0 * rng.normal();
        error * error
    };
    -((0..FLATS).map(squared_error).sum::<f32>() / f32::from(FLATS)).sqrt()
}

const PIXELS: usize = 48;
const MIDDLE: f32 = (PIXELS - 1) as f32 / 2.0;

/// Follow a winding dark line by a row of 48 noisy pixels, from 0 to 255, in light that varies
/// between runs. Each step earns up to 1 for the line's nearness to the middle, until it is lost.
fn line_camera(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let light = 170.0 + rng.within(60.0);
    let (mut line, mut bend, mut total) = (rng.within(12.0), 0.0, 0.0);
    for _ in 0..100 {
        let row: [f32; PIXELS] = std::array::from_fn(|pixel| {
            let ink = (1.5 - (pixel as f32 - MIDDLE - line).abs() / 2.0).clamp(0.0, 1.0);
            (light * (1.0 - 0.7 * ink) + rng.within(12.0)).round()
        });
        bend = 0.9 * bend + rng.within(1.2);
        line += bend - 4.0 * command(net.activate(&row)[0]);
        if line.abs() > MIDDLE {
            break;
        }
        total += 1.0 - line.abs() / MIDDLE;
    }
    total
}

/// Steers for the darkest pixels, and allows for a lasting bend.
fn line_camera_script(row: &[f32], bend: &mut f32) -> Vec<f32> {
    let darkness = Vec::from_iter(row.windows(3).map(|three| -three.iter().sum::<f32>()));
    let line = choice(&darkness) as f32 + 1.0 - MIDDLE;
    *bend = (0.8 * *bend + 0.4 * line).clamp(-3.0, 3.0);
    vec![0.5 + (0.8 * line + *bend) / 8.0]
}
