//! Discrete choices.

use neatwork::prelude::*;

use crate::{Problem, Seeding, script::choice};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("junction", 1_000, [6, 3], junction)
            .with_script(junction_script)
            .scored(-32.6, -4.7),
        Problem::closure("flapper", 500, [5, 1], flapper)
            .with_script(flapper_script)
            .with_seeding(Seeding::Own)
            .scored(13.0, 400.0),
    ]
}

/// Give the green light to one of three roads. A change stops all traffic for two steps. The inputs
/// are the queues, and which road has the light. The score is minus the mean number of cars waiting.
fn junction(net: &mut dyn Controller, seed: Seed) -> f32 {
    const STEPS: u16 = 200;
    let mut rng = seed.rng();
    let arrivals = [0.35, 0.2, 0.12].map(|rate| f64::from(rate + rng.within(0.08)));
    let (mut queues, mut green, mut pause, mut total) = ([0.0f32; 3], 0, 0u8, 0.0);
    for _ in 0..STEPS {
        let mut inputs = [queues[0], queues[1], queues[2], 0.0, 0.0, 0.0];
        inputs[3 + green] = 1.0;
        let wanted = choice(net.activate(&inputs));
        if wanted != green {
            (green, pause) = (wanted, 2);
        }
        match pause {
            0 => queues[green] = (queues[green] - 1.0).max(0.0),
            _ => pause -= 1,
        }
        for (queue, rate) in queues.iter_mut().zip(arrivals) {
            *queue += f32::from(rng.chance(rate));
            total += *queue;
        }
    }
    -total / f32::from(STEPS)
}

/// Empties a queue, and then turns to the longest.
fn junction_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    (0..3).map(|road| inputs[road] + inputs[3 + road] * (1.5 + 100.0 * inputs[road])).collect()
}

/// Fly through gaps in pipes, with a flap whenever the output is above 0.5. The inputs are pixels:
/// the bird's y, its fall, the distance to the next pipe, and the gap's top and bottom. The score is
/// the steps flown, of 400.
fn flapper(net: &mut dyn Controller, seed: Seed) -> f32 {
    const SPACING: f32 = 200.0;
    const PIPE_WIDTH: f32 = 40.0;
    const GAP: f32 = 120.0;
    let mut rng = seed.rng();
    let (mut y, mut fall, mut distance, mut top) = (256.0, 0.0, SPACING, 200.0 + rng.within(90.0));
    let crashes = |_: &u16| {
        let flaps = net.activate(&[y, fall, distance, top, top + GAP])[0] > 0.5;
        fall = if flaps { -14.0 } else { fall + 2.5 };
        (y, distance) = (y + fall, distance - 8.0);
        if distance < 0.0 {
            (distance, top) = (SPACING, 200.0 + rng.within(90.0));
        }
        let free = if distance < PIPE_WIDTH { top..top + GAP } else { 0.0..512.0 };
        !free.contains(&y)
    };
    (0..400).find(crashes).unwrap_or(400).into()
}

fn flapper_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    vec![f32::from(inputs[0] + inputs[1] > inputs[4] - 25.0)]
}
