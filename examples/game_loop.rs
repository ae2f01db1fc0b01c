//! A whole population plays at once inside a game's own loop, through ask and tell. Birds flap
//! through the gaps in a row of pipes.

use neatwork::prelude::*;

const FRAMES: u32 = 5000;
const PIPE_SPACING: u32 = 40;

#[derive(Clone, Default)]
struct Bird {
    height: f32,
    climb: f32,
    crashed_at: Option<u32>,
}

/// Plays one round, and returns how far each bird got.
fn round(brains: &mut [Network], seed: Seed) -> Vec<f64> {
    let mut birds = vec![Bird::default(); brains.len()];
    let (mut rng, mut gap) = (seed.rng(), 0.0);
    for frame in 1..=FRAMES {
        let distance = (PIPE_SPACING - frame % PIPE_SPACING) % PIPE_SPACING;
        for (bird, brain) in
            birds.iter_mut().zip(&mut *brains).filter(|(bird, _)| bird.crashed_at.is_none())
        {
            let flaps =
                brain.activate(&[gap - bird.height, 10.0 * bird.climb, distance as f32 / 40.0])[0]
                    > 0.5;
            bird.climb = if flaps { 0.04 } else { bird.climb - 0.005 };
            bird.height += bird.climb;
            if bird.height.abs() > 1.0 || distance == 0 && (bird.height - gap).abs() > 0.15 {
                bird.crashed_at = Some(frame);
            }
        }
        if distance == 0 {
            gap = rng.within(0.6);
        }
        // A real game would draw the frame here.
    }
    birds.iter().map(|bird| bird.crashed_at.unwrap_or(FRAMES).into()).collect()
}

fn main() -> Result<(), neatwork::Error> {
    let mut evolution = Neat::new(3, 1).seed(1).population(50).start()?;
    for _ in 0..15 {
        let mut generation = evolution.ask();
        let distances = round(&mut generation.networks, generation.seed);
        let record = evolution.tell(&generation, distances)?;
        println!(
            "round {}: best {}, mean {:.0}",
            record.generation, record.generation_best, record.mean
        );
    }
    // Each round has other pipes, so the champion's figure comes from fresh ones.
    let outcome =
        evolution.confirm(|net, trial| round(std::slice::from_mut(net), trial.seed)[0])?;
    println!("the champion flies {:.0} of {FRAMES} frames on average", outcome.fitness);
    Ok(())
}
