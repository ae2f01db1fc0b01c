//! Real-time NEAT: a world that never pauses, in which one creature at a time is replaced. They
//! learn to follow a light that circles the origin.

use neatwork::{
    evolve::{Member, MemberId},
    genome::Genome,
    math::{cos, sin},
    prelude::*,
};

/// The frames that a creature lives before it is judged.
const MATURITY: u32 = 100;

struct Creature {
    id: MemberId,
    brain: Network,
    position: [f32; 2],
    age: u32,
    warmth: f32,
}

fn hatch(member: Member<'_, Genome>) -> Creature {
    Creature {
        id: member.id,
        brain: member.genome.network(),
        position: [0.0; 2],
        age: 0,
        warmth: 0.0,
    }
}

fn main() -> Result<(), neatwork::Error> {
    let mut population = Neat::new(2, 2).seed(1).population(50).real_time()?;
    let mut creatures: Vec<Creature> = population.members().map(hatch).collect();
    for frame in 1..=3000u16 {
        let light = [cos(f32::from(frame) / 30.0), sin(f32::from(frame) / 30.0)];
        for creature in &mut creatures {
            let [dx, dy] = [0, 1].map(|axis| light[axis] - creature.position[axis]);
            let moves = creature.brain.activate(&[dx, dy]);
            creature.position =
                [0, 1].map(|axis| creature.position[axis] + 0.2 * (moves[axis] - 0.5));
            creature.warmth += 1.0 / (1.0 + dx.abs() + dy.abs());
            creature.age += 1;
            if creature.age >= MATURITY {
                population.score(creature.id, creature.warmth / creature.age as f32)?;
            }
        }
        if frame % 5 == 0
            && let Some(child) = population.replace()
        {
            let slot = child.id.slot();
            creatures[slot] = hatch(child);
        }
        if frame == 100 || frame % 500 == 0 {
            let scores: Vec<f64> =
                population.members().filter_map(|member| member.fitness).collect();
            println!(
                "frame {frame}: mean warmth {:.2}",
                scores.iter().sum::<f64>() / scores.len() as f64
            );
        }
    }
    Ok(())
}
